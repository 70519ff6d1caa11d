"""Weighted, centred summaries of columns, and the one rule that merges them.

The three kinds differ only in how much they keep of the second moments: the variances, the covariance
matrix, or a triangular square root of it that does not square the condition number.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from plumbfit.rows import Flags, Floats
from plumbfit.rows.arrays import ROUNDOFF, power_of_two

# One value reached by different short calculations, such as 1000.1 + 0.2 and 1000.3, differs by this much.
_ROUNDING_NOISE = 8 * ROUNDOFF
_ROUNDINGS_IN_MERGE = 16
# A large matrix is merged in strips, whose steps stay in the cache.
_CELLS_IN_STRIP = 2**15


def is_rounding_noise(low: Floats, high: Floats) -> Flags:
    """Whether the gap between two values is within a few ulps of their own size."""
    return high / 2 - low / 2 <= _ROUNDING_NOISE / 2 * np.maximum(-low, high)


def unit_of(low: Floats, high: Floats) -> Floats:
    """A power of two that brings each column within (-2, 2), where no square overflows or underflows."""
    return power_of_two(np.maximum(-low, high))


@dataclass(frozen=True, eq=False)
class Moments:
    """Each column's range, mean and variance.

    The mean is kept as `origin + offset * unit`, with `origin` near the data. Rounding it to one float would
    cost a merge as many digits as the mean has over the spread: eight, for Unix timestamps.
    """

    count: int
    weight: float | Floats
    """The total weight, or one for each column where missing values are skipped."""
    low: Floats
    high: Floats
    unit: Floats
    """`unit_of(low, high)`, in which `offset` and `second` are measured."""
    origin: Floats
    offset: Floats
    second: Floats
    roundings: int
    """A covariance is within `roundings * ROUNDOFF` of the truth, relative to its two spreads."""

    @property
    def mean(self) -> Floats:
        return self.mean_from(0.0) * self.unit

    def mean_from(self, point: Floats | float) -> Floats:
        """`(mean - point) / unit`, with no digit lost when `point` is near the mean."""
        return (self.origin / self.unit - point / self.unit) + self.offset

    @cached_property
    def variance(self) -> Floats:
        """The population variance, in squared `unit`s."""
        return np.maximum(self._diagonal(self.second), 0.0)

    @property
    def std(self) -> Floats:
        return np.sqrt(self.variance) * self.unit

    @cached_property
    def constant(self) -> Flags:
        return np.asarray(is_rounding_noise(self.low, self.high) | (self.variance == 0))

    def merge(self, other: Self) -> Self:
        """The summary of both sets of rows (Chan, Golub and LeVeque's update)."""
        weight = self.weight + other.weight
        whole = weight + (weight == 0)
        mine, theirs = self.weight / whole, other.weight / whole
        low, high = np.minimum(self.low, other.low), np.maximum(self.high, other.high)
        unit = np.maximum(self.unit, other.unit)
        # Measuring from the heavier side's origin keeps the offset no larger than the spread.
        origin = np.where(mine >= theirs, self.origin, other.origin)
        my_ratio, their_ratio = self.unit / unit, other.unit / unit
        my_mean = (self.origin / unit - origin / unit) + self.offset * my_ratio
        their_mean = (other.origin / unit - origin / unit) + other.offset * their_ratio
        gap = (their_mean - my_mean) * np.sqrt(mine * theirs)
        second = self._pooled(other, my_ratio * np.sqrt(mine), their_ratio * np.sqrt(theirs), gap)
        offset = mine * my_mean + theirs * their_mean
        roundings = max(self.roundings, other.roundings) + _ROUNDINGS_IN_MERGE
        return type(self)(
            self.count + other.count, weight, low, high, unit, origin, offset, second, roundings
        )

    @staticmethod
    def _diagonal(second: Floats) -> Floats:
        return second

    @staticmethod
    def _scaled(second: Floats, factor: Floats) -> Floats:
        """The second moments after each column is multiplied by its `factor`."""
        return second * factor * factor

    def _pooled(self, other: Self, mine: Floats, theirs: Floats, gap: Floats) -> Floats:
        """The two second moments, each `_scaled` by its factors, and those of a row `gap`, added up."""
        return self._scaled(self.second, mine) + self._scaled(other.second, theirs) + gap * gap


class CrossProducts(Moments):
    """`second` is the covariance matrix."""

    @staticmethod
    def _diagonal(second: Floats) -> Floats:
        return second.diagonal()

    @staticmethod
    def _scaled(second: Floats, factor: Floats) -> Floats:
        scaled = second * factor
        scaled *= factor[:, None]
        return scaled

    def _pooled(self, other: Self, mine: Floats, theirs: Floats, gap: Floats) -> Floats:
        pooled, height = np.empty(self.second.shape), -(-_CELLS_IN_STRIP // len(gap))
        for top in range(0, len(gap), height):
            at = slice(top, top + height)
            pooled[at] = (
                self.second[at] * mine * mine[at, None] + other.second[at] * theirs * theirs[at, None]
            )
            pooled[at] += gap[at, None] * gap
        return pooled


class Factor(Moments):
    """`second` is an upper triangular `R`, and `R'R` is the covariance matrix."""

    @staticmethod
    def _diagonal(second: Floats) -> Floats:
        squares: Floats = np.einsum("ij,ij->j", second, second)
        return squares

    @staticmethod
    def _scaled(second: Floats, factor: Floats) -> Floats:
        return second * factor

    def _pooled(self, other: Self, mine: Floats, theirs: Floats, gap: Floats) -> Floats:
        return triangle(np.vstack([self.second * mine, other.second * theirs, gap]))


def triangle(matrix: Floats) -> Floats:
    """The `R` of a QR factorisation."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))
