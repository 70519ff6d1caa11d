"""Operators that work element by element."""

from typing import Any

from plumbfit.audit.tracer.libraries import expressions
from plumbfit.audit.tracer.models import neighbours, products, totals
from plumbfit.audit.tracer.models.learning import stepped, weighted
from plumbfit.audit.tracer.models.scoring import compared, in_real_units, rescaled_errors, show
from plumbfit.audit.tracer.state.marks import (
    Error,
    Flag,
    Model,
    Prediction,
    Scaling,
    Statistic,
    Step,
    altered,
    applied,
    dependence,
    has,
    model_in,
    of,
    unitless,
    without,
)
from plumbfit.audit.tracer.state.operation import Operation
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import BLANK, Traced, Trail
from plumbfit.audit.tracer.state.values import family, is_number, labels_of, shape_of
from plumbfit.audit.tracer.tracking import matching
from plumbfit.audit.tracer.tracking.finiteness import check_division
from plumbfit.audit.tracer.tracking.following import follow, known, tag
from plumbfit.audit.tracer.tracking.views import tag_result

_SUMS = {"Add", "Sub"}
_AFFINE = {"Add", "Sub", "Mult", "Div", "USub", "UAdd", "Invert"}
_ORDERS = {"Lt", "LtE", "Gt", "GtE"}
_PLAIN = {int, float, bool, str}
_SPREADS = {"std", "var", "ptp", "nanstd", "nanvar", "stdev", "pstdev"}
_NEARLY_ZERO = 1e-6


def finish(trace: Trace, site: Site, operation: Operation, result: Any) -> None:
    operands, trails = operation.operands, trace.shadow.trails
    first, last = operands[0], operands[-1]
    if type(first) in _PLAIN and type(last) in _PLAIN and id(first) not in trails and id(last) not in trails:
        return
    if isinstance(result, list | tuple | str):
        _joined(trace, site, operands, result)
    elif len(operands) == 1:
        tag(trace, result, follow(trace, first).trail)
    else:
        left, right = follow(trace, first), follow(trace, last)
        is_record = site.accumulates and site.name in _ORDERS
        trail = totals.extreme(trace, site, "extreme", [left.trail, right.trail]) if is_record else None
        tag_result(trace, left, result, trail or combined(trace, site, site.name, left, right, result))


def _joined(trace: Trace, site: Site, operands: list[Any], result: Any) -> None:
    if isinstance(result, str):
        if site.name == "Mod":
            show(trace, site, operands[-1])
    elif marks := frozenset().union(*(known(trace, each).trail.shared for each in operands)):
        trace.shadow.set(result, Trail(shared=marks))


def combined(trace: Trace, site: Site, operator: str, left: Traced, right: Traced, result: Any) -> Trail:
    if family(result) == "expression":
        return expressions.combined(operator, left, right)
    if operator == "MatMult":
        return products.multiplied(trace, site, left, right, result)
    left = Traced(left.value, _broadcast(trace, site, left, result))
    right = Traced(right.value, _broadcast(trace, site, right, result))
    if residuals := compared(trace, site, operator, left, right):
        return residuals
    if left.trail.rows is not None and right.trail.rows is not None:
        return _met(trace, site, operator, left, right, result)
    if left.trail.rows is None and right.trail.rows is None:
        return _summaries_met(operator, left, right)
    data, other = (left, right) if right.trail.rows is None else (right, left)
    if operator in _SUMS and (total := _accumulated(trace, site, data, other)):
        return total
    return _with_summary(trace, site, operator, data, other, result, divides=data is left)


def _summaries_met(operator: str, left: Traced, right: Traced) -> Trail:
    a, b = left.trail.marks, right.trail.marks
    is_zero = not b and is_number(right.value) and abs(right.value) <= _NEARLY_ZERO
    if is_zero and operator not in _AFFINE and any(each.what in _SPREADS for each in of(Statistic, a)):
        # A column that is constant over all rows is constant over the training rows too.
        return BLANK
    return Trail(shared=rescaled_errors(operator, a, b) | rescaled_errors(operator, b, a))


def _broadcast(trace: Trace, site: Site, operand: Traced, result: Any) -> Trail:
    """An operand's trail with its axis counted as the result counts it."""
    value, trail = operand
    if trail.rows is None or trail.axis is None:
        return trail
    own, shape = shape_of(value), shape_of(result)
    if family(value) == family(result) == "pandas" and len(own) == len(shape):
        return trail if value.index.equals(result.index) else matching.selected(trace, site, operand, result)
    axis = trail.axis + len(shape) - len(own)
    return (
        trail.on(trail.rows, axis)
        if 0 <= axis < len(shape) and shape[axis] == len(trail.rows)
        else trail.on(None)
    )


def _with_summary(
    trace: Trace, site: Site, operator: str, data: Traced, other: Traced, result: Any, *, divides: bool
) -> Trail:
    """Rows combined with something that has none: a constant, a statistic or coefficients."""
    trail, factor = data.trail, other.trail.marks
    if trail.columns and shape_of(data.value) != shape_of(result):
        trail = trail.marked(trail.marks)
    statistics = of(Statistic, dependence(factor))
    if operator not in _AFFINE or not factor:
        return (trail if operator in _AFFINE else trail.mapped(altered)).plus(applied(factor))
    if has(Error, trail.marks):
        return trail.mapped(lambda marks: rescaled_errors(operator, marks, factor))
    if operator == "Mult" and (has(Step, factor) or has(Model, factor)):
        return trail.marked(weighted(trace, site, data, factor))
    is_scaled = any(each.divides for each in of(Scaling, trail.marks))
    if operator == "Mult" and statistics and (is_scaled or has(Prediction, trail.marks)):
        return in_real_units(trace, trail, factor)
    if operator == "Div" and divides and statistics:
        check_division(trace, site, other.value, result)
    if operator in ("Sub", "Div") and divides and not has(Prediction, trail.marks | factor):
        # The newest is the one in use; the others are what its own rows had been through.
        newest = [each for each in statistics if each not in trail.marks] or statistics
        trail = trail.plus(Scaling(each, operator == "Div") for each in newest)
    return trail.plus(applied(factor))


def _accumulated(trace: Trace, site: Site, data: Traced, total: Traced) -> Trail | None:
    """The trail of a running total or of coefficients, if this sum adds to one."""
    rows, marks, so_far = data.trail.ids, data.trail.marks, total.trail.marks
    if has(Prediction, marks) and Flag.PRODUCT not in marks:
        return None
    if _are_starting_weights(trace, data, total):
        return total.trail
    if data.trail.axis is not None:
        return None
    is_update = site.accumulates or has(Error, marks)
    if Flag.PRODUCT in marks and is_update and (so_far or has(Error, marks)):
        own = [step for step in of(Step, so_far) if step.statistic.site is site]
        if own and not model_in(marks | so_far):
            own[0].statistic.rows.add(rows)
            return total.trail.plus(dependence(marks))
        related = [each for each in so_far if type(each) in (Step, Model)]
        return total.trail.plus(
            stepped(trace, site, rows, marks.union(related)).marks - dependence(frozenset(related))
        )
    if has(Error, marks):
        return total.trail.plus(marks) if so_far or site.accumulates else None
    if site.accumulates and (sums := [each for each in of(Statistic, so_far) if each.site is site]):
        max(sums, key=lambda each: each not in marks).extend(rows)
        return total.trail.plus(dependence(marks))
    return None


def _are_starting_weights(trace: Trace, data: Traced, update: Traced) -> bool:
    """Random starting coefficients look like a table of their own until a gradient is added to them."""
    steps = of(Step, update.trail.marks)
    if not steps or data.trail.rows is None or shape_of(data.value) != shape_of(update.value):
        return False
    own, fitted = int(data.trail.rows[0]), int(steps[0].statistic.rows.latest[0])
    if data.trail.axis is None:
        return trace.origins.size(own) < trace.origins.size(fitted)
    return trace.origins.locate(own)[0] != trace.origins.locate(fitted)[0]


def _met(trace: Trace, site: Site, operator: str, left: Traced, right: Traced, result: Any) -> Trail:
    """Both operands have rows."""
    a, b = left.trail, right.trail
    if a.axis is None and b.axis is None:
        return _rows_met(trace, site, operator, left, right, result)
    if a.axis == b.axis:
        return _mixed(trace, site, operator, left, right, result)
    rank_a, rank_b = len(shape_of(left.value)), len(shape_of(right.value))
    is_single = a.axis is None or b.axis is None
    if is_single:
        is_distance = operator == "Sub" and {rank_a, rank_b} == {1, 2}
        left_leads = rank_a > rank_b or (rank_a == rank_b and a.axis is None)
    else:
        is_distance, left_leads = rank_a == rank_b or len(shape_of(result)) > 2, rank_a >= rank_b
    if is_distance and matching.are_apart(a, b):
        return neighbours.measured(trace, site, a, b)
    data, other = (left, right) if left_leads else (right, left)
    summary = Traced(other.value, other.trail.on(None))
    return _with_summary(trace, site, operator, data, summary, result, divides=left_leads)


def _mixed(trace: Trace, site: Site, operator: str, left: Traced, right: Traced, result: Any) -> Trail:
    """Columns of the same rows."""
    a, b = left.trail, right.trail
    rows = trace.origins.align(a.ids, b.ids) if a.axis is not None else a.ids
    trail = Trail(rows, a.axis, a.marks | b.marks)
    if (a.columns or b.columns) and shape_of(left.value) == shape_of(right.value) == shape_of(result):
        trail = trail.by_column(
            {each: a.of_column(each) | b.of_column(each) for each in labels_of(result, a.axis)}
        )
    is_product = operator == "Mult" and not site.squares and left.value is not right.value
    stays_product = operator in _SUMS and Flag.PRODUCT in a.marks & b.marks
    trail = trail.mapped(altered)
    if operator == "Div":
        # A residual divided by the truth, as in a percentage error.
        trail = trail.mapped(lambda marks: without(marks, Error) | unitless(marks))
    elif has(Prediction, trail.marks) and not is_product:
        trail = trail.plus(of(Scaling, a.marks & b.marks))
    return trail.plus([Flag.PRODUCT]) if is_product or stays_product else trail


def _rows_met(trace: Trace, site: Site, operator: str, left: Traced, right: Traced, result: Any) -> Trail:
    """Each operand belongs to one row, as in plain Python."""
    a, b = left.trail, right.trail
    assert a.row is not None
    assert b.row is not None
    if operator == "Sub" and not site.accumulates and not model_in(a.marks | b.marks):
        neighbours.note_distance(trace, site, a, b)
    if trace.origins.pair(a.row, b.row):
        return _mixed(trace, site, operator, left, right, result)
    is_total = has(Error, a.marks) or (site.accumulates and operator in _SUMS)
    if Flag.PRODUCT in a.marks or (is_total and not has(Prediction, a.marks)):
        return _after_first_row(trace, site, operator, left, right, result)
    if operator == "Mult" and Flag.PRODUCT in b.marks:
        return _after_first_row(trace, site, operator, right, left, result)
    later = max(left, right, key=lambda each: _precedence(trace, each.trail))
    return _mixed(trace, site, operator, later, right if later is left else left, result)


def _precedence(trace: Trace, trail: Trail) -> tuple[bool, int, int]:
    row = trail.row or 0
    return has(Prediction, trail.marks), trace.origins.size(row), row


def _after_first_row(
    trace: Trace, site: Site, operator: str, total: Traced, term: Traced, result: Any
) -> Trail:
    """A total of one term belongs to that term's row. Meeting a second row shows it for what it is."""
    rows, marks, other = total.trail.ids, total.trail.marks, term.trail.row
    assert other is not None
    if trace.origins.size(int(rows[0])) != trace.origins.size(other) and operator not in _SUMS:
        return _mixed(trace, site, operator, term, total, result)
    if Flag.PRODUCT in marks:
        summary = stepped(trace, site, rows, marks)
    elif has(Error, marks):
        summary = Trail(shared=marks)
    else:
        summary = Trail(shared=dependence(marks) | {trace.begin(site, "sum", rows)})
    return combined(trace, site, operator, Traced(total.value, summary), term, result)
