"""A piece's totals for one point of one equation, in loops that fetch each cell from memory just once."""

import math
from functools import partial

import numpy as np

from plumbfit.rows import Flags, Floats
from plumbfit.solvers.logistic.loss import FURTHEST
from plumbfit.summary.compiled import ANY_ORDER, compiled, four_from, inlined

# The processor fetches ahead in each of several runs of memory at once, which one run alone cannot fill.
_RUNS = 4


@compiled
def by_rows(x: Floats, marks: Flags, shares: Floats, slopes: Floats, level: float) -> Floats:
    """The gradient in the slopes, that in the level, and the cost."""
    count, width = x.shape
    sums, length = np.zeros(width + 2), count // _RUNS
    for i in range(length):
        j, k, m = i + length, i + 2 * length, i + 3 * length
        a, b, c, d = _four_dots(x[i], x[j], x[k], x[m], slopes)
        a = _pull(a + level, marks[i], shares[i], sums)
        b = _pull(b + level, marks[j], shares[j], sums)
        c = _pull(c + level, marks[k], shares[k], sums)
        d = _pull(d + level, marks[m], shares[m], sums)
        for column in range(width):
            sums[column] += (a * x[i, column] + b * x[j, column]) + (c * x[k, column] + d * x[m, column])
    for i in range(_RUNS * length, count):
        a = _pull(_four_dots(x[i], x[i], x[i], x[i], slopes)[0] + level, marks[i], shares[i], sums)
        for column in range(width):
            sums[column] += a * x[i, column]
    return sums


@compiled
def by_columns(
    cells: Floats, pitch: int, marks: Flags, shares: Floats, slopes: Floats, level: float
) -> Floats:
    """The same, for columns that start `pitch` cells apart. Their second reading is from the cache."""
    count, width = len(marks), len(slopes)
    sums, pulls = np.zeros(width + 2), np.full(count, level)
    for j in range(0, width, _RUNS):
        w, x, y, z = _four_columns(cells, pitch, count, j, width)
        a, b = slopes[j], slopes[j + 1] if j + 1 < width else 0.0
        c, d = slopes[j + 2] if j + 2 < width else 0.0, slopes[j + 3] if j + 3 < width else 0.0
        for i in range(count):
            pulls[i] += (a * w[i] + b * x[i]) + (c * y[i] + d * z[i])
    for i in range(count):
        pulls[i] = _pull(pulls[i], marks[i], shares[i], sums)
    for j in range(0, width, _RUNS):
        w, x, y, z = _four_columns(cells, pitch, count, j, width)
        dots = _four_dots(w, x, y, z, pulls)
        for run in range(min(_RUNS, width - j)):
            sums[j + run] = dots[run]
    return sums


@inlined
def _four_columns(cells: Floats, pitch: int, count: int, first: int, width: int) -> tuple[Floats, ...]:
    """The last column stands in for any beyond it."""
    a, b, c, d = four_from(first * pitch, (width - 1) * pitch, pitch)
    return cells[a:][:count], cells[b:][:count], cells[c:][:count], cells[d:][:count]


@inlined
def _pull(score: float, marked: bool, share: float, sums: Floats) -> float:
    sign = 1.0 - 2.0 * marked
    against = sign * score
    lesser = math.exp(-min(abs(against), FURTHEST))
    pull = sign * share * (1.0 if against > 0 else lesser) / (1.0 + lesser)
    sums[-2] += pull
    sums[-1] += share * (max(against, 0.0) + math.log(1.0 + lesser))
    return pull


@partial(inlined, fastmath=ANY_ORDER)
def _four_dots(
    w: Floats, x: Floats, y: Floats, z: Floats, slopes: Floats
) -> tuple[float, float, float, float]:
    a = b = c = d = 0.0
    for j in range(len(slopes)):
        a += w[j] * slopes[j]
        b += x[j] * slopes[j]
        c += y[j] * slopes[j]
        d += z[j] * slopes[j]
    return a, b, c, d
