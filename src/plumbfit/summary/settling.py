"""Finding the origin and the units in which one sweep gives accurate moments."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from plumbfit.rows import Floats
from plumbfit.rows.arrays import is_extreme
from plumbfit.summary.moments import Moments

Kind = TypeVar("Kind", bound=Moments)

# Moments about the origin are `1 + offset^2 / variance` times the centred ones, and so is their rounding.
_MOST_GROWTH = 4
# One sweep finds extreme units and two bring the origin to the float nearest the mean; the rest are spare.
_MOST_SWEEPS = 6


def settled(sweep: Callable[[Floats, Floats | None], Kind], origin: Floats) -> Kind:
    """`sweep(origin, divisor)`, and again in the rare case that the units were extreme or the origin poor."""
    divisor = None
    with np.errstate(all="ignore"):
        for _ in range(_MOST_SWEEPS):
            summary = sweep(origin, divisor)
            if divisor is None and is_extreme(np.maximum(-summary.low, summary.high)):
                divisor = summary.unit
            elif np.count_nonzero(poor := summary.offset**2 > (_MOST_GROWTH - 1) * summary.variance):
                # The others stay, since a sparse column is sparse only about 0.
                origin = np.where(poor, summary.mean, origin)
            else:
                break
    return summary


def roundings_in(terms: int) -> int:
    """At worst a sum costs a rounding a term. It reaches a covariance directly and through both means."""
    return 3 * _MOST_GROWTH * (terms + 24)
