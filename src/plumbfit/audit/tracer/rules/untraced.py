"""`untraced`: the trail broke where a mistake could have hidden."""

from collections.abc import Iterator

import numpy as np

from plumbfit.audit.tracer.rules.evidence import Evidence
from plumbfit.audit.tracer.state.marks import Lost, Marks, of
from plumbfit.audit.tracer.state.rows import Ids
from plumbfit.findings import audit


def check(evidence: Evidence) -> Iterator[audit.Located]:
    breaks = [*evidence.trace.dead_ends, *_before_scores(evidence), *_after_fits(evidence)]
    for place, reason in sorted({lost.site.place: lost.reason for lost in breaks}.items()):
        yield audit.untraced(place, reason)


def _before_scores(evidence: Evidence) -> Iterator[Lost]:
    reported = {overlap.statistic for overlap in evidence.overlaps}
    for trial in evidence.trials:
        if breaks := of(Lost, trial.marks):
            in_doubt = _reach_beyond(evidence, trial.marks - reported, trial.fitted)
            yield from (lost for lost in breaks if lost.opaque or in_doubt)


def _after_fits(evidence: Evidence) -> Iterator[Lost]:
    judged = {trial.model for trial in evidence.trials}
    for model in evidence.trace.unwatched - judged:
        if _reach_beyond(evidence, model.features, evidence.fitted(model)):
            yield Lost(model.site, "it could not see whether this model's predictions were scored")


def _reach_beyond(evidence: Evidence, marks: Marks, fitted: Ids) -> bool:
    """Whether any statistic is not known to come from the training rows alone."""
    rows = map(evidence.rows_of, evidence.statistics(marks))
    return any(not len(each) or not np.isin(each, fitted).all() for each in rows)
