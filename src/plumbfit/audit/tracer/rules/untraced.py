"""`untraced`: the trail broke where a mistake could have hidden."""

from collections.abc import Iterator
from itertools import permutations

from plumbfit.audit.tracer.rules.evidence import Evidence, common
from plumbfit.audit.tracer.state.marks import Lost, Marks, Statistic, of, union
from plumbfit.audit.tracer.state.rows import FEWEST_ROWS, Ids
from plumbfit.findings import audit


def check(evidence: Evidence) -> Iterator[audit.Located]:
    breaks = [*evidence.trace.dead_ends, *_before_scores(evidence), *_after_fits(evidence)]
    found = {lost.site.place: lost.reason for lost in breaks or _after_splits(evidence)}
    for place, reason in sorted(found.items()):
        yield audit.untraced(place, reason)


def _before_scores(evidence: Evidence) -> Iterator[Lost]:
    reported = {overlap.statistic for overlap in evidence.overlaps}
    for trial in evidence.trials:
        breaks = of(Lost, trial.marks)
        for lost in {(each.site, each.reason): each for each in breaks}.values():
            doubted = union(each.behind for each in breaks if each.site is lost.site) or trial.marks
            if lost.opaque or _reach_beyond(evidence, doubted - reported, trial.fitted):
                yield lost


def _after_fits(evidence: Evidence) -> Iterator[Lost]:
    judged = {trial.model for trial in evidence.trials}
    for model in evidence.trace.maybe_scored - judged:
        if _reach_beyond(evidence, model.features, evidence.fitted(model)):
            yield Lost(model.site, "it could not see whether this model's predictions were scored")


def _after_splits(evidence: Evidence) -> Iterator[Lost]:
    """Rows that share a statistic were split, and then given to nothing that is known to be a model."""
    trace = evidence.trace
    if evidence.trials:
        return
    library_fits = {intake.site for intake in trace.intakes}
    explained = union(model.features for model in trace.models if model.site in library_fits)
    parts = [(site, part) for (site, _), part in trace.parts.items() if part.table_rows is not None]
    for (_, larger), (site, smaller) in permutations(parts, 2):
        shared = evidence.statistics((larger.marks & smaller.marks) - explained)
        if shared and len(larger.ids) > len(smaller.ids) >= FEWEST_ROWS:
            a, b = (trace.origins.canonical(part.ids) for part in (larger, smaller))
            if not len(common(b, a)) and any(_is_split(evidence, each, a, b) for each in shared):
                yield Lost(site, "these rows are split after a statistic of them all, but it saw no score")
                return


def _is_split(evidence: Evidence, statistic: Statistic, larger: Ids, smaller: Ids) -> bool:
    """Whether the larger part is most of the statistic's rows, and no model was fitted on the smaller."""
    rows, models = evidence.rows_of(statistic), evidence.trace.models
    fitted = (evidence.fitted(model) for model in models if statistic in model.features)
    is_left_out = not any(len(common(smaller, each)) for each in fitted)
    return is_left_out and 2 * len(common(larger, rows)) > len(rows) and bool(len(common(smaller, rows)))


def _reach_beyond(evidence: Evidence, marks: Marks, fitted: Ids) -> bool:
    """Whether any statistic is not known to come from the training rows alone."""
    rows = map(evidence.rows_of, evidence.statistics(marks))
    return any(not len(each) or len(common(each, fitted)) < len(each) for each in rows)
