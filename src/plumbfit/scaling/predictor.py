"""A linear function of the features, in the user's units."""

from dataclasses import dataclass

import numpy as np

from plumbfit.rows import Floats, Rows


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
        return rows.map(lambda block: self(block.x))

    @property
    def intercept(self) -> Floats:
        return np.asarray(self.level - self.origin.dot(self.slopes))
