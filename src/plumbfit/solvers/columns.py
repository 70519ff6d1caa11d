"""A problem's standard columns as a linear map, centred and scaled without ever being formed."""

from typing import Any

import numpy as np

from plumbfit.rows import Floats, Index
from plumbfit.rows.arrays import PAIRWISE_ROUNDINGS, ROUNDOFF, is_extreme, norm
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.storage import DenseStorage, SparseStorage, Storage

# Shifting, scaling, multiplying and centring, with room for the second-order terms.
_OTHER_ROUNDINGS = 8


class StandardColumns:
    """`A = (x - origin) / reach / spread - mean`, with the sample's rows and the problem's active features.

    The products take a vector, or a matrix with one in each column, and apply no row weights. A `careful` one
    is slower, and its rounding does not grow with the size of the table. The bounds on rounding take the
    problem's `mean` and `spread` as exact; they are within `problem.rounding`, relative to the spread.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem, self.rows = problem, problem.sample.held
        rows, moments = self.rows, problem.moments
        self.shape = len(rows), len(problem.active)
        weights = rows.own_weights()
        self.shares: Floats = weights / weights.sum()
        """The row weights, which sum to 1."""
        unit = problem.target_unit
        self.target: Floats = rows.pick(rows.y) / unit - problem.origin[-1] / unit - problem.target_mean
        """In the frame, and centred if there is an intercept."""

        # Ordinary units are folded into the vectors, which leaves the cells as they are.
        divisor = problem.reach[:-1] if is_extreme(np.maximum(-moments.low, moments.high)[:-1]) else None
        kind = SparseStorage if rows.is_sparse else DenseStorage
        self.storage: Storage = kind(problem.sample, problem.origin[:-1], divisor)
        self.factor = 1 / (problem.spread * (problem.reach[problem.active] if divisor is None else 1.0))
        """What brings each active feature, as it is stored, to a spread of 1."""

    def times(self, beta: Floats, *, careful: bool = False) -> Floats:
        """`A @ beta`."""
        values = self.storage.times(self.widened(beta.T * self.factor).T, careful)
        values -= np.multiply(beta.T, self.problem.mean, order="C").sum(axis=-1)
        return values

    def transposed_times(self, v: Floats, *, careful: bool = False) -> Floats:
        """`A.T @ v`."""
        products = self.storage.transposed_times(v, careful).T.take(self.problem.active, axis=-1)
        products *= self.factor
        products -= np.multiply.outer(np.ascontiguousarray(v.T).sum(axis=-1), self.problem.mean)
        return products.T

    def through_rows(self, beta: Floats, level: float, row_weights: Floats) -> Floats:
        """`(A + mean).T @ diag(row_weights) @ (A @ beta + level)`, in one trip through memory."""
        slopes, shift = self.widened(beta * self.factor), float(beta.dot(self.problem.mean)) - level
        return self.storage.through_rows(slopes, shift, row_weights)[self.problem.active] * self.factor

    def squares(self, row_weights: Floats) -> Floats:
        """The diagonal of `A.T @ diag(row_weights) @ A`, for weights that are not negative."""
        mean, active = self.problem.mean, self.problem.active
        squares = self.storage.squares(row_weights)[active] * self.factor * self.factor
        squares -= mean * (2 * self.transposed_times(row_weights) + mean * row_weights.sum())
        return np.maximum(squares, 0.0)

    def take(self, columns: Index) -> tuple[Any, Floats]:
        """Some standard columns, as `matrix - means`.

        Dense rows give a centred array in column order and zeros. Sparse rows give a CSC matrix.
        """
        matrix = self.storage.take(self.problem.active[columns], self.factor[columns])
        means = self.problem.mean[columns]
        if not self.rows.is_sparse:
            matrix -= means
            means = np.zeros(len(columns))
        return matrix, means

    def times_error(self, beta: Floats, *, careful: bool = False) -> float:
        """A bound on the rounding in `times(beta)` for one vector, as a root mean square under `shares`."""
        terms = self.storage.roundings(careful)[0]
        return float(np.abs(beta).dot(self._rounding(terms)))

    def transposed_times_error(self, v: Floats, *, careful: bool = False) -> Floats:
        """A bound on the rounding in each entry of `transposed_times(v)`, for one vector."""
        # By Cauchy-Schwarz, the terms' sizes add up to at most this norm times the column's.
        size = norm(np.divide(v, np.sqrt(self.shares), out=np.zeros(len(v)), where=v != 0))
        return size * self._rounding(self.storage.roundings(careful)[1])

    def widened(self, values: Floats) -> Floats:
        """From an entry for each active feature (along the last axis) to one for each of all."""
        whole = np.zeros((*values.shape[:-1], self.problem.width))
        whole[..., self.problem.active] = values
        return whole

    def _rounding(self, terms: int) -> Floats:
        """A sum of n terms is within n roundings of the sum of their sizes. The means are summed pairwise."""
        # A column's root mean square before centring is at most `1 + abs(mean)`.
        rounding = np.abs(self.problem.mean)
        rounding *= (terms + _OTHER_ROUNDINGS + PAIRWISE_ROUNDINGS) * ROUNDOFF
        rounding += (terms + _OTHER_ROUNDINGS) * ROUNDOFF
        return rounding
