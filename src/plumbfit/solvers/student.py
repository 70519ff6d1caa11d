"""Student's t distribution. scipy has it, but importing scipy takes as long as the rest of a small fit."""

import math
from statistics import NormalDist

# Past this, t differs from the normal distribution by less than the log-gamma terms lose to rounding.
_AS_GOOD_AS_NORMAL = 1e9
_SETTLED = 1e-14
_MOST_STEPS = 10_000


def two_sided_p(t: float, freedom: float) -> float:
    """The chance of a value at least this far from 0."""
    square = t * t
    if freedom > _AS_GOOD_AS_NORMAL or not 0 < square < math.inf:
        return math.erfc(abs(t) / math.sqrt(2))
    # This is the incomplete beta function I_x(a, 1/2) at x = freedom / (freedom + t^2).
    a, x, rest = freedom / 2, freedom / (freedom + square), square / (freedom + square)
    front = math.exp(_log_constant(freedom) - a * math.log1p(square / freedom)) * math.sqrt(rest)
    if x < (a + 1) / (a + 2.5):
        return front / a * _continued_fraction(a, 0.5, x)
    return 1 - 2 * front * _continued_fraction(0.5, a, rest)


def critical_value(confidence: float, freedom: float) -> float:
    """The `t` that leaves this share of the distribution between `-t` and `t`."""
    t = -NormalDist().inv_cdf((1 - confidence) / 2)
    # The tail is convex and t's is heavier than the normal's, so Newton's steps only ever climb to the root.
    for _ in range(_MOST_STEPS if freedom <= _AS_GOOD_AS_NORMAL else 0):
        density = math.exp(_log_constant(freedom) - (freedom + 1) / 2 * math.log1p(t * t / freedom))
        step = (two_sided_p(t, freedom) - (1 - confidence)) * math.sqrt(freedom) / (2 * density)
        t += step
        if step <= _SETTLED * t:
            break
    return t


def _log_constant(freedom: float) -> float:
    """`-log(beta(freedom / 2, 1 / 2))`."""
    return math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2) - math.log(math.pi) / 2


def _continued_fraction(a: float, b: float, x: float) -> float:
    """`1 / (1 + d1 / (1 + d2 / ...))` of the incomplete beta function (DLMF 8.17.22), by Lentz's method."""
    value, above, below = 1.0, 1.0, 0.0
    for step in range(1, _MOST_STEPS):
        m = step // 2
        top = -(a + m) * (a + b + m) if step % 2 else m * (b - m)
        term = top * x / ((a + step - 1) * (a + step))
        above, below = 1 + term / above, 1 / (1 + term * below)
        value *= above * below
        if step % 2 and abs(above * below - 1) < _SETTLED:
            break
    return 1 / value
