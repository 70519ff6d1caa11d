"""A piece's totals for one point of one equation, in a loop that reads each row just once."""

import math

import numba
import numpy as np

from plumbfit.rows import Flags, Floats
from plumbfit.solvers.logistic.loss import FURTHEST
from plumbfit.summary.compiled import compiled, inlined

# The processor fetches ahead in each of several runs of memory at once, which one run alone cannot fill.
_RUNS = 4


@compiled
def totals(x: Floats, marks: Flags, shares: Floats, slopes: Floats, level: float) -> Floats:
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


@inlined
def _pull(score: float, marked: bool, share: float, sums: Floats) -> float:
    sign = 1.0 - 2.0 * marked
    against = sign * score
    lesser = math.exp(-min(abs(against), FURTHEST))
    pull = sign * share * (1.0 if against > 0 else lesser) / (1.0 + lesser)
    sums[-2] += pull
    sums[-1] += share * (max(against, 0.0) + math.log(1.0 + lesser))
    return pull


# Leave to reorder the sums is what lets the processor add several terms at once.
@numba.njit(fastmath={"reassoc", "contract"})  # type: ignore[untyped-decorator]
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
