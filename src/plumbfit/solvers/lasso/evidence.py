"""The check of a lasso that has no cross-products: bounds that need only products with the columns.

The argument is that of `optimality.py`, with a diagonal matrix under the Hessian in place of its factor.
Where no such matrix can be shown, the fitted values are still bounded, through the penalty alone.
"""

import math
from functools import cached_property

import numpy as np

from plumbfit.rows import Floats, Index
from plumbfit.rows.arrays import ROUNDOFF, norm
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.check import in_both_norms, natural_size, relative, yardsticks
from plumbfit.solvers.columns import StandardColumns
from plumbfit.solvers.lasso.peeling import floor_under
from plumbfit.solvers.lasso.sparse import as_csc
from plumbfit.solvers.penalty import Penalty
from plumbfit.solvers.solution import Check
from plumbfit.summary.lines import Lines

# A verified answer's fitted values are nearer to the exact ones than this share of the target's spread.
_MARGIN = 2.0**-20
# In a term of a compensated sum: the entry's shift and scale, the weight, two products and the sum's three.
_ROUNDINGS = 10


class Evidence:
    """What the rows say about one predictor."""

    def __init__(self, columns: StandardColumns, penalty: Penalty, predictor: Predictor) -> None:
        self.columns, self.problem = columns, columns.problem
        problem = self.problem
        slopes, self._level = problem.in_frame(predictor)
        beta = slopes * problem.spread
        support = np.flatnonzero(beta)
        self._measure_residuals(support, beta[support])

        gradient = columns.transposed_times(self._forces)
        clearance = penalty.thresholds * (1 - problem.rounding) - np.abs(gradient)
        clearance -= columns.transposed_times_error(self._forces) + self._row_error
        clearance[support] = 0.0
        close = clearance <= _MARGIN * problem.target_spread
        self.near = np.flatnonzero(close)
        """The columns in use, and those that nearly are."""
        self.clearance = float(clearance.min(initial=np.inf, where=~close))
        """How far the fitted values can move before any other column could join them."""
        self.beta, self.penalty = beta[self.near], penalty[self.near]
        matrix, self.means = columns.take(self.near)
        self.matrix = as_csc(matrix)

    def _measure_residuals(self, support: Index, beta: Floats) -> None:
        """With the intercept at its best, and a bound on their error as a root mean square."""
        problem, columns, shares = self.problem, self.columns, self.columns.shares
        fitted = Lines.of(as_csc(columns.take(support)[0])).combined(beta, careful=True)
        residuals = fitted - columns.target
        mean = math.fsum(shares * residuals) * problem.settings.intercept
        residuals -= mean
        self.mean_square = float(shares.dot(residuals * residuals))
        self._forces = shares * residuals
        terms = np.abs(beta).dot(1 + 2 * np.abs(problem.mean[support])) + 2 * problem.frame_rms[-1]
        self._row_error = (2 * _ROUNDINGS + len(beta).bit_length()) * ROUNDOFF * float(terms)
        self._fitted_size = self.spread_of(fitted) - self._row_error

    def spread_of(self, values: Floats) -> float:
        """The root mean square of a value for each row, less what an intercept absorbs."""
        shares = self.columns.shares
        return norm(np.sqrt(shares) * (values - shares.dot(values) * self.problem.settings.intercept))

    def check_coefficients(self) -> Check:
        problem = self.problem
        floor = self.penalty.diagonal * (1 - problem.rounding)
        if self.columns.rows.is_sparse:
            floor += floor_under(self.matrix, self.columns.shares, problem.settings.intercept)
        if not floor.all():
            return Check(math.inf)
        error = self._subgradient_size + problem.rounding * self.penalty.size(self.beta)
        radius = norm(error / np.sqrt(floor)) + self._row_error
        if 2 * radius >= self.clearance:
            return Check(math.inf)

        def measured(weights: Floats) -> tuple[Floats, float, float]:
            doubt = radius * float((weights / np.sqrt(floor)).max(initial=0.0))
            return np.array(doubt), norm(self.beta * weights), doubt

        spread = yardsticks(problem)[1]
        in_slopes = in_both_norms(
            measured, problem.stretch[self.near], natural_size(spread, self.penalty.ridge)
        )
        bound = max(float(in_slopes), self._level_gap() / max(spread, norm(self.beta)))
        return Check(bound + problem.rounding * (1 + bound))

    def check_fitted_values(self) -> Check:
        """Its square root would halve the digits of the scales, so it takes the scaler's numbers as given."""
        with np.errstate(over="ignore"):
            ratio = float((self._subgradient_size / self.penalty.thresholds).max(initial=0.0))
        doubt = self.penalty.distance_within_ball(ratio, self.beta, self.mean_square) + 2 * self._row_error
        level, spread = yardsticks(self.problem)
        size = max(self._fitted_size, level) if self.beta.any() else 0.0
        bound = float(relative(np.array(doubt + self._level_gap()), size, doubt, spread))
        return Check(bound + self.problem.rounding * (1 + bound) if bound >= 0 else math.inf, "fitted values")

    @cached_property
    def _subgradient_size(self) -> Floats:
        """A bound on each entry of a subgradient, from the very terms of its sum: few, in a sparse column."""
        forces, penalty, means = self._forces, self.penalty, np.abs(self.problem.mean[self.near])
        gradient = Lines.of(self.matrix).dots(forces, careful=True)
        terms = abs(self.matrix).T @ np.abs(forces)
        if not self.columns.rows.is_sparse:  # Then the entries were rounded before they were centred.
            terms += means * np.abs(forces).sum()
        # The forces should sum to 0, and the shares to 1.
        total = (
            abs(math.fsum(forces)) + 2 * ROUNDOFF * np.abs(forces).sum()
        ) * self.problem.settings.intercept
        excess = abs(math.fsum(self.columns.shares) - 1) + _ROUNDINGS * ROUNDOFF
        error = _ROUNDINGS * ROUNDOFF * terms + (np.abs(self.means) + self.problem.rounding) * total
        error += excess * penalty.size(self.beta)
        return np.asarray(np.abs(penalty.subgradient(gradient, self.beta)) + error)

    def _level_gap(self) -> float:
        """How far the intercept can be from the best one for these coefficients."""
        problem, mean = self.problem, self.problem.mean[self.near]
        if not problem.settings.intercept:
            return 0.0
        terms = problem.frame_rms[-1] + np.abs(self.beta).dot(1 + np.abs(mean))
        gap = abs(self._level - problem.target_mean + self.beta.dot(mean))
        return float(gap + (problem.rounding + len(mean) * ROUNDOFF) * terms)
