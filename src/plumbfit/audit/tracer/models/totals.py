"""Statistics that a loop builds one row at a time: totals, minima and maxima."""

from typing import Any

from plumbfit.audit.tracer.state.marks import Error, Prediction, Statistic, dependence, has, of, union
from plumbfit.audit.tracer.state.rows import NO_IDS
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import Trail
from plumbfit.audit.tracer.tracking.following import marks_within


def extreme(trace: Trace, site: Site, what: str, trails: list[Trail]) -> Trail | None:
    """The trail of the best so far, now that it has been set against one more row."""
    marks, rows = union(each.marks for each in trails), [each for each in trails if each.row is not None]
    inputs = union(each.marks for each in rows)
    if not rows or has(Error, marks) or has(Prediction, marks):
        return None
    so_far = union(each.marks for each in trails if each.rows is None)
    own = (each for each in of(Statistic, so_far) if each.site is site and each not in inputs)
    statistic = next(own, None) or trace.begin(site, what, NO_IDS)
    for each in rows:
        statistic.extend(each.ids)
    return Trail(shared=dependence(marks) | {statistic})


def note_kept(trace: Trace, value: Any) -> None:
    """The program puts this value in a list or a table."""
    for statistic in of(Statistic, marks_within(trace, value, 1)):
        statistic.was_kept = True
