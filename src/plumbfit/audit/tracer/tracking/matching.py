"""Which of a table's rows an operation kept, when it chose them out of sight."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from plumbfit.audit.tracer.state.rows import Ids
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import Traced, Trail
from plumbfit.audit.tracer.state.values import column_at, family, is_frame, labels_of, shape_of

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_SAMPLE = 5_000
_MOST_KEY_COLUMNS = 64


def are_apart(a: Trail, b: Trail) -> bool:
    return not np.isin(a.ids, b.ids).any()


def selected(trace: Trace, site: Site, source: Traced, result: Any, *, keeps_index: bool = True) -> Trail:
    """The trail of a table that holds rows of `source`, in any order, and perhaps some new ones."""
    rows, count = source.trail.rows, shape_of(result)[0]
    positions = _by_index(source.value, result) if keeps_index else None
    if positions is None:
        positions = _by_values(source.value, result) if source.trail.axis == 0 else None
    if rows is None or positions is None or (count and (positions < 0).all()):
        return trace.lose(site, count, source.trail.marks)
    kept = rows[positions]
    kept[positions < 0] = trace.origins.mint(int((positions < 0).sum()))
    return source.trail.on(kept)


def _by_index(source: Any, result: Any) -> Ids | None:
    if not family(source) == family(result) == "pandas" or not source.index.is_unique:
        return None
    # Grouping puts the group's keys in front of the index.
    index = result.index.droplevel(list(range(max(0, result.index.nlevels - source.index.nlevels))))
    positions: Ids = source.index.get_indexer(index)
    return positions if (positions >= 0).any() else None


def _by_values(source: Any, result: Any) -> Ids | None:
    """Only within one operation, and one known to copy rows. Equal rows are taken in turn."""
    keys = np.zeros(shape_of(source)[0], np.uint64), np.zeros(shape_of(result)[0], np.uint64)
    pairs = _shared_columns(source, result)[:_MOST_KEY_COLUMNS]
    if not pairs:
        return None
    for pair in pairs:
        for key, table, position in zip(keys, (source, result), pair, strict=True):
            key ^= _bits(column_at(table, position))
            key *= _MIXER
            key ^= key >> np.uint64(29)
        if len(set(keys[0][:_SAMPLE].tolist())) == len(keys[0][:_SAMPLE]):
            break
    return _positions(*keys)


def _shared_columns(source: Any, result: Any) -> list[tuple[int, int]]:
    if "sparse" in (family(source), family(result)):
        return []
    if is_frame(source) and is_frame(result):
        theirs = {label: position for position, label in enumerate(labels_of(result))}
        return [
            (position, theirs[label]) for position, label in enumerate(labels_of(source)) if label in theirs
        ]
    shape = shape_of(source)
    if shape[1:] != shape_of(result)[1:] or len(shape) > 2:
        return []
    return [(position, position) for position in range(len(labels_of(source)) or 1)]


def _bits(column: Any) -> NDArray[np.uint64]:
    if column.dtype.kind in "fiubmM":
        bits: NDArray[np.uint64] = np.nan_to_num(column.astype(float), nan=np.pi).view(np.uint64)
        return bits
    return np.array([hash(str(cell)) for cell in column], np.int64).view(np.uint64)


def _positions(have: NDArray[np.uint64], wanted: NDArray[np.uint64]) -> Ids:
    order, asked = np.argsort(have), np.argsort(wanted)
    have, wanted = have[order], wanted[asked]
    first, after = np.searchsorted(have, wanted), np.searchsorted(have, wanted, "right")
    turn = np.arange(len(wanted)) - np.searchsorted(wanted, wanted)
    found = after > first
    positions = np.full(len(wanted), -1, np.int64)
    positions[asked[found]] = order[first[found] + turn[found] % (after - first)[found]]
    return positions
