"""The range and moments of each column on its own, for a dense or sparse matrix that may hold NaN.

A column with no values has weight 0, and the range from inf to -inf that any merge replaces. A column that
holds inf shows it in its range. `x` may hold integers, float32 or float64; sums are always float64.
"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from plumbfit.rows import Floats
from plumbfit.rows.arrays import SMALLEST, power_of_two
from plumbfit.summary.compiled import Array
from plumbfit.summary.compressed import canonical
from plumbfit.summary.moments import Moments, unit_of
from plumbfit.summary.settling import roundings_in, settled
from plumbfit.summary.totals import Totals, dense_totals, sparse_totals

_ROWS_FOR_ORIGIN = 15


def column_ranges(x: Array) -> tuple[Floats, Floats]:
    """The least and the greatest value of each column of a numpy array."""
    totals = dense_totals(x, None, None)
    return totals.low, totals.high


def column_moments(x: Any, weights: Floats | None = None) -> Moments:
    """Summarise a numpy array, or a CSR or CSC matrix, with positive `weights`."""
    if weights is None:
        return _moments(x, None)
    heaviest = power_of_two(weights.max())
    moments = _moments(x, np.maximum(weights / heaviest, SMALLEST))
    return replace(moments, weight=moments.weight * heaviest)


def _moments(x: Any, weights: Floats | None) -> Moments:
    if isinstance(x, np.ndarray):
        totals, start = partial(dense_totals, x, weights), _typical_values(x)
    else:
        totals, start = partial(sparse_totals, canonical(x), weights), np.zeros(x.shape[1])

    def sweep(origin: Floats, divisor: Floats | None) -> Moments:
        factor = np.ones(len(origin)) if divisor is None else 1 / divisor
        return _centred(totals(np.array([origin * factor, factor])), origin, factor, x.shape[0])

    return settled(sweep, start)


def _typical_values(x: Array) -> Floats:
    """The median of a few rows, or 0 where they are all NaN."""
    few = np.sort(x[:: len(x) // _ROWS_FOR_ORIGIN + 1], axis=0)
    median = few[len(few) // 2]
    if np.isnan(few[-1]).any():
        present = np.count_nonzero(few == few, axis=0)
        median = np.where(present > 0, few[present // 2, np.arange(len(median))], 0.0)
    return np.array(median, dtype=np.float64)


def _centred(totals: Totals, origin: Floats, factor: Floats, count: int) -> Moments:
    low, high, weight, first, second = totals
    unit = unit_of(low, high)
    divisor, per_unit = np.maximum(weight, SMALLEST), unit * factor
    offset = first / divisor / per_unit
    variance = np.maximum(second / divisor / per_unit / per_unit - offset * offset, 0.0)
    return Moments(count, weight, low, high, unit, origin, offset, variance, roundings_in(count))
