"""Arithmetic to about twice float64's precision, on pairs `high + low`.

Matrix products follow Ozaki, Ogita, Oishi and Rump: cut both sides into slices with so few bits that BLAS
adds up the leading products without any rounding, in whatever order it likes.
"""

from typing import Any, NamedTuple

import numpy as np

from plumbfit.rows import Floats
from plumbfit.rows.arrays import ROUNDOFF, power_of_two_below

Pair = tuple[Floats, Floats]


def two_sum(a: Floats, b: Floats) -> Pair:
    """`a + b`, and exactly what rounding it lost (Knuth)."""
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def two_product(a: Floats, b: Floats) -> Pair:
    """`a * b`, and exactly what rounding it lost (Dekker)."""
    product = a * b
    (a1, a2), (b1, b2) = _halves(a), _halves(b)
    return product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2


def add_pairs(a: Pair, b: Pair) -> Pair:
    high, low = two_sum(a[0], b[0])
    return high, low + (a[1] + b[1])


def _halves(values: Floats) -> Pair:
    spread = values * (2.0**27 + 1)
    high = spread - (spread - values)
    return high, values - high


def _slice(values: Floats, bits: int, size: float = 1.0) -> tuple[Floats, Floats, Floats]:
    """Three arrays that add up to `values`, which lie within `2 * size`. The first two hold `bits` bits."""
    grid = 1.5 * 2.0 ** (53 - bits) * size
    first = values + grid
    first -= grid
    rest = values - first
    second = rest + grid / 2.0**bits
    second -= grid / 2.0**bits
    rest -= second
    return first, second, rest


def _with_each(matrix: Any, *vectors: Floats) -> Floats:
    lines = np.array(vectors)
    return np.asarray(lines.dot(matrix.T) if isinstance(matrix, np.ndarray) else lines @ matrix.T)


class SlicedMatrix(NamedTuple):
    """A dense or CSR matrix with entries within (-2, 2), ready for precise products from either side."""

    first: Any
    second: Any
    rest: Any
    bits: int

    @classmethod
    def of(cls, high: Any, low: Any | None) -> "SlicedMatrix":
        # A sum of n products of two b-bit integers is exact while 2b + log2(n) <= 53.
        bits = (53 - max(high.shape).bit_length()) // 2
        if isinstance(high, np.ndarray):
            first, second, rest = _slice(high, bits)
        else:
            cells = high.indices, high.indptr
            first, second, rest = (type(high)((own, *cells), high.shape) for own in _slice(high.data, bits))
        if low is not None:
            rest += low
        return cls(first, second, rest, bits)

    def transposed(self) -> "SlicedMatrix":
        return SlicedMatrix(self.first.T, self.second.T, self.rest.T, self.bits)

    def times(self, high: Floats, low: Floats | float = 0.0) -> tuple[Pair, float]:
        """The product with the vector `high + low`, and a bound on the error of each entry."""
        largest = float(np.abs(high).max())
        first, second, rest = _slice(high, self.bits, power_of_two_below(largest))
        rest += low
        by_first = _with_each(self.first, first, second, rest)
        by_second = _with_each(self.second, first, second + rest)
        total, lost = two_sum(by_first[0], by_first[1] + by_second[0])
        lost += by_first[2] + by_second[1] + self.rest.dot(high)
        # Only the three trailing products are rounded. Each of their n terms is under 2 * 4^-bits * largest,
        # and a sum of n terms loses at most n roundings; the 8 covers the `low` parts and the last additions.
        terms = len(high)
        return two_sum(total, lost), 8 * terms * (terms + 8) * ROUNDOFF * 4.0**-self.bits * largest
