"""A linear function of the features, in the user's units."""

from dataclasses import dataclass

import numpy as np

from plumbfit.rows import Floats, Rows, spread_over_cores
from plumbfit.summary.compressed import framed

# Enough to repay a call for each column.
_ROWS_AT_ONCE = 8184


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
        if rows.is_sparse:
            slopes = np.ascontiguousarray(self.slopes)  # Or scipy would copy them for each part.
            parts = spread_over_cores(
                lambda part: framed(part.gathered(), self.origin) @ slopes, rows.parts()
            )
        elif times := getattr(
            rows.x, "times", None
        ):  # A table's features have a quicker product of their own.
            parts = spread_over_cores(
                lambda part: times(part.key, self.origin, self.slopes), rows.parts(_ROWS_AT_ONCE)
            )
        else:
            return rows.map(lambda block: self(block.x))
        return np.asarray(np.concatenate(list(parts)) + self.level)

    @property
    def intercept(self) -> Floats:
        return np.asarray(self.level - self.origin.dot(self.slopes))
