"""The map that every scaler applies to each column, and its inverse."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from plumbfit.rows import Floats
from plumbfit.scaling.scaling import Scaling

_HALF_OF_LARGEST = np.finfo(np.float64).max / 2

PerColumn = Floats | float


class Affine(NamedTuple):
    """`(x - centre) / scale * width + start`.

    Subtracting first loses no digit to an offset, and dividing sends `centre + scale` to exactly 1.
    """

    centre: PerColumn = 0.0
    scale: PerColumn = 1.0
    width: PerColumn = 1.0
    start: PerColumn = 0.0

    @classmethod
    def of(cls, centre: Floats | None, scale: Floats | None) -> Affine:
        """Centre and scale, leaving out the step that is `None`."""
        return cls(0.0 if centre is None else centre, 1.0 if scale is None else scale)

    def inverse(self) -> Affine:
        return Affine(self.start, self.width, self.scale, self.centre)


class Safeguards(NamedTuple):
    """The cases that the bare formula gets wrong. The defaults change nothing."""

    noise_low: PerColumn = np.nan
    noise_high: PerColumn = np.nan
    """The values between these two differ by rounding alone, and all count as the centre."""
    shrink: PerColumn = 1.0
    """1/2 for a column so large that `x - centre` could overflow. It is worked at half its size."""

    @classmethod
    def of(cls, scaling: Scaling) -> Safeguards:
        low, high = scaling.low, scaling.high
        shrink = np.where(np.maximum(-low, high) > _HALF_OF_LARGEST, 0.5, 1.0)
        return cls(np.where(scaling.constant, low, np.nan), high, shrink)

    def without_noise(self) -> Safeguards:
        return Safeguards(shrink=self.shrink)
