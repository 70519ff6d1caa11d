"""The eigenvalues of the Hessian that gradient descent meets, and all that follows from them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from plumbfit.rows import Floats, Index
from plumbfit.rows.arrays import SMALLEST

# At the textbook rate, 2 / (largest + smallest), the steepest direction of a badly conditioned problem
# bounces from wall to wall as long as the flattest one creeps. Staying this far under the limit damps it.
_NEAREST_TO_CRITICAL = 0.999
_MOST_UPDATES = 2**100
# Up to this condition number, the smallest eigenvalue of the Hessian itself still has ten digits.
_WELL_CONDITIONED = 1e6


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The eigenvalues that are not 0, largest first, with their eigenvectors as rows."""

    values: Floats
    vectors: Floats

    @classmethod
    def of(cls, root: Floats) -> "Spectrum":
        """From `root' root = H`. Its singular values keep twice the digits, at four times the cost."""
        if len(root) == root.shape[1] > 0:
            values, vectors = np.linalg.eigh(root.T.dot(root))
            if values[0] > values[-1] / _WELL_CONDITIONED:
                return cls(values[::-1].copy(), vectors.T[::-1].copy())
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

    def error_after(self, error: Floats, rate: float, updates: int | Index) -> Floats:
        """Each update multiplies the error along an eigenvector by `1 - rate * value`."""
        step, counts = rate * self.values, np.asarray(updates, dtype=np.float64)[..., None]
        with np.errstate(divide="ignore"):
            decay = np.maximum(np.log1p(-np.minimum(step, 2 - step)), math.log(SMALLEST))
        signs = np.where((step > 1) & (counts % 2 == 1), -1.0, 1.0)
        remaining: Floats = (self.vectors.dot(error) * np.exp(counts * decay) * signs).dot(self.vectors)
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
