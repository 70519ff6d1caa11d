"""The same minimum as `quadratic.py` finds, for sparse columns, without forming their Hessian.

A sweep of coordinate descent moves coefficients to and from 0, and conjugate gradients then solve for those
that it left nonzero. Where the two make slow progress on few enough columns, the Hessian is formed after all.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csc_array

from plumbfit.rows import Floats, Index
from plumbfit.rows.arrays import ROUNDOFF
from plumbfit.solvers.krylov import conjugate_gradients
from plumbfit.solvers.lasso.quadratic import Minimum, minimise_along
from plumbfit.solvers.penalty import least_subgradient
from plumbfit.summary.compiled import Array, compiled

MOST_FACTORED = 4000
"""The most columns whose Hessian is worth forming and factoring."""

_MOST_ITERATIONS = 20_000
_SWEEPS_IN_ROUND = 5
_STEPS_IN_ROUND = 200
_HALVINGS = 8
# A direction with so little curvature shows that the columns are redundant.
_FLAT = ROUNDOFF**0.5
# A gradient is off by a few roundings of its terms' total size.
_NOISE = 16 * ROUNDOFF
# Visiting a sparse entry takes as long as this many operations of a dense factorisation.
_ENTRY_COST = 30


def as_csc(matrix: Any) -> Any:
    """A dense matrix with every cell stored, which spares the search for zeros; or a CSC one as it is."""
    if not isinstance(matrix, np.ndarray):
        return matrix
    height, width = matrix.shape
    kind = np.int32 if matrix.size < 2**31 else np.int64
    rows, starts = np.tile(np.arange(height, dtype=kind), width), np.arange(width + 1, dtype=kind) * height
    return csc_array((matrix.ravel(order="F"), rows, starts), matrix.shape)


@dataclass(frozen=True, eq=False)
class SparseQuadratic:
    """`pull @ d + weights @ d^2 / 2` for the change `d = matrix @ (b - start) + shift` in the rows' scores.

    With an intercept, `shift` is always at its best, so it makes no difference whether `matrix` is centred.
    """

    matrix: Any
    """In CSC form."""
    weights: Floats
    pull: Floats
    start: Floats
    intercept: bool

    def shift(self, b: Floats) -> float:
        if not self.intercept:
            return 0.0
        return float(-self.pull.sum() / self.weights.sum() - self.means.dot(b - self.start))

    def gradient(self, b: Floats) -> Floats:
        return self._gradient(self._forces(b))

    def minimise(
        self,
        diagonal: Floats,
        thresholds: Floats,
        max_iter: int | None = None,
        tolerance: Floats | float = 0.0,
    ) -> Minimum:
        """Minimise with `diagonal @ b^2 / 2 + thresholds @ abs(b)` added.

        It stops when no gradient entry is further than `tolerance`, or than rounding, from what it should be.
        """
        b, done, limit = self.start.astype(np.float64), 0, max_iter or _MOST_ITERATIONS
        diagonal, thresholds = np.array(diagonal, np.float64), np.array(thresholds, np.float64)
        while True:
            forces = self._forces(b)
            allowed = np.maximum(self._noise(forces, diagonal, b), tolerance)
            unrest = least_subgradient(self._gradient(forces) + diagonal * b, thresholds, b)
            converged = bool((np.abs(unrest) <= allowed).all())
            if converged or done >= limit:
                return Minimum(b, done, converged)
            if done and self._worth_factoring(done):
                rest = self._factored(diagonal, thresholds, b, max_iter and limit - done)
                return Minimum(rest.point[0], done + rest.iterations, rest.converged)
            sweeps, signs = min(_SWEEPS_IN_ROUND, limit - done), np.sign(b)
            _sweep(
                *self._arrays,
                self.weights,
                self.means,
                self._squares,
                diagonal,
                thresholds,
                b,
                forces,
                sweeps,
            )
            done += sweeps
            # While signs still change, a rough step is as good as an exact one.
            gain = 0.0 if np.array_equal(signs, np.sign(b)) else 0.1
            done += self._polish(diagonal, thresholds, b, allowed, gain, min(_STEPS_IN_ROUND, limit - done))

    @cached_property
    def means(self) -> Floats:
        means: Floats = self.matrix.T @ self.weights / self.weights.sum() * self.intercept
        return means

    def hessian(self) -> Floats:
        weighted = self.matrix.multiply(self.weights[:, None])
        products: Floats = (self.matrix.T @ weighted).toarray(order="C")
        products -= np.outer(self.means * self.weights.sum(), self.means)
        return products

    @cached_property
    def _arrays(self) -> tuple[Array, Array, Floats]:
        matrix = self.matrix
        return matrix.indptr.astype(np.uintp), matrix.indices.astype(np.uintp), matrix.data

    @cached_property
    def _squares(self) -> Floats:
        squares: Floats = self.matrix.power(2).T @ self.weights - self.weights.sum() * self.means**2
        return squares

    @cached_property
    def _sizes(self) -> Any:
        return abs(self.matrix)

    def _forces(self, b: Floats) -> Floats:
        """The gradient in each row's score."""
        forces: Floats = self.pull + self.weights * (self.matrix @ (b - self.start) + self.shift(b))
        return forces

    def _gradient(self, forces: Floats) -> Floats:
        gradient: Floats = self.matrix.T @ forces - self.means * forces.sum()
        return gradient

    def _noise(self, forces: Floats, diagonal: Floats, b: Floats) -> Floats:
        terms = np.abs(forces) + np.abs(self.pull) + self.weights * (self._sizes @ np.abs(b))
        growth = np.log2(np.diff(self.matrix.indptr) + 2) / 4
        noise: Floats = (
            self._sizes.T @ terms * growth + np.abs(self.means) * terms.sum() + diagonal * np.abs(b)
        )
        return _NOISE * noise

    def _worth_factoring(self, iterations: int) -> bool:
        """Whether the iterations so far have cost as much as a factorisation would."""
        height, width = self.matrix.shape
        return bool(
            width <= MOST_FACTORED and iterations * (self.matrix.nnz + height) * _ENTRY_COST > width**3
        )

    def _factored(self, diagonal: Floats, thresholds: Floats, b: Floats, max_iter: int | None) -> Minimum:
        hessian = self.hessian()
        linear = hessian.dot(b) - self.gradient(b)
        return minimise_along(hessian, linear, diagonal[None], thresholds[None], b, max_iter)

    def _polish(
        self, diagonal: Floats, thresholds: Floats, b: Floats, allowed: Floats, gain: float, limit: int
    ) -> int:
        """Move `b` towards the minimum that keeps its signs. Gives the number of products taken."""
        free = np.flatnonzero(b)
        matrix, means, own = self.matrix[:, free], self.means[free], diagonal[free]
        scale = self._squares[free] + own

        def curved(v: Floats) -> Floats:
            return np.asarray(matrix.T @ ((matrix @ v - means.dot(v)) * self.weights) + own * v)

        unrest = least_subgradient(self.gradient(b) + diagonal * b, thresholds, b)[free]
        goal = np.maximum(allowed[free] / 4, gain * np.abs(unrest).max(initial=0.0))
        step, products = conjugate_gradients(
            curved,
            -unrest,
            lambda left: left / scale,
            lambda _, left: (abs(left) <= goal).all(),
            limit,
            _FLAT,
        )
        for _ in range(_HALVINGS):
            crosses = (thresholds[free] > 0) & ((b[free] + step) * b[free] < 0)
            move = np.where(crosses, -b[free], step)
            if move.dot(unrest + curved(move) / 2) < 0:
                b[free] += move
                break
            step /= 4
        return products


@compiled
def _sweep(
    starts: Index,
    rows: Index,
    values: Floats,
    weights: Floats,
    means: Floats,
    squares: Floats,
    diagonal: Floats,
    thresholds: Floats,
    b: Floats,
    forces: Floats,
    sweeps: int,
) -> None:
    """Coordinate descent. The shift's part of `forces` is one number, so no step visits every row."""
    total, weight = 0.0, 0.0
    for i in range(len(forces)):
        total, weight = total + forces[i], weight + weights[i]
    for _ in range(sweeps):
        for j in range(len(b)):
            free = means[j] * total + squares[j] * b[j]
            for at in range(starts[j], starts[j + 1]):
                free -= values[at] * forces[rows[at]]
            excess, curvature = abs(free) - thresholds[j], squares[j] + diagonal[j]
            new = np.copysign(excess, free) / curvature if excess > 0 and curvature > 0 else 0.0
            change, b[j] = new - b[j], new
            if change:
                for at in range(starts[j], starts[j + 1]):
                    forces[rows[at]] += change * values[at] * weights[rows[at]]
                total += change * means[j] * weight
