"""Any other function of a table: it keeps the rows, chooses among them, or summarises them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from plumbfit.audit.tracer.libraries import names, outside
from plumbfit.audit.tracer.libraries.call import Call
from plumbfit.audit.tracer.libraries.columns import carried
from plumbfit.audit.tracer.libraries.composites import is_estimator
from plumbfit.audit.tracer.models import neighbours
from plumbfit.audit.tracer.models.learning import stepped, summarised, weighted
from plumbfit.audit.tracer.state.marks import (
    NO_MARKS,
    Flag,
    Lost,
    Marks,
    Scaling,
    Statistic,
    altered,
    applied,
    dependence,
    has,
)
from plumbfit.audit.tracer.state.trail import BLANK, Traced, Trail
from plumbfit.audit.tracer.state.values import (
    family,
    is_frame,
    is_number,
    is_table,
    name_of,
    shape_of,
    source_of,
)
from plumbfit.audit.tracer.tracking import matching
from plumbfit.audit.tracer.tracking.finiteness import check_scaling
from plumbfit.audit.tracer.tracking.following import cells, note_part, tag
from plumbfit.audit.tracer.tracking.views import written

_MOST_PARTS = 12
_SUMMARISING = names.ASSOCIATIONS | names.DECOMPOSITIONS | {"apply", "apply_along_axis"}


def derive(call: Call) -> None:
    trace, data = call.trace, call.data
    if call.name == "pivot_table" or (call.name == "groupby" and shape_of(call.argument(0).value) == (2,)):
        # It may be a confusion matrix.
        trace.suspect(call.marks)
    if call.name in ("insert", "insert_column") and is_frame(call.owner) and data:
        trace.shadow.set(call.owner, carried(call, data, call.owner))
    elif data and call.result is data.value and call.option("out") is not None:
        written(trace, data, _trail_of(call, data, call.result) or data.trail)
    elif data or call.marks or call.operation.returned:
        for part in _parts(call):
            if _is_new(call, part) and (trail := _trail_of(call, data, part)):
                tag(trace, part, trail.plus(_unseen(call, data, trail)))
        if call.name in names.CUTS:
            note_part(trace, call.site, call.result)
        elif call.name in names.RANKINGS and family(call.result) == "pandas" and Flag.GROUPED in call.marks:
            # The order of the groups was learned.
            tag(trace, call.result.index, Trail(shared=dependence(call.marks)))


def _is_new(call: Call, part: Any) -> bool:
    """`assign` returns the copy that it showed to the user's function, whose rows only looked new."""
    return call.trace.shadow.get(part) is None or call.name == "assign"


def _parts(call: Call) -> Iterator[Any]:
    result = call.result
    is_bundle = (
        isinstance(result, tuple | list) and 0 < len(result) <= _MOST_PARTS and any(map(is_table, result))
    )
    if is_bundle or isinstance(result, tuple | dict):
        yield from (part for part in cells(result).values() if is_table(part) or is_number(part))
    if (
        not is_bundle
        and result is not None
        and (not is_estimator(result) or "copy" in call.name or call.data)
    ):
        yield result


def _unseen(call: Call, data: Traced | None, trail: Trail) -> Marks:
    """A library that the audit does not know may learn from rows, or fit a model, without its seeing."""
    text = call.args[0].value if call.name == "eval" and call.args else ""
    is_formula = isinstance(text, str) and ("@" in text or outside.learns(text))
    if data is None or data.trail.axis is None or (call.library in names.UNDERSTOOD and not is_formula):
        return NO_MARKS
    lost = Lost(call.site, f"it cannot see inside {call.name}", opaque=True)
    if has(Statistic, data.trail.marks) and not (is_table(call.result) and trail.rows is not None):
        call.trace.dead_ends.add(lost)
    return frozenset([lost])


def _trail_of(call: Call, data: Traced | None, result: Any) -> Trail | None:
    if data is None:
        solved = {Flag.SOLVED} if call.name in names.SOLVERS else set()
        return Trail(shared=call.marks | call.operation.returned | solved)
    if call.name in names.GAPS:
        return data.trail.marked(frozenset([Flag.GAPS]))
    if _is_structural(call):
        return None
    if call.name in names.PREDICTORS and _row_axis(call, data, result) is not None:
        return data.trail.marked(weighted(call.trace, call.site, data, _other_marks(call, data)))
    if data.trail.axis is None:
        return _of_one_row(call, data, result)
    if not shape_of(result) and not is_number(result) and call.name not in names.REDUCTIONS | names.SOLVERS:
        return _holder(call, data, result)
    if (axis := _row_axis(call, data, result)) is not None:
        return _transformed(call, data, result, axis)
    return _reshaped(call, data, result) or _summary(call, data, result)


def _is_structural(call: Call) -> bool:
    if call.name == "unique":
        return not is_frame(call.result)
    if call.name == "split":
        return call.library == "sklearn"
    if call.library == "builtins" and call.name in ("list", "tuple", "set", "sorted"):
        return is_frame(call.args[0].value)
    if call.name == "where":
        return len(call.operands) == 1
    return call.name in names.STRUCTURE and family(call.owner) != "groups"


def _other_marks(call: Call, data: Traced) -> Marks:
    own = call.trace.shadow.get(call.function)
    marks = NO_MARKS.union(*(each.trail.marks for each in call.operands if each is not data))
    return marks | (own.marks if own else NO_MARKS)


def _of_one_row(call: Call, data: Traced, result: Any) -> Trail | None:
    if not shape_of(data.value) and not is_number(result):
        # One of a list of settings, such as a seed or a column's name.
        return Trail(shared=call.marks) if call.marks else None
    keeps = shape_of(result)[-1:] == shape_of(data.value)[-1:] and not isinstance(call.function, np.ufunc)
    trail = data.trail if keeps else data.trail.marked(altered(data.trail.marks))
    trail = trail.plus(applied(_other_marks(call, data) | call.operation.returned))
    return neighbours.chosen(call.trace, call.site, trail) if call.name in ("argmin", "argmax") else trail


def _holder(call: Call, data: Traced, result: Any) -> Trail | None:
    """Something that holds the rows for later: groups, a rolling window, an unfitted statsmodels model."""
    if isinstance(result, Iterator):
        return data.trail if call.name in names.ROW_ITERATORS else None
    if isinstance(result, dict):
        return Trail(shared=dependence(data.trail.marks))
    return None if isinstance(result, str) else data.trail.plus(applied(_other_marks(call, data)))


def _row_axis(call: Call, data: Traced, result: Any) -> int | None:
    """Where the result has one entry for each row, if it has."""
    own, shape, count = shape_of(data.value), shape_of(result), len(data.trail.ids)
    axes = [axis for axis, size in enumerate(shape) if size == count]
    is_summary = call.name in names.SUMMARIES | names.ASSOCIATIONS or call.name in ("lstsq", "polyfit")
    if not axes or (is_summary and is_table(data.value)):
        return None
    if call.name in names.REDUCTIONS and family(data.value) == "groups":
        return None
    if call.name in names.REDUCTIONS and own.count(count) > 1:
        stated = next((each.value for each in call.args if type(each.value) is int), call.option("axis"))
        return None if stated in (None, data.trail.axis, "index") else axes[0]
    flipped = call.name in ("transpose", "pinv")
    return data.trail.axis if data.trail.axis in axes and not flipped else axes[-1 if flipped else 0]


def _transformed(call: Call, data: Traced, result: Any, axis: int) -> Trail:
    trail = carried(call, data, result, axis, _learned(call, data, result))
    is_grouped = not is_table(data.value) and family(source_of(data.value)) == family(result) == "pandas"
    if axis == 0 and (is_grouped or call.name in names.SELECTIONS):
        return _selection(call, data, trail, result)
    for other in call.operands:
        if other is not data and other.trail.axis == 0:
            call.trace.line_up(data.trail, other.trail)
    if call.name in ("argmin", "argmax", "idxmin", "idxmax"):
        return neighbours.chosen(call.trace, call.site, trail)
    return trail


def _learned(call: Call, data: Traced, result: Any) -> Marks:
    """What a function such as `zscore` or `transform("mean")` learned from the rows that it transformed."""
    named = (getattr(each.value, "__name__", each.value) for each in call.args[:2] if not family(each.value))
    applies = call.name in ("apply", "transform", "pipe", "apply_along_axis")
    given = [name for name in named if isinstance(name, str)] if applies else []
    learners = names.SELF_LEARNING | (
        names.REDUCTIONS | {"count", "size"} if call.name == "transform" else set()
    )
    what = next((name for name in (*given, call.name) if name in learners), None)
    is_across = call.is_across or call.site.name.startswith("roll")
    is_fixed = what in ("boxcox", "yeojohnson") and len(call.given) > 1
    if what is None or is_across or is_fixed or not (is_table(data.value) or family(data.value) == "groups"):
        return NO_MARKS
    statistic = call.trace.learn(call.site, what, data.trail.ids, column=name_of(data.value))
    if what in names.SELF_SCALING:
        check_scaling(call.trace, call.site, source_of(data.value), result)
        return frozenset([statistic, Scaling(statistic, True)])
    return frozenset([statistic, Flag.COMPONENTS] if what in names.DECOMPOSITIONS else [statistic])


def _selection(call: Call, data: Traced, trail: Trail, result: Any) -> Trail:
    source = source_of(data.value)
    is_columns = call.is_across or call.option("columns") is not None
    if shape_of(source)[:1] == shape_of(result)[:1] and (
        is_columns or call.name in ("drop", "dropna", "drop_nulls")
    ):
        return trail
    keeps_index = not call.option("ignore_index") and not call.name.startswith("merge")
    moved = matching.selected(
        call.trace, call.site, Traced(source, data.trail), result, keeps_index=keeps_index
    )
    return trail.on(moved.rows).plus(moved.shared - data.trail.marks)


def _reshaped(call: Call, data: Traced, result: Any) -> Trail | None:
    """For a table with another number of rows, which are nonetheless rows."""
    rows, shape, own = data.trail.ids, shape_of(result), shape_of(source_of(data.value))
    if not shape or not is_table(result) or call.name in names.REDUCTIONS | names.SUMMARIES | names.SOLVERS:
        return None
    trail, count = carried(call, data, result), shape[0]
    if call.name in names.RESHAPES:
        return trail.on(rows[np.arange(count) * len(rows) // max(count, 1)])
    if is_table(data.value) and count < len(rows) and call.name in names.TRAILING | {"head", "limit"}:
        return trail.on(rows[len(rows) - count :] if call.name in names.TRAILING else rows[:count])
    is_like = len(shape) == len(own) and (is_frame(result) or shape[1:] == own[1:])
    is_grouped = family(data.value) == "groups" and call.name not in ("head", "tail", "nth")
    if call.name in names.SELECTIONS or (is_like and not is_grouped and call.name not in _SUMMARISING):
        return _selection(call, data, trail, result)
    return None


def _summary(call: Call, data: Traced, result: Any) -> Trail:
    trace, site, rows, shape = call.trace, call.site, data.trail.ids, shape_of(result)
    if is_frame(data.value) and family(result) == "pandas" and call.name != "value_counts":
        # `frame.describe().columns` are just the frame's.
        for labels in result.axes:
            trace.shadow.set(labels, BLANK)
    marks = altered(_other_marks(call, data)) | call.callback_marks(data)
    tables = [each for each in call.operands if each.trail.table_rows is not None]
    if call.name in names.ASSOCIATIONS or (
        call.name in names.SOLVERS | {"cov", "einsum"} and len(tables) > 1
    ):
        solved = {Flag.SOLVED} if call.name in names.SOLVERS else set()
        for other in tables:
            trace.line_up(data.trail, other.trail)
        return stepped(trace, site, rows, data.trail.marks | marks).plus(solved)
    if shape and shape[0] > len(rows) and call.name not in names.SUMMARIES:
        return trace.lose(site, shape[0], data.trail.marks | marks)
    trail = summarised(trace, site, call.name, data).plus(applied(marks))
    if shape and (family(data.value) == "groups" or call.name == "pivot_table"):
        return Trail(trace.origins.mint(shape[0]), 0, trail.marks | {Flag.GROUPED})
    return trail
