"""`_add_scores` of `residuals.py` for a run of a large array's rows, fetching each value just once."""

from functools import partial

import numpy as np

from plumbfit.rows import Floats, Rows
from plumbfit.summary.compiled import Array, four_from, inlined, read_only, reordered

# A block stays in the cache between its two products, and no sum has more terms than numpy's would.
_ROWS_IN_BLOCK = 504


def add_scores(rows: Rows, origin: Floats, slopes: Floats, residuals: Floats, weights: Floats) -> Floats:
    x, products = np.asarray(rows.x), np.zeros((2, rows.width))
    loop, lines = (_by_rows, x) if x.flags.c_contiguous else (_by_columns, x.T)
    loop(read_only(lines), int(rows.selection[0]), origin, slopes, residuals, weights, *products)
    return np.asarray(products[0])


@reordered
def _by_rows(
    x: Array,
    first: int,
    origin: Floats,
    slopes: Floats,
    residuals: Floats,
    weights: Floats,
    products: Floats,
    latest: Floats,
) -> None:
    """A row from each quarter at once, since memory serves several runs faster than one."""
    last, quarter = len(residuals) - 1, -(-len(residuals) // 4)
    for i in range(quarter):
        at = four_from(i, last, quarter)
        a, b, c, d = four_from(first + i, first + last, quarter)
        p, q, r, s = residuals[at[0]], residuals[at[1]], residuals[at[2]], residuals[at[3]]
        for j in range(len(slopes)):
            p, q = p + _less(x[a, j], origin[j]) * slopes[j], q + _less(x[b, j], origin[j]) * slopes[j]
            r, s = r + _less(x[c, j], origin[j]) * slopes[j], s + _less(x[d, j], origin[j]) * slopes[j]
        p, q = _pull(p, i, residuals, weights), _pull(q, i + quarter, residuals, weights)
        r, s = _pull(r, i + 2 * quarter, residuals, weights), _pull(s, i + 3 * quarter, residuals, weights)
        for j in range(len(slopes)):
            pair = p * _less(x[a, j], origin[j]) + q * _less(x[b, j], origin[j])
            latest[j] += pair + r * _less(x[c, j], origin[j]) + s * _less(x[d, j], origin[j])
        if 4 * (i + 1) % _ROWS_IN_BLOCK == 0 or i + 1 == quarter:
            for j in range(len(slopes)):
                products[j], latest[j] = products[j] + latest[j], 0.0


@reordered
def _by_columns(
    x: Array,
    first: int,
    origin: Floats,
    slopes: Floats,
    residuals: Floats,
    weights: Floats,
    products: Floats,
    latest: Floats,
) -> None:
    pulls = np.empty(_ROWS_IN_BLOCK)
    for top in range(0, len(residuals), _ROWS_IN_BLOCK):
        own, start = residuals[top : top + _ROWS_IN_BLOCK], first + top
        for j in range(0, len(slopes), 4):
            a, b, c, d = four_from(j, len(slopes) - 1, 1)
            p, q, r, s = slopes[a], slopes[b] * (b > a), slopes[c] * (c > b), slopes[d] * (d > c)
            e, f, g, h = origin[a], origin[b], origin[c], origin[d]
            for i in range(len(own)):
                row = np.uintp(start + i)
                pair = p * _less(x[a, row], e) + q * _less(x[b, row], f)
                own[i] += pair + r * _less(x[c, row], g) + s * _less(x[d, row], h)
        for i in range(len(own)):
            pulls[i] = own[i] * weights[np.uintp(top + i)] if len(weights) else own[i]
        for j in range(len(slopes)):
            total = 0.0
            for i in range(len(own)):
                total += pulls[i] * _less(x[j, np.uintp(start + i)], origin[j])
            products[j] += total


@inlined
def _pull(residual: float, row: int, residuals: Floats, weights: Floats) -> float:
    """Keep a row's residual, and weigh it. The last quarter may run past the end."""
    if row >= len(residuals):
        return 0.0
    residuals[np.uintp(row)] = residual
    return float(residual * weights[np.uintp(row)]) if len(weights) else residual


@partial(inlined, fastmath=False)
def _less(value: float, origin: float) -> float:
    """Apart from the loops, whose leave to reorder must not reach this subtraction."""
    return value - origin
