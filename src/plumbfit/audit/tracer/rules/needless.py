"""`needless`: scaling feeds only models made of trees."""

from collections.abc import Iterator

from plumbfit.audit.tracer.rules.evidence import Evidence
from plumbfit.audit.tracer.state.marks import Statistic, of
from plumbfit.audit.tracer.state.trace import Intake
from plumbfit.findings import audit

_TREES = {"tree", "forest", "boosting"}


def check(evidence: Evidence) -> Iterator[audit.Located]:
    trace = evidence.trace
    others = [intake for intake in trace.intakes if not _is_tree(intake)]
    library_fits = {intake.site for intake in trace.intakes}
    inputs = [each.depends_on for each in others] + [
        m.features for m in trace.models if m.site not in library_fits
    ]
    needed = {statistic.site.place for marks in inputs for statistic in of(Statistic, marks)}
    needed.update(place for intake in others for place in intake.scaled_at)
    found = {place: each for each in trace.intakes if _is_tree(each) for place in each.scaled_at - needed}
    for place, intake in sorted(found.items()):
        assert intake.advice
        yield audit.needless(place, intake.name, intake.advice.reason)


def _is_tree(intake: Intake) -> bool:
    return intake.advice is not None and intake.advice.kind in _TREES
