"""A linear function of the features, in the user's units."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from plumbfit.rows import Floats, Rows, spread_over_cores
from plumbfit.summary.compressed import framed

# Enough to repay a call for each column.
_ROWS_AT_ONCE = 32_760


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
        x: Any = rows.x
        if rows.is_sparse:
            slopes = np.ascontiguousarray(self.slopes)  # Or scipy would copy them for each part.
            return self._joined(lambda part: framed(part.gathered(), self.origin) @ slopes, rows.parts())
        if hasattr(x, "times"):  # A table's features have a quicker product of their own.
            return self._joined(
                lambda part: x.times(part.key, self.origin, self.slopes), rows.parts(_ROWS_AT_ONCE)
            )
        is_run = isinstance(x, np.ndarray) and isinstance(rows.selection, range) and x.flags.forc
        if is_run and x.dtype == np.float64 and not self.origin.any():  # BLAS can read these where they are.
            return self._joined(lambda part: part.gathered() @ self.slopes, rows.parts())
        return rows.map(lambda block: self(block.x))

    def _joined(self, product: Callable[[Rows], Floats], parts: list[Rows]) -> Floats:
        return np.concatenate(list(spread_over_cores(lambda part: product(part) + self.level, parts)))

    @property
    def intercept(self) -> Floats:
        return np.asarray(self.level - self.origin.dot(self.slopes))
