"""A linear function of the features, in the user's units."""

from dataclasses import dataclass

import numpy as np

from plumbfit.rows import Floats, Rows, spread_over_cores
from plumbfit.summary.compressed import framed


@dataclass(frozen=True, eq=False)
class Predictor:
    """`level + (x - origin) @ slopes`. A matrix of slopes holds one function in each column.

    `origin` is 0 except for columns like timestamps, which sit so far from 0 that adding up
    `intercept + x @ slopes` would cancel most of the digits.
    """

    origin: Floats
    slopes: Floats
    level: Floats | float

    def __call__(self, x: Floats) -> Floats:
        values: Floats = (x - self.origin if self.origin.any() else x).dot(self.slopes) + self.level
        return values

    def predict(self, rows: Rows) -> Floats:
        if not rows.is_sparse:
            return rows.map(lambda block: self(block.x))
        slopes = np.ascontiguousarray(self.slopes)  # Or scipy would copy them for each part.
        parts = spread_over_cores(lambda part: framed(part.gathered(), self.origin) @ slopes, rows.parts())
        return np.asarray(np.concatenate(list(parts)) + self.level)

    @property
    def intercept(self) -> Floats:
        return np.asarray(self.level - self.origin.dot(self.slopes))
