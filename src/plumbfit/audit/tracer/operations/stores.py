"""Assignments to a part of something: `frame["z"] = z`, `X[:, j] /= spread`, `self.w -= step`."""

import weakref
from collections.abc import Hashable
from typing import Any

import numpy as np

from plumbfit.audit.tracer.models.totals import note_kept
from plumbfit.audit.tracer.operations.arithmetic import combined
from plumbfit.audit.tracer.operations.subscripts import ALL, Key, chosen_labels, part_of, rows_at, split_key
from plumbfit.audit.tracer.state.marks import NO_MARKS, Flag, Marks, Prediction, applied, has
from plumbfit.audit.tracer.state.operation import Operation
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import MOST_COLUMNS, Traced, Trail
from plumbfit.audit.tracer.state.values import family, is_frame, is_table, labels_of, shape_of
from plumbfit.audit.tracer.tracking.following import follow, known, marks_within, plain, tag
from plumbfit.audit.tracer.tracking.views import written


def prepare(trace: Trace, site: Site, operation: Operation) -> None:
    at = 0 if site.update else 1
    container = operation.operands[at]
    if family(container) == "pandas":
        # pandas counts references to detect an assignment to a temporary frame.
        operation.operands[at] = weakref.ref(container)
    elif site.update and not is_table(container):
        operation.before = _peek(container, site.attribute or plain(operation.operands[1]), site)


def _peek(container: Any, key: Any, site: Site) -> Any:
    """Read without running any of the user's code."""
    if site.attribute:
        return getattr(container, "__dict__", {}).get(key)
    if isinstance(container, dict):
        return dict.get(container, key)
    return container[key] if type(container) is list else None


def finish(trace: Trace, site: Site, operation: Operation, _: None) -> None:
    operands = operation.operands
    value = operands.pop() if site.update else operands.pop(0)
    container, key = operands[0], site.attribute or plain(operands[1])
    if type(container) is weakref.ref:
        container = container()
    if site.update and not site.attribute:
        # As in `counts[truth, guess] += 1`.
        trace.suspect(marks_within(trace, operands[1], 1))
    elif not site.accumulates and not site.attribute:
        note_kept(trace, value)
    if is_table(container):
        _store_in_table(trace, site, follow(trace, container), key, follow(trace, value))
    elif site.update and operation.before is not None:
        old, new = follow(trace, operation.before), _peek(container, key, site)
        if not isinstance(new, list | tuple | str):
            tag(trace, new, combined(trace, site, site.update, old, follow(trace, value), new))
    elif type(container) is list and has(Prediction, marks := known(trace, value).trail.marks):
        trace.shadow.set(container, known(trace, container).trail.plus(marks))


def _store_in_table(trace: Trace, site: Site, table: Traced, key: Any, new: Traced) -> None:
    if site.attribute == "columns":
        renamed = zip(labels_of(table.value), table.trail.columns.values(), strict=False)
        trace.shadow.set(table.value, table.trail._replace(columns=dict(renamed)))
    if site.attribute and not (is_frame(table.value) and key in table.value.columns):
        return
    if site.update:
        part = (getattr(table.value, site.name) if site.name else table.value)[key]
        old = Traced(part, part_of(trace, site, table, key, part))
        new = Traced(part, combined(trace, site, site.update, old, new, part))
    if table.trail.rows is None and not _brings_rows(site, table, new):
        trace.shadow.set(table.value, table.trail.plus(_as_summary(trace, site, new.trail)))
    elif table.trail.axis is None:
        trace.shadow.set(table.value, table.trail.plus(applied(new.trail.marks)))
    else:
        parts = split_key(table, key, site.name)
        trail = _with_rows(trace, table, parts, new.trail)
        new = Traced(new.value, new.trail.plus(_of_mask(trace, key if is_table(key) else parts.rows, new)))
        written(trace, table, _with_marks(Traced(table.value, trail), parts, site.name, new))


def _of_mask(trace: Trace, mask: Any, new: Traced) -> Marks:
    """`frame.loc[x > mean, "high"] = 1` stores the test. Storing NaN is the first half of dropping rows."""
    is_value = isinstance(new.value, str | int | float) and new.value == new.value
    return applied(known(trace, mask).trail.marks) if is_value and is_table(mask) else NO_MARKS


def _brings_rows(site: Site, table: Traced, new: Traced) -> bool:
    """Whether an empty array is being filled with rows, and is not a running total."""
    is_term = new.trail.axis is None and (site.accumulates or Flag.PRODUCT in new.trail.marks)
    return new.trail.rows is not None and not is_term and not table.trail.marks


def _as_summary(trace: Trace, site: Site, trail: Trail) -> Marks:
    """The first term of a total, which `arithmetic` then extends."""
    if trail.rows is None:
        return trail.marks
    if Flag.PRODUCT in trail.marks:
        return applied(trail.marks) | {trace.step(site, trail.rows, None)}
    return applied(trail.marks) | ({trace.begin(site, "sum", trail.rows)} if site.accumulates else set())


def _with_rows(trace: Trace, table: Traced, key: Key, new: Trail) -> Trail:
    """A blank array takes the rows of what is stored in it; a table keeps its own."""
    trail, count = table.trail, shape_of(table.value)[table.trail.axis or 0]
    if trail.rows is None:
        trail = Trail(trace.origins.mint(count), 0, frozenset([Flag.FILLED]))
    elif len(trail.rows) != count:
        trail = trail.on(
            np.concatenate([trail.rows[:count], trace.origins.mint(max(0, count - len(trail.rows)))])
        )
    assert trail.rows is not None
    if new.rows is None or callable(key.rows):
        return trail
    if Flag.FILLED in trail.marks:
        positions = np.ravel(rows_at(table.value, np.arange(count), key))
        if len(positions) == len(new.rows):
            rows = trail.rows.copy()
            rows[positions] = new.rows
            return trail.on(rows, trail.axis)
    elif len(new.rows) == count:
        trace.origins.align(trail.rows, new.rows)
    return trail


def _with_marks(table: Traced, key: Key, indexer: str, new: Traced) -> Trail:
    trail, labels = table.trail, labels_of(table.value, table.trail.axis)
    incoming = applied(new.trail.marks) if new.trail.rows is None else new.trail.marks - {Flag.PRODUCT}
    replaces = isinstance(key.rows, slice) and key.rows == ALL
    if not 0 < len(labels) <= MOST_COLUMNS:
        return trail.plus(incoming)
    chosen = chosen_labels(table, key, indexer)
    each = new.column_marks() if new.trail.columns else []
    columns: dict[Hashable, Marks] = {label: trail.of_column(label) for label in labels}
    for label, marks in zip(
        chosen, each if len(each) == len(chosen) else [incoming] * len(chosen), strict=True
    ):
        kept = trail.of_column(label)
        columns[label] = marks | (kept & {Flag.FILLED} if replaces else kept)
    return trail.by_column(columns)
