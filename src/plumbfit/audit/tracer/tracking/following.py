"""Finding a value's trail. A table gets its rows the first time that anything is done with it."""

from collections.abc import Hashable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from plumbfit.audit.tracer.state.marks import Flag, Marks, Statistic, has, union
from plumbfit.audit.tracer.state.rows import FEWEST_ROWS, Ids
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import BLANK, Traced, Trail
from plumbfit.audit.tracer.state.values import is_number, is_table, shape_of

# Python may share one object among all the uses of such a literal.
_COMMON_NUMBERS = (0.0, 1.0, -1.0)
_MOST_CELLS = 200_000
_DEEPEST = 3
_MOST_LOOKED_INTO = 50
_MOST_PARTS = 64


def plain(operand: Any) -> Any:
    return operand.value if type(operand) is Traced else operand


def known(trace: Trace, operand: Any) -> Traced:
    """With whatever trail it already has."""
    return operand if type(operand) is Traced else Traced(operand, trace.shadow.get(operand) or BLANK)


def follow(trace: Trace, operand: Any, depth: int = 0) -> Traced:
    if type(operand) is Traced:
        return operand
    trail = trace.shadow.get(operand)
    if isinstance(operand, list | tuple | dict):
        return Traced(operand, _gathered(trace, operand, depth) if depth < _DEEPEST else trail or BLANK)
    if trail is None and is_table(operand):
        trail = _first_sight(trace, operand.shape)
        trace.shadow.set(operand, trail)
    return Traced(operand, trail or BLANK)


def _first_sight(trace: Trace, shape: tuple[int, ...]) -> Trail:
    axis = next((axis for axis, size in enumerate(shape[:2]) if size >= FEWEST_ROWS), None)
    return BLANK if axis is None else Trail(trace.origins.mint(shape[axis]), axis)


def tag(trace: Trace, value: Any, trail: Trail) -> None:
    """Give a value its trail. The numbers in a plain list get theirs, since they travel without it."""
    if value is None or (trail.rows is None and not trail.marks and not is_table(value)):
        return
    trace.shadow.set(value, trail)
    shape = shape_of(value)
    if type(value) is list and trail.table_rows is not None and np.prod(shape) <= _MOST_CELLS:
        for position, item in enumerate(value if trail.axis == 0 else ()):
            _tag_row(trace, item, one_row(trail, position))


def twin_of(trace: Trace, number: Any, trail: Trail) -> Any:
    """A minimum or a median is one of the cells, which must keep its own trail. So it gets a twin."""
    if type(number) in (float, np.float64):
        trace.shadow.set(number := number * 1.0, trail)
    else:
        trace.shadow.pass_on(number, trail)
    return number


def marks_within(trace: Trace, value: Any, depth: int) -> Marks:
    """With those of the items, if it is a small container."""
    value, trail = known(trace, value)
    if not (depth and isinstance(value, list | tuple | dict) and len(value) <= _MOST_LOOKED_INTO):
        return trail.marks
    return trail.marks | union(marks_within(trace, part, depth - 1) for part in cells(value).values())


def note_part(trace: Trace, site: Site, part: Any) -> None:
    """Remember the first few parts that are cut from tables, in case they are a split."""
    if len(trace.parts) >= _MOST_PARTS:
        return
    if type(part) is list:
        # Its trail must be gathered from its items, so it is looked at only once.
        if len(part) >= FEWEST_ROWS and (site, len(part)) not in trace.parts:
            trace.parts[site, len(part)] = _gathered(trace, part, 1)
    elif (trail := known(trace, part).trail).table_rows is not None and has(Statistic, trail.marks):
        trace.parts.setdefault((site, len(trail.ids)), trail)


def one_row(trail: Trail, position: int) -> Trail:
    """A row of a table. That of a table of group summaries is a statistic, not a row of data."""
    if trail.rows is None or Flag.GROUPED in trail.shared:
        return Trail(shared=trail.marks)
    return trail.on(trail.rows[position : position + 1 or None], None)


def cells(row: Any) -> dict[Hashable, Any]:
    """The parts of a plain container or of a dataclass."""
    if isinstance(row, list | tuple):
        return dict(enumerate(row))
    if isinstance(row, dict):
        return row
    return getattr(row, "__dict__", {}) if hasattr(type(row), "__dataclass_fields__") else {}


def _tag_row(trace: Trace, row: Any, trail: Trail) -> None:
    parts = cells(row)
    if trace.shadow.get(row) is None and (parts or _is_own_number(row)):
        trace.shadow.set(row, trail)
    for label, cell in parts.items():
        if _is_own_number(cell) or type(cell) in (list, tuple):
            _tag_row(trace, cell, trail.marked(trail.of_column(label)))


def _is_own_number(value: object) -> bool:
    return isinstance(value, float) and value not in _COMMON_NUMBERS


def seed(trace: Trace, items: Any) -> None:
    """Give rows to a plain list of numbers or records that has never been seen."""
    if type(items) is not list or len(items) < FEWEST_ROWS or id(items) in trace.shadow.trails:
        return
    first, last = items[0], items[-1]
    is_record = 0 < len(cells(first)) <= len(items) or (is_table(first) and first.shape[0] < len(items))
    is_filler = first is last and all(item is first for item in items)
    is_data = (is_record or is_number(first) or type(first) is str) and not is_filler
    if is_data and not any(_is_tracked(trace, item) for item in (first, items[len(items) // 2], last)):
        for item in items if is_record else ():
            for each in _contents(item):
                trace.shadow.forget(each)
        tag(trace, items, Trail(trace.origins.mint(len(items))))


def _contents(item: Any, depth: int = 2) -> list[Any]:
    parts = cells(item).values() if depth else ()
    return [item, *(each for part in parts for each in _contents(part, depth - 1))]


def _is_tracked(trace: Trace, item: Any) -> bool:
    """A record that was read before it joined a table was taken for a short column. That does not count."""
    contents = _contents(item)
    trails = (trail for each in contents if (trail := trace.shadow.get(each)))
    return any(
        trail.marks or trail.rows is None or trace.origins.size(int(trail.rows[0])) > len(contents) + 1
        for trail in trails
    )


def _gathered(trace: Trace, container: Any, depth: int) -> Trail:
    """A container's trail, from its items' and from what is known of it as a whole."""
    if depth == 0:
        seed(trace, container)
    whole = trace.shadow.get(container) or BLANK
    if whole.table_rows is not None and len(whole.table_rows) != len(container):
        whole = whole.on(None)
    if len(container) > _MOST_CELLS and whole.rows is not None:
        return whole
    parts = {label: _part(trace, item, len(container), depth) for label, item in cells(container).items()}
    trail = assembled(trace, parts)
    if trail.rows is None:
        return whole.plus(trail.marks)
    return trail if whole.columns and trail.columns else trail.plus(whole.shared)


def _part(trace: Trace, item: Any, siblings: int, depth: int) -> Traced:
    if not isinstance(item, list | tuple | dict) and not is_table(item):
        return known(trace, item)
    is_column = (shape_of(item) or (0,))[0] > siblings
    if is_column:
        seed(trace, item)
    return follow(trace, item, depth + 1) if is_column or not is_table(item) else known(trace, item)


def assembled(trace: Trace, parts: dict[Hashable, Traced]) -> Trail:
    """The trail of a list or dict of cells, of rows, of columns, or of windows on a series."""
    trails = [part.trail for part in parts.values()]
    placed = [trail for trail in trails if trail.rows is not None]
    if not placed:
        return Trail(shared=union(trail.marks for trail in trails))
    tables = [trail.rows for trail in placed if trail.axis is not None and trail.rows is not None]
    if tables and all(len(rows) == len(tables[0]) for rows in tables) and len(tables[0]) > len(parts):
        is_named = isinstance(next(iter(parts)), str)
        whole = Trail(reduce(trace.origins.align, tables), 0 if is_named else 1)
        return whole.by_column({label: part.trail.marks for label, part in parts.items()})
    last_rows = [int(trail.rows[-1]) for trail in placed if trail.rows is not None and len(trail.rows)]
    if not tables and (row := _common_row(trace, last_rows, len(parts))) is not None:
        return Trail(np.array([row]), None).by_column(
            {label: part.trail.marks for label, part in parts.items()}
        )
    return _stacked(trace, trails)


def _common_row(trace: Trace, rows: list[int], count: int) -> int | None:
    """The row that a record belongs to. Its cells may be a series' past values, side by side."""
    latest = max(rows, key=lambda row: (trace.origins.size(row), row))
    return latest if count < FEWEST_ROWS or all(trace.origins.pair(latest, row) for row in rows[:8]) else None


def _stacked(trace: Trace, trails: Sequence[Trail]) -> Trail:
    rows: Ids = np.array([trail.rows[-1] if trail.rows is not None else -1 for trail in trails], np.int64)
    if unknown := int((rows < 0).sum()):
        rows[rows < 0] = trace.origins.mint(unknown)
    return Trail(rows).by_column(columns_across(trails))


def columns_across(trails: Sequence[Trail]) -> dict[Hashable, Marks]:
    """The marks of each column, over tables or rows that are put one under another."""
    labels = dict.fromkeys(label for trail in trails for label in trail.columns) or [0]
    return {label: union({trail.of_column(label) for trail in trails}) for label in labels}
