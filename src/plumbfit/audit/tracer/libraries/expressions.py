"""polars expressions, whose statistics get their rows only when a frame evaluates them."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from plumbfit.audit.tracer.libraries import names
from plumbfit.audit.tracer.libraries.call import Call
from plumbfit.audit.tracer.models.scoring import scored
from plumbfit.audit.tracer.state.marks import (
    Flag,
    Lost,
    Marks,
    Pending,
    Prediction,
    Scaling,
    Statistic,
    applied,
    dependence,
    has,
    of,
    union,
    without,
)
from plumbfit.audit.tracer.state.rows import Ids
from plumbfit.audit.tracer.state.trail import Traced, Trail
from plumbfit.audit.tracer.state.values import family, is_frame, is_table, labels_of, shape_of, source_of
from plumbfit.audit.tracer.tracking import matching
from plumbfit.audit.tracer.tracking.finiteness import check_scaling
from plumbfit.audit.tracer.tracking.following import known, tag

_EVALUATORS = {"with_columns", "select", "agg"}
_LEARNERS = (names.REDUCTIONS | names.SELF_LEARNING | {"corr"}) - {"all", "any"}
_SUBSET = "subset"


def combined(operator: str, left: Traced, right: Traced) -> Trail:
    marks = _carried(left) | _carried(right)
    if operator in ("Sub", "Eq", "NotEq") and family(left.value) == family(right.value):
        marks |= {Flag.COMPARED}
    if operator != "Div":
        return Trail(shared=marks if operator in ("Add", "Sub", "Mult") else without(marks, Scaling))
    divisors = {replace(each, divides=True) for each in of(Pending, right.trail.marks)}
    return Trail(shared=marks | divisors | {Scaling(each, True) for each in of(Statistic, right.trail.marks)})


def _carried(operand: Traced) -> Marks:
    is_summary = family(operand.value) != "expression" and operand.trail.rows is None
    return applied(operand.trail.marks) if is_summary else operand.trail.marks


def call(call: Call) -> bool:
    if call.library != "polars":
        return False
    if family(call.result) == "expression":
        call.returns(Trail(shared=_built(call)))
    elif "lazy" in (family(call.owner), family(call.result)):
        _deferred(call)
    elif call.name in _EVALUATORS and call.receiver and call.receiver.trail.table_rows is not None:
        call.returns(_evaluated(call, call.receiver))
    elif call.name == "fill_null" and call.option("strategy") in ("mean", "min", "max") and call.data:
        statistic = call.trace.learn(call.site, call.option("strategy"), call.data.trail.rows)
        call.returns(call.data.trail.plus([statistic]))
    else:
        return False
    return True


def _built(call: Call) -> Marks:
    marks = union(map(_carried, call.operands))
    if call.name == "filter" and call.args:
        return marks | {Pending(call.site, _SUBSET, call.args[0].value)}
    what = call.option("strategy") if call.name == "fill_null" else call.name
    if what not in _LEARNERS:
        return marks
    subsets = [each for each in of(Pending, marks) if each.what == _SUBSET]
    return marks.difference(subsets) | {Pending(call.site, what, subsets[0].subset if subsets else None)}


def _expressions(call: Call) -> Iterator[tuple[str | None, Traced]]:
    for keyword, operand in call.given:
        for each in operand if isinstance(operand, list | tuple) else [operand]:
            yield keyword, known(call.trace, each)
    if call.operation.items:
        yield None, Traced(None, Trail(shared=union(item.marks for item in call.operation.items)))


def _evaluated(call: Call, frame: Traced) -> Trail:
    source, labels = source_of(frame.value), labels_of(call.result)
    columns: dict[Hashable, Marks] = {label: frame.trail.of_column(label) for label in labels}
    for keyword, expression in _expressions(call):
        outputs, inputs = _names(source, keyword, expression.value, labels)
        marks = _bound(call, source, frame.trail.rows, expression.trail.marks, inputs)
        if is_table(expression.value) and frame.trail.rows is not None and expression.trail.rows is not None:
            call.trace.origins.align(frame.trail.rows, expression.trail.rows[: len(frame.trail.rows)])
        for output in outputs:
            read = [frame.trail.of_column(each) for each in (inputs if inputs is not None else [output])]
            columns[output] = _output_marks(call, frame.trail, marks, read)
    if any(each.divides for each in of(Scaling, union(columns.values()) - frame.trail.marks)):
        check_scaling(call.trace, call.site, source, call.result)
    count, marks = shape_of(call.result)[0], union(columns.values())
    if family(frame.value) == "groups":
        return Trail(call.trace.origins.mint(count), 0, dependence(marks) | {Flag.GROUPED})
    if count == len(source):
        return frame.trail.by_column(columns)
    return Trail(shared=marks) if count == 1 else matching.selected(call.trace, call.site, frame, call.result)


def _output_marks(call: Call, frame: Trail, own: Marks, read: list[Marks]) -> Marks:
    predicted = [marks for marks in read if has(Prediction, marks)]
    others = [marks for marks in read if not has(Prediction, marks)]
    if Flag.COMPARED in own and predicted and others:
        return scored(call.trace, call.site, frame.marked(union(predicted)), frame.marked(union(others)))
    return own - {Flag.COMPARED} | (union(read) if len(read) == 1 else without(union(read), Scaling))


def _names(
    frame: Any, keyword: str | None, expression: Any, labels: Any
) -> tuple[list[Any], list[str] | None]:
    """The columns that an expression writes, and those that it reads; None if each reads its own."""
    if isinstance(expression, str) and expression in frame.columns:
        return [keyword or expression], [expression]
    if is_table(expression):
        return [keyword or getattr(expression, "name", "")], []
    if family(expression) != "expression":
        return ([keyword], []) if keyword else (list(labels), None)
    outputs = [keyword] if keyword else frame.lazy().select(expression).collect_schema().names()
    return outputs, expression.meta.root_names() if len(outputs) == 1 else None


def _bound(call: Call, frame: Any, rows: Ids | None, marks: Marks, inputs: list[str] | None) -> Marks:
    """With a statistic of these rows in place of each that was pending."""
    found: set[object] = set()
    for pending in of(Pending, marks):
        own = rows
        if pending.subset is not None and rows is not None:
            own = rows[np.asarray(frame.select(pending.subset).to_series().fill_null(False))]
        if pending.what != _SUBSET:
            column = inputs[0] if inputs else None
            statistic = call.trace.learn(pending.site, pending.what, own, column=column)
            found |= {statistic, Scaling(statistic, True)} if pending.divides else {statistic}
    return without(marks, Pending) | found


def _deferred(call: Call) -> None:
    """A lazy frame remembers the rows of its source. Its statistics are theirs only until it is filtered."""
    trace, receiver = call.trace, call.receiver or Traced(None)
    marks = (
        union(each.trail.marks for _, each in _expressions(call)) if call.name in _EVALUATORS else frozenset()
    )
    if call.name in _LEARNERS:
        marks = frozenset([Pending(call.site, call.name)])
    trail = receiver.trail.marked(receiver.trail.marks | marks)
    if call.name in names.SELECTIONS | {"head", "tail", "slice", "limit"} and call.name != "drop":
        trail = _filtered(call, trail)
    if is_frame(call.result):
        trail = _collected(call, trail)
    tag(trace, call.result, trail)


def _filtered(call: Call, trail: Trail) -> Trail:
    if not has(Pending, trail.marks) and trail.rows is None:
        return trail
    lost = Lost(call.site, "a lazy frame chose its rows out of sight")
    return Trail(shared=_bound(call, None, None, trail.marks, None) | {lost})


def _collected(call: Call, trail: Trail) -> Trail:
    count = shape_of(call.result)[0]
    is_whole = trail.rows is not None and len(trail.rows) == count
    if count == 1:
        return Trail(shared=_bound(call, None, trail.rows, trail.marks, None))
    rows = trail.rows if is_whole else call.trace.origins.mint(count)
    marks = frozenset(replace(each, subset=None) if type(each) is Pending else each for each in trail.marks)
    return Trail(rows, 0, _bound(call, None, rows, marks, None))
