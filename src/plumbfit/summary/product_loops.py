"""The compiled sweep of a large array: gather a block of rows into the cache, centre it, multiply it out.

A block has a line for each column of the table, so every inner loop is long, however narrow the table.
"""

from functools import partial
from typing import Any

import numpy as np

from plumbfit.rows import Floats, Index, Rows
from plumbfit.summary.compiled import ANY_ORDER, Array, compiled, four_from, inlined, prefetch, read_only

Four = tuple[float, float, float, float]

_CACHE_LINE = 64
_BYTES_AHEAD = 4096
# Four lines stay in the nearest cache. Lines a power of two long would compete for the same places in it.
_ROWS_IN_BLOCK = 504
_ALL_BUT_SIGN = 2**63 - 1


def products_of(rows: Rows, roots: Floats | None, origin: Floats, extremes: Floats, *, pairs: bool) -> Floats:
    """The sums of products of the columns `[(x, y) - origin, 1] * roots`. Widens `extremes` to fit.

    Without `pairs`, only the diagonal and the last row and column are right.
    """
    x, side = np.asarray(rows.x), rows.width + 2
    by_rows, by_columns = (read_only(x), None) if x.flags.c_contiguous else (None, read_only(x.T))
    memory, upper = np.empty(side * _ROWS_IN_BLOCK + _CACHE_LINE // 8), np.zeros((side + 3, side + 3))
    aligned = memory[-memory.ctypes.data % _CACHE_LINE // 8 :]
    y, roots = read_only(rows.pick(rows.y)), np.ones(0) if roots is None else roots
    _sweep(by_rows, by_columns, rows.index, y, roots, origin, extremes.view(np.int64), aligned, pairs, upper)
    return np.where(np.tri(side, dtype=bool), upper[:side, :side].T, upper[:side, :side])


@compiled
def _sweep(
    by_rows: Array | None,
    by_columns: Array | None,
    index: Index,
    y: Floats,
    roots: Floats,
    origin: Floats,
    extremes: Array,
    memory: Floats,
    pairs: bool,
    upper: Floats,
) -> None:
    side = len(origin) + 1
    for start in range(0, len(index), _ROWS_IN_BLOCK):
        count = min(_ROWS_IN_BLOCK, len(index) - start)
        block = memory[: side * count].reshape(side, count)
        if by_rows is not None:
            _gather_rows(by_rows, index[start:], block)
        if by_columns is not None:
            _gather_columns(by_columns, index[start:], block)
        for i in range(count):
            row = np.uintp(start + i)
            block[side - 2, i], block[side - 1, i] = y[row], roots[row] if len(roots) else 1.0
        _centre(block, origin, extremes)
        _add_products(block, pairs, upper)


@inlined
def _gather_rows(x: Array, index: Index, block: Floats) -> None:
    last, stride = block.shape[1] - 1, x.strides[0]
    ahead = _BYTES_AHEAD // stride + 4
    for top in range(0, last + 1, 4):
        # The processor cannot guess which of a fold's scattered rows come next. Telling it halves the wait.
        for later in range(top + ahead, min(top + ahead + 4, len(index))):
            address = np.intp(x.ctypes.data) + index[np.uintp(later)] * stride
            for offset in range(0, stride + _CACHE_LINE - 1, _CACHE_LINE):
                prefetch(address + offset)
        i, j, k, m = four_from(top, last, 1)
        a, b, c, d = np.uintp(index[i]), np.uintp(index[j]), np.uintp(index[k]), np.uintp(index[m])
        for line in range(x.shape[1]):
            block[line, i], block[line, j] = x[a, line], x[b, line]
            block[line, k], block[line, m] = x[c, line], x[d, line]


@inlined
def _gather_columns(columns: Array, index: Index, block: Floats) -> None:
    for top in range(0, len(columns), 4):
        a, b, c, d = four_from(top, len(columns) - 1, 1)
        for i in range(block.shape[1]):
            row = np.uintp(index[i])
            block[a, i], block[b, i] = columns[a, row], columns[b, row]
            block[c, i], block[d, i] = columns[c, row], columns[d, row]


@inlined
def _centre(block: Floats, origin: Floats, extremes: Array) -> None:
    """Centre each line but the last, and multiply it by the last."""
    last = len(origin)
    for line in range(last):
        # Unlike floats, integers can be compared in any order, and so several at once. NaN lies beyond inf.
        least, most = _ordered(extremes[0, line]), _ordered(extremes[1, line])
        shift = origin[line]
        for i in range(block.shape[1]):
            value = np.float64(block[line, i])
            key = _ordered(value.view(np.int64))
            least, most = min(least, key), max(most, key)
            block[line, i] = (value - shift) * block[last, i]
        extremes[0, line], extremes[1, line] = _ordered(least), _ordered(most)


@partial(inlined, fastmath=ANY_ORDER)
def _add_products(block: Floats, pairs: bool, upper: Floats) -> None:
    """A tile of 4 by 4 sums stays in registers. BLAS would first copy the block twice, which for a hundred
    lines takes over half as long as the arithmetic."""
    last = len(block) - 1
    for top in range(0, last + 1, 4):
        a, b, c, d = four_from(top, last, 1)
        for left in range(top, last + 1, 4):
            if not pairs and top < left <= last - 4:
                continue
            e, f, g, h = four_from(left, last, 1)
            first = second = third = fourth = (0.0, 0.0, 0.0, 0.0)
            for i in range(block.shape[1]):
                across = block[e, i], block[f, i], block[g, i], block[h, i]
                first, second = _plus(first, block[a, i], across), _plus(second, block[b, i], across)
                third, fourth = _plus(third, block[c, i], across), _plus(fourth, block[d, i], across)
            for along in range(4):
                upper[top, left + along] += first[along]
                upper[top + 1, left + along] += second[along]
                upper[top + 2, left + along] += third[along]
                upper[top + 3, left + along] += fourth[along]


@inlined
def _plus(sums: Four, factor: float, terms: Four) -> Four:
    (a, b, c, d), (e, f, g, h) = sums, terms
    return a + factor * e, b + factor * f, c + factor * g, d + factor * h


@inlined
def _ordered(bits: Any) -> Any:
    """From a float's bits to an integer that sorts as the float does, and back again."""
    return bits ^ ((bits >> 63) & _ALL_BUT_SIGN)
