"""Upper triangular matrices, worked on in panels so that BLAS skips their zeros.

scipy has these routines, but is slow to import, and its BLAS would compete with numpy's for the cores.
"""

from collections.abc import Iterator

import numpy as np

from plumbfit.rows import Floats

_WHOLE, _PANEL = 64, 256


def panels(size: int) -> Iterator[tuple[slice, slice]]:
    """Runs of columns, each with the rows that are not all zeros there."""
    return ((slice(left, left + _PANEL), slice(left + _PANEL)) for left in range(0, size, _PANEL))


def inverse(upper: Floats) -> Floats:
    if len(upper) <= _WHOLE:
        return np.asarray(np.linalg.inv(upper))
    (top, end), result = _halves(upper), np.zeros(upper.shape)
    first, second, corner = result[top, top], result[end, end], result[top, end]
    first[:], second[:] = inverse(upper[top, top]), inverse(upper[end, end])
    between = np.hstack([upper[top, end][:, rows] @ second[rows, own] for own, rows in panels(len(second))])
    for own, _ in panels(len(first)):
        corner[own] = -first[own, own.start :] @ between[own.start :]
    return result


def solve(upper: Floats, right: Floats) -> Floats:
    """`inverse(upper) @ right`, by substitution."""
    if len(upper) <= _WHOLE:
        return np.asarray(np.linalg.solve(upper, right))
    top, end = _halves(upper)
    last = solve(upper[end, end], right[end])
    return np.concatenate([solve(upper[top, top], right[top] - upper[top, end] @ last), last])


def solve_transposed(upper: Floats, right: Floats) -> Floats:
    """`inverse(upper.T) @ right`."""
    if len(upper) <= _WHOLE:  # Read backwards, the transpose is upper triangular too, and needs no pivoting.
        return solve(upper.T[::-1, ::-1], right[::-1])[::-1]
    top, end = _halves(upper)
    first = solve_transposed(upper[top, top], right[top])
    return np.concatenate([first, solve_transposed(upper[end, end], right[end] - upper[top, end].T @ first)])


def _halves(upper: Floats) -> tuple[slice, slice]:
    return slice(len(upper) // 2), slice(len(upper) // 2, None)
