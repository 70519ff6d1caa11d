"""Values far from their column's median, and how much of its range they leave to the others."""

from functools import partial
from typing import NamedTuple

import numpy as np

from plumbfit.rows import Floats, Index, Rows, RowSet
from plumbfit.scaling import Scaling

# In interquartile ranges from the median. A normal column has one such value in 15 million.
_FAR = 4


class _Tally(NamedTuple):
    """For each of some features: how many values are outliers, and the range of the others."""

    outliers: Index
    low: Floats
    high: Floats

    def merge(self, other: "_Tally") -> "_Tally":
        return _Tally(
            self.outliers + other.outliers, np.minimum(self.low, other.low), np.maximum(self.high, other.high)
        )


def count_outliers(rows: RowSet, robust: Scaling) -> tuple[Index, Floats]:
    """Each feature's count of outliers, and the share of its range that they leave. NaN is skipped."""
    with np.errstate(over="ignore"):
        floor, ceiling = robust.centre - _FAR * robust.scale, robust.centre + _FAR * robust.scale
    counts, room = np.zeros(rows.width, dtype=np.intp), np.ones(rows.width)
    suspects = np.flatnonzero(((robust.low < floor) | (robust.high > ceiling)) & ~robust.constant)
    if len(suspects):
        tally = rows.reduce(partial(_tally, suspects, floor, ceiling), _Tally.merge)
        counts[suspects] = tally.outliers
        room[suspects] = (tally.high / 2 - tally.low / 2) / (robust.high / 2 - robust.low / 2)[suspects]
    return counts, room


def _tally(features: Index, floor: Floats, ceiling: Floats, rows: Rows) -> _Tally:
    x, figures = rows.read().x, []
    for j in features.tolist():
        near = x[:, j][~((x[:, j] < floor[j]) | (x[:, j] > ceiling[j]))]
        span = np.fmin.reduce(near, initial=np.inf), np.fmax.reduce(near, initial=-np.inf)
        figures.append((len(x) - len(near), *span))
    return _Tally(*map(np.array, zip(*figures, strict=True)))
