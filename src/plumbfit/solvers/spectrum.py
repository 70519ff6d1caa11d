"""The eigenvalues of the Hessian that gradient descent meets, and all that follows from them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from plumbfit.rows import Floats

# At the textbook rate, 2 / (largest + smallest), the steepest direction of a badly conditioned problem
# bounces from wall to wall as long as the flattest one creeps. Staying this far under the limit damps it.
_NEAREST_TO_CRITICAL = 0.999
_MOST_UPDATES = 2**100


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The eigenvalues that are not 0, largest first, with their eigenvectors as rows."""

    values: Floats
    vectors: Floats

    @classmethod
    def of(cls, root: Floats) -> "Spectrum":
        """From `root' root = H`, whose singular values keep twice the digits of the small eigenvalues."""
        _, sizes, vectors = np.linalg.svd(root, full_matrices=False)
        return cls(sizes * sizes, vectors)

    @property
    def _extremes(self) -> tuple[float, float]:
        return (float(self.values[0]), float(self.values[-1])) if len(self.values) else (1.0, 1.0)

    @property
    def condition_number(self) -> float:
        largest, smallest = self._extremes
        return largest / smallest if smallest else math.inf

    @property
    def critical_learning_rate(self) -> float:
        return 2 / self._extremes[0]

    @property
    def best_learning_rate(self) -> float:
        return min(2 / sum(self._extremes), _NEAREST_TO_CRITICAL * self.critical_learning_rate)

    def error_after(self, error: Floats, rate: float, updates: int) -> Floats:
        """Each update multiplies the error along an eigenvector by `1 - rate * value`."""
        step = rate * self.values
        with np.errstate(divide="ignore"):
            shrink = np.exp(float(updates) * np.log1p(-np.minimum(step, 2 - step)))
        signs = np.where(step > 1, -1.0 if updates % 2 else 1.0, 1.0)
        remaining: Floats = (self.vectors.dot(error) * shrink * signs).dot(self.vectors)
        return remaining

    def updates_until(self, good: Callable[[Floats], bool], error: Floats, rate: float) -> float:
        """How many updates, below the critical rate, make an error that is not `good` into one that is."""
        too_few, enough = 0, 1
        while not good(self.error_after(error, rate, enough)):
            if enough > _MOST_UPDATES:
                return math.inf
            too_few, enough = enough, 2 * enough
        while enough - too_few > 1:
            middle = (too_few + enough) // 2
            too_few, enough = (
                (too_few, middle) if good(self.error_after(error, rate, middle)) else (middle, enough)
            )
        return enough
