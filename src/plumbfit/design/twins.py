"""Identical rows on both sides of a split."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from plumbfit.design.encoding import Source
from plumbfit.rows import Flags, Floats, Index
from plumbfit.tables import NumberColumn
from plumbfit.validation.assignment import scramble

Cells = tuple[Floats, Sequence[Source], Index]
"""The target, the feature columns and the rows of interest, of one table."""


def twinned(tables: Sequence[Cells]) -> tuple[Index, Index]:
    """Among the tables' rows, end to end, those that have a twin; and a number that twins share.

    Rows are compared by a 64-bit hash, a column at a time. Most have no twin after the first few.
    """
    ends = np.cumsum([len(index) for _, _, index in tables])
    alive = np.arange(ends[-1])
    keys = np.zeros(len(alive), dtype=np.uint64)
    for count, cells in enumerate(zip(*(_columns(y, sources) for y, sources, _ in tables), strict=True), 1):
        pieces = np.split(alive, alive.searchsorted(ends[:-1]))
        rows = [
            index[piece - end + len(index)]
            for (_, _, index), piece, end in zip(tables, pieces, ends, strict=True)
        ]
        keys = scramble(
            keys ^ np.concatenate([_bits(*pair) for pair in zip(cells, rows, strict=True)]), count
        )
        if count.bit_count() == 1:
            repeated = _repeated(keys)
            alive, keys = alive[repeated], keys[repeated]
        if not len(alive):
            break
    repeated = _repeated(keys)
    return alive[repeated], np.unique(keys[repeated], return_inverse=True)[1]


def in_several(twins: Index, sides: Index) -> Flags:
    """Which rows have a twin on another side."""
    lowest, highest = np.full(len(twins), np.iinfo(np.intp).max), np.full(len(twins), -1)
    np.minimum.at(lowest, twins, sides)
    np.maximum.at(highest, twins, sides)
    return np.asarray(lowest[twins] != highest[twins])


def _columns(y: Floats, sources: Iterable[Source]) -> Iterator[Floats | Source]:
    yield y
    yield from sources


def _bits(column: Floats | Source, rows: Index) -> NDArray[np.uint64]:
    if isinstance(column, np.ndarray | NumberColumn):
        values = (column if isinstance(column, np.ndarray) else column.values)[rows] + 0.0
        values[np.isnan(values)] = np.nan  # There are many NaNs, and two zeros.
        return values.view(np.uint64)
    # Two tables number their levels differently, so the text itself is hashed.
    return np.array([*map(hash, column.levels), 0], dtype=np.int64)[column.codes[rows]].view(np.uint64)


def _repeated(keys: NDArray[np.uint64]) -> Flags:
    ordered = np.sort(keys)
    repeats = ordered[1:][ordered[1:] == ordered[:-1]]
    if not len(repeats):
        return np.zeros(len(keys), dtype=bool)
    repeats = repeats[np.append(True, repeats[1:] != repeats[:-1])]
    return np.asarray(repeats[np.minimum(repeats.searchsorted(keys), len(repeats) - 1)] == keys)
