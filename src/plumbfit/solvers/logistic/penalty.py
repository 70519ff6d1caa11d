"""The penalty on a point."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plumbfit.rows import Floats, Index


@dataclass(frozen=True, eq=False)
class Penalty:
    """`norm(ridge * theta)^2 / 2 + sum(thresholds * abs(theta))`. Both are 0 for the intercept."""

    ridge: Floats
    thresholds: Floats

    @cached_property
    def has_corners(self) -> bool:
        return bool(self.thresholds.any())

    def __call__(self, theta: Floats) -> float:
        shrunk = self.ridge * theta
        corners = float(np.abs(theta).dot(self.thresholds).sum()) if self.has_corners else 0.0
        return float(np.vdot(shrunk, shrunk)) / 2 + corners

    def __getitem__(self, entries: Index) -> "Penalty":
        return Penalty(self.ridge[entries], self.thresholds[entries])

    def rise_of_corners(self, theta: Floats, step: Floats) -> float:
        """Taken from the step wherever the sign stays, since a difference would lose its digits."""
        if not self.has_corners:
            return 0.0
        moved = theta + step
        rises = np.where(theta * moved > 0, np.sign(theta) * step, np.abs(moved) - np.abs(theta))
        return float(rises.dot(self.thresholds).sum())

    def pull(self, theta: Floats) -> Floats:
        """The gradient of the smooth part."""
        return self.ridge * (self.ridge * theta)

    def least_subgradient(self, theta: Floats, gradient: Floats) -> Floats:
        """Of the objective, given the gradient of its smooth part. It is 0 at the answer alone."""
        at_zero = gradient - gradient.clip(-self.thresholds, self.thresholds)
        return np.where(theta == 0, at_zero, gradient + self.thresholds * np.sign(theta))
