"""Which columns of a function's result carry which marks."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from plumbfit.audit.tracer.libraries import names
from plumbfit.audit.tracer.libraries.call import Call
from plumbfit.audit.tracer.state.marks import NO_MARKS, Flag, Marks, altered, applied, settled, union
from plumbfit.audit.tracer.state.trail import Traced, Trail
from plumbfit.audit.tracer.state.values import family, is_frame, labels_of, shape_of, source_of
from plumbfit.audit.tracer.tracking.following import follow

_ADDING = {"assign", "insert", "insert_column", "merge", "join", "merge_asof", "join_asof"}


def carried(call: Call, data: Traced, result: Any, axis: int = 0, learned: Marks = NO_MARKS) -> Trail:
    """The trail of a result that has the rows of `data` along `axis`."""
    trail, labels = data.trail.on(data.trail.rows, axis), labels_of(result, axis)
    source = source_of(data.value)
    if isinstance(call.function, np.ufunc) or call.name in names.NONLINEAR | names.REDUCTIONS:
        trail = trail.mapped(altered)
    old = list(source) if isinstance(source, dict) else labels_of(source, data.trail.axis)
    targeted, general = _contributions(call, data, old, labels)
    if not labels or not (trail.columns or targeted):
        kept = (
            trail.of_column(call.args[0].value) if call.name in ("pop", "get", "get_column") else trail.marks
        )
        return trail.marked(kept | general | learned | union(targeted.values()))
    columns = _inherited(
        trail, old, labels, by_name=is_frame(result) and (is_frame(source) or type(source) is dict)
    )
    return trail.by_column(
        {label: marks | general | learned | targeted.get(label, NO_MARKS) for label, marks in columns.items()}
    )


def _inherited(trail: Trail, old: Any, new: Any, *, by_name: bool) -> dict[Hashable, Marks]:
    if not by_name or not set(old) & set(new):
        if len(old) == len(new):
            return dict(zip(new, map(trail.of_column, old), strict=True))
        return dict.fromkeys(new, trail.marks)
    # A new column stands for those that are gone, as after renaming or one-hot encoding.
    kept, gone = set(old), union(map(trail.of_column, set(old) - set(new)))
    return {label: trail.of_column(label) if label in kept else gone for label in new}


def _contributions(call: Call, data: Traced, old: Any, new: Any) -> tuple[dict[Hashable, Marks], Marks]:
    """What the other arguments add: to the columns that they name, and to all."""
    targeted: dict[Hashable, Marks] = {}
    returned = call.callback_marks(data)
    others = [each for each in call.operands if each is not data]
    if call.name in _ADDING:
        for keyword, operand in call.keywords.items():
            if keyword in new:
                targeted[keyword] = returned if callable(operand.value) else _passed_on(operand)
        added = (
            set(new) - set(old) - set(targeted)
            if call.name != "insert"
            else {call.argument(1, "column").value}
        )
        return targeted | dict.fromkeys(added, union(map(_passed_on, others))), NO_MARKS
    if call.name in names.SELECTIONS | {"head", "tail"} and len(new) == len(old):
        # Choosing rows by a statistic, as in dropping outliers, changes no value.
        return targeted, NO_MARKS
    general = set(returned)
    for operand in others:
        if named := _by_label(call, operand, new):
            targeted.update(named)
        else:
            general |= _passed_on(operand)
    return targeted, frozenset(general)


def _by_label(call: Call, operand: Traced, labels: Any) -> dict[Hashable, Marks]:
    """As in `fillna({"age": mean})` and `fillna(frame[columns].mean())`."""
    value, wanted = operand.value, set(labels)
    if isinstance(value, dict):
        return {key: _passed_on(follow(call.trace, each)) for key, each in value.items() if key in wanted}
    if family(value) == "pandas" and len(shape_of(value)) == 1 and operand.trail.rows is None:
        return {key: applied(operand.trail.marks) for key in value.index if key in wanted}
    return {}


def _passed_on(operand: Traced) -> Marks:
    marks = operand.trail.marks
    return applied(marks) if operand.trail.rows is None or Flag.GROUPED in marks else settled(marks)
