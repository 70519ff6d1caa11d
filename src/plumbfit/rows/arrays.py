"""Array types, and the facts about float64 that error bounds are built from."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Index = NDArray[np.intp]

ROUNDOFF = 2.0**-53
"""The largest relative error of one float64 operation."""

PAIRWISE_ROUNDINGS = 64
"""numpy sums a contiguous run in leaves of a few terms, and then by halving. So do the careful products."""

SMALLEST = 2.0**-1022
"""The smallest float64 that has all its digits."""

# Products of four numbers of this size, summed over any number of rows, stay inside float64.
_ORDINARY = 2.0**200
# `hypot` is safe at any magnitude, and for more entries than this, slow.
_FEW_ENTRIES = 1000


def power_of_two(magnitude: ArrayLike) -> Floats:
    """The largest power of two that is at most `magnitude`. Dividing by it loses no digit."""
    _, exponent = np.frexp(np.maximum(magnitude, SMALLEST))
    power: Floats = np.ldexp(0.5, exponent)
    return power


def power_of_two_below(magnitude: float) -> float:
    """`power_of_two` of one number, several times sooner."""
    return math.ldexp(0.5, math.frexp(max(magnitude, SMALLEST))[1])


def is_extreme(magnitude: Floats) -> bool:
    """Whether arithmetic on numbers of these sizes could overflow or underflow."""
    return bool(np.count_nonzero((magnitude > _ORDINARY) | ((magnitude < 1 / _ORDINARY) & (magnitude > 0))))


def norm(values: Floats) -> float:
    """The 2-norm of all the entries, at any magnitude."""
    flat = values.ravel(order="K")
    if 1 / _ORDINARY < (squares := np.vdot(flat, flat)) < _ORDINARY:
        return math.sqrt(squares)
    largest = float(np.abs(flat).max()) if np.count_nonzero(flat) else 0.0
    if not 0 < largest < np.inf:
        return largest
    flat = flat / largest
    return largest * math.sqrt(flat.dot(flat))


def row_norms(matrix: Floats) -> Floats:
    """`norm` of each row."""
    if matrix.size <= _FEW_ENTRIES:
        return np.asarray(np.hypot.reduce(matrix, axis=1, initial=0.0))
    with np.errstate(over="ignore", under="ignore"):
        squares = np.einsum("ij,ij->i", matrix, matrix)
    lengths, extreme = np.sqrt(squares), ~((squares > 1 / _ORDINARY) & (squares < _ORDINARY))
    lengths[extreme] = np.hypot.reduce(matrix[extreme], axis=1, initial=0.0)
    return np.asarray(lengths)
