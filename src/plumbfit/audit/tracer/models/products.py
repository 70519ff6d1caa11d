"""Matrix products, which either sum over rows or apply something to each row."""

from typing import Any

from plumbfit.audit.tracer.models import neighbours
from plumbfit.audit.tracer.models.learning import stepped, summarised, weighted
from plumbfit.audit.tracer.state.marks import Error, Flag, Statistic, altered, has
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import Traced, Trail
from plumbfit.audit.tracer.state.values import shape_of
from plumbfit.audit.tracer.tracking import matching


def multiplied(trace: Trace, site: Site, left: Traced, right: Traced, result: Any) -> Trail:
    a, b = left.trail, right.trail
    shape_a, shape_b, last = shape_of(left.value), shape_of(right.value), len(shape_of(result)) - 1
    summed_a = a.table_rows is not None and a.axis == len(shape_a) - 1
    summed_b = b.table_rows is not None and b.axis == max(0, len(shape_b) - 2)
    free_a, free_b = a.rows is not None and not summed_a, b.rows is not None and not summed_b
    if free_a and free_b:
        return _both_keep_rows(trace, site, left, right, last)
    if free_a or free_b:
        data, weights = (left, b) if free_a else (right, a)
        axis = data.trail.axis if free_a or data.trail.axis is None else last
        return _projected(trace, site, data, weights).on(data.trail.rows, axis)
    if summed_a and summed_b:
        return _summed(trace, site, left, right)
    if summed_a or summed_b:
        data, other = (left, b) if summed_a else (right, a)
        return summarised(trace, site, "sum", data).plus(other.marks)
    return Trail(shared=a.marks | b.marks)


def _projected(trace: Trace, site: Site, data: Traced, weights: Trail) -> Trail:
    marks = weighted(trace, site, data, weights.marks)
    is_rotation = has(Statistic, marks) and has(Statistic, weights.marks)
    kept = marks | {Flag.COMPONENTS} if is_rotation else marks
    return data.trail.marked(kept | (weights.marks & {Flag.SOLVED}))


def _summed(trace: Trace, site: Site, left: Traced, right: Traced) -> Trail:
    a, b = left.trail, right.trail
    rows, marks = trace.origins.align(a.ids, b.ids), altered(a.marks | b.marks)
    shape_a, shape_b = shape_of(left.value), shape_of(right.value)
    is_gram = shape_a == shape_b[::-1] and (
        (len(shape_a) > 1 and min(shape_a) > 1) or left.value is right.value
    )
    if is_gram and has(Error, a.marks) == has(Error, b.marks):
        return summarised(trace, site, "covariance", Traced(None, Trail(rows, 0, marks)))
    return stepped(trace, site, rows, marks).plus(marks & {Flag.SOLVED})


def _both_keep_rows(trace: Trace, site: Site, left: Traced, right: Traced, last: int) -> Trail:
    """Either rows are measured against other rows, or one side is starting coefficients."""
    a, b = left.trail, right.trail if right.trail.axis is None else right.trail.on(right.trail.rows, last)
    sizes = [trace.origins.size(int(each[0])) for each in (a.ids, b.ids)]
    if a.axis is None and b.axis is None:
        return (a if sizes[0] >= sizes[1] else b).marked(altered(a.marks | b.marks))
    are_data = sizes[0] == sizes[1] or (has(Statistic, a.marks) and has(Statistic, b.marks))
    if are_data and matching.are_apart(a, b):
        return neighbours.measured(trace, site, a, b)
    return (a if sizes[0] >= sizes[1] else b).marked(altered(a.marks | b.marks))
