"""Indexing. The key that chose rows of the value chooses the same rows of its row numbers."""

import sys
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from plumbfit.audit.tracer.state.marks import (
    NO_MARKS,
    Archive,
    Lost,
    Marks,
    Prediction,
    Statistic,
    altered,
    applied,
    has,
    of,
    union,
)
from plumbfit.audit.tracer.state.operation import Operation
from plumbfit.audit.tracer.state.rows import Ids
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import BLANK, Traced, Trail
from plumbfit.audit.tracer.state.values import family, is_frame, is_table, labels_of, shape_of
from plumbfit.audit.tracer.tracking import matching
from plumbfit.audit.tracer.tracking.following import (
    follow,
    known,
    note_part,
    one_row,
    plain,
    seed,
    tag,
    twin_of,
)
from plumbfit.audit.tracer.tracking.stacking import stacked

ALL = slice(None)


class Key(NamedTuple):
    """A subscript taken apart."""

    rows: Any = ALL
    columns: Any = ALL
    axis: int = 0
    """Where the rows are in the result."""
    by_label: bool = False


def finish(trace: Trace, site: Site, operation: Operation, result: Any) -> Any:
    container, key = operation.operands
    if type(container) in (list, tuple, dict):
        return _from_container(trace, site, container, key, result)
    if is_table(container) or id(container) in trace.shadow.trails or family(container) == "index":
        source = follow(trace, container)
        tag(trace, result, trail := part_of(trace, site, source, key, result))
        trace.cuts.append((operation.index, source.trail.rows, trail.rows))
        # A mask more often picks out a class or a cluster than a test set.
        if not _is_mask((_parts(plain(key)) or [None])[0]):
            note_part(trace, site, result)
        elif len(shape_of(container)) == 1:
            trace.suspect(known(trace, key).trail.marks)
    elif type(container).__name__ in ("CClass", "RClass"):
        tag(trace, result, stacked(trace, site, [follow(trace, each) for each in _parts(key)], result))
    return None


def _from_container(trace: Trace, site: Site, container: Any, key: Any, result: Any) -> Any:
    seed(trace, container)
    whole, (key, chooser) = trace.shadow.get(container), known(trace, key)
    if has(Prediction, chooser.marks):
        trace.shadow.pass_on(result, chooser)
    elif isinstance(key, slice):
        if whole:
            tag(trace, result, whole if whole.table_rows is None else whole.on(whole.table_rows[key]))
        note_part(trace, site, result)
    elif whole is None:
        pass
    elif whole.rows is None and type(result) is float and has(Statistic, whole.shared):
        return twin_of(trace, result, Trail(shared=whole.shared | known(trace, result).trail.marks))
    elif id(result) not in trace.shadow.trails:
        trace.shadow.pass_on(result, item_of(whole, key, len(container)))
    return None


def item_of(whole: Trail, key: Any, length: int) -> Trail:
    if whole.table_rows is None:
        return whole.marked(whole.of_column(key))
    return one_row(whole, int(key)) if len(whole.table_rows) == length else whole.on(None)


def part_of(trace: Trace, site: Site, source: Traced, key: Any, result: Any) -> Trail:
    """The trail of `source[key]`."""
    value, trail = source
    chooser = known(trace, key).trail
    key = plain(key)
    if (
        has(Prediction, chooser.marks)
        and shape_of(key) == shape_of(result)[: len(shape_of(key))]
        and not _is_mask(key)
    ):
        return chooser
    if archives := of(Archive, trail.shared):
        stored: Trail = archives[0].trails.get(key, BLANK)
        return stored
    if trail.rows is None:
        return _looked_up(trace, source, key, result)
    if trail.axis is None:
        return trail.marked(
            _of_columns(trail, _chosen_labels(value, None, key, site.name)) | _learned(trace, key)
        )
    if not is_table(value):
        return trail.marked(_of_columns(trail, key if isinstance(key, list) else [key]))
    parts = split_key(source, key, site.name)
    doubts = of(Lost, chooser.shared) if parts.columns is key else ()
    chosen = _with_columns(source, parts, result, site.name).plus(
        _learned(trace, parts.columns).union(doubts)
    )
    rows = None if callable(parts.rows) else rows_at(value, trail.rows, parts)
    if rows is not None and rows.ndim == 0:
        return one_row(chosen.on(rows.reshape(1)), 0)
    shape = shape_of(result)
    if rows is not None and shape[parts.axis : parts.axis + 1] == rows.shape:
        return chosen.on(rows, parts.axis)
    return matching.selected(trace, site, Traced(value, chosen), result) if shape else chosen.on(None)


def _looked_up(trace: Trace, source: Traced, key: Any, result: Any) -> Trail:
    """A table of statistics indexed by a column, as in `means[city]`, has the rows of that column."""
    marks, shape = source.trail.marks | _learned(trace, key), shape_of(result)
    if is_table(key) and not _is_mask(key) and shape[:1] == key.shape[:1] and shape[0] > len(source.value):
        return follow(trace, key).trail.marked(altered(applied(marks)))
    return Trail(shared=marks)


def _learned(trace: Trace, key: Any) -> Marks:
    """What went into choosing columns."""
    if key is ALL:
        return NO_MARKS
    parts = _parts(key)
    keys = (end for each in parts for end in ((each.start, each.stop) if isinstance(each, slice) else [each]))
    trails = (known(trace, each).trail for each in keys)
    return union(applied(trail.marks) for trail in trails if trail.rows is None)


def _parts(key: Any) -> tuple[Any, ...]:
    return key if type(key) is tuple else (key,)


def _is_mask(key: Any) -> bool:
    return bool(shape_of(key)) and np.asarray(key).dtype == bool


def split_key(source: Traced, key: Any, indexer: str) -> Key:
    value = source.value
    if family(value) in ("array", "sparse"):
        return _split_array_key(len(value.shape), source.trail.axis or 0, _parts(key))
    by_label = family(value) == "pandas" and indexer in ("loc", "at")
    if type(key) is tuple and len(key) == 2 and is_frame(value) and (indexer or family(value) == "polars"):
        return Key(*key, by_label=by_label)
    if indexer or isinstance(key, slice) or callable(key) or (_is_mask(key) and not is_frame(key)):
        is_label_slice = isinstance(key, slice) and isinstance(key.start or key.stop, str)
        return Key(key, by_label=by_label or is_label_slice or (family(value) == "pandas" and _is_mask(key)))
    if not is_frame(value):
        return Key(key, by_label=family(value) == "pandas")
    if family(value) == "polars" and np.asarray(key).dtype.kind in "iu":
        return Key(key)
    return Key() if is_frame(key) else Key(columns=key)


def _split_array_key(rank: int, row_axis: int, parts: tuple[Any, ...]) -> Key:
    if len(parts) == 1 and row_axis == 0 and type(parts[0]) is slice:
        return Key(parts[0])
    if len(parts) == 1 and _is_mask(parts[0]) and len(shape_of(parts[0])) > 1:
        return Key(np.nonzero(np.asarray(parts[0]))[row_axis])
    used = sum(part is not None and part is not ... for part in parts)
    spelled = [each for part in parts for each in ([ALL] * (rank - used) if part is ... else [part])]
    spelled += [ALL] * (rank - sum(part is not None for part in spelled))
    places = [place for place, part in enumerate(spelled) if part is not None]
    before = spelled[: places[row_axis]]
    axis = sum(part is None or isinstance(part, slice) or bool(shape_of(part)) for part in before)
    return Key(spelled[places[row_axis]], spelled[places[1 - row_axis]] if rank == 2 else ALL, axis)


def rows_at(table: Any, rows: Ids, key: Key) -> Any:
    """The numbers of the chosen rows; with no axis, if the key names one row."""
    if isinstance(key.rows, slice) and key.rows == ALL:
        return rows
    if key.by_label:
        numbered = sys.modules["pandas"].Series(rows, index=table.index, copy=False)
        return np.asarray(numbered.loc[key.rows])
    chosen = np.asarray(rows[key.rows if isinstance(key.rows, slice) else _as_index(key.rows)])
    # A matrix of positions cuts windows from a series, and each window belongs to its last row.
    return chosen[:, -1] if chosen.ndim == 2 else chosen


def _as_index(key: Any) -> Any:
    index = np.asarray(key)
    return index if index.dtype.kind in "iub" else index.astype(bool if index.size else int)


def chosen_labels(source: Traced, key: Key, indexer: str) -> list[Hashable]:
    return _chosen_labels(source.value, source.trail.axis, key.columns, indexer)


def _chosen_labels(value: Any, axis: int | None, key: Any, indexer: str) -> list[Hashable]:
    labels = list(value.index if axis is None and family(value) == "pandas" else labels_of(value, axis))
    is_named = family(value) == "pandas" and indexer not in ("iloc", "iat")
    if isinstance(key, slice):
        ends = (key.start, key.stop)
        if any(isinstance(end, str) for end in ends):
            start, stop = (None if end is None else labels.index(end) for end in ends)
            return labels[start : None if stop is None else stop + 1]
        return labels[key]
    if callable(key) or not labels or type(key) is tuple:
        return labels
    wanted = np.asarray(key, dtype=object if is_named else None).ravel()
    if _is_mask(key):
        return [label for label, keep in zip(labels, wanted, strict=False) if keep]
    return wanted.tolist() if is_named or wanted.dtype.kind not in "iu" else [labels[each] for each in wanted]


def _of_columns(trail: Trail, labels: list[Hashable]) -> Marks:
    return union(map(trail.of_column, labels)) if labels and trail.columns else trail.marks


def _with_columns(source: Traced, key: Key, result: Any, indexer: str) -> Trail:
    trail = source.trail
    if not trail.columns:
        return trail
    labels = chosen_labels(source, key, indexer)
    is_row = len(shape_of(result)) == 1 and len(labels) > 1
    new_labels = labels if family(result) == "pandas" else labels_of(result, None if is_row else key.axis)
    if len(new_labels) != len(labels) or len(labels) < 2:
        return trail.marked(_of_columns(trail, labels))
    return trail.by_column(dict(zip(new_labels, map(trail.of_column, labels), strict=True)))
