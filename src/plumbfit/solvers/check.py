"""The check: a region that must hold the exact answer, and from it a bound on the error of any answer.

The objective is quadratic, so the exact answer is one Newton step from anywhere. `residuals.py` takes the
gradient from the rows, with a bound on its rounding, and `Curvature.slack` bounds the error in the Hessian.
Together they say how far the computed step can be from the true one.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plumbfit.rows import Floats
from plumbfit.rows.arrays import ROUNDOFF, norm
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.curvature import Curvature
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.residuals import Residuals, measure, starts_precise
from plumbfit.solvers.solution import VERIFIED_WITHIN, Check
from plumbfit.solvers.twofold import two_product

# Coefficients that cannot be told from 0, and are this far under the target's spread, are 0. No relative
# error exists then, so the error is measured against that spread.
_NEGLIGIBLE = 2.0**-40
# A float64 level is only good to a rounding of the target's mean, which may dwarf the target's spread.
_LEVEL_SHARE = 2.0**-26
# What the precise pass leaves in place of an exact 0.
_PRECISE_NOISE = 2.0**-80


@dataclass(frozen=True, eq=False)
class Region:
    """The exact answer is `centre + W @ z` for some `z` with `norm(z) <= radius`."""

    curvature: Curvature
    centre: Floats
    radius: float

    def relative_error(self, gap: Floats, level_gap: Floats | float) -> Floats:
        """A bound for the answers `centre + gap` (one a row), whose mean residuals are within `level_gap`."""
        problem, columns = self.curvature.problem, self.curvature.columns
        level, spread = yardsticks(problem)
        if not self.curvature.unique:
            return self._in_fitted_values(gap, level_gap, level, spread)
        # The larger of two norms: a column with a tiny scaled coefficient still has to be right.
        stretch = problem.stretch[columns]
        standard = self._in_coefficients(gap, np.ones(len(columns)), spread)
        scaled = self._in_coefficients(gap, stretch / stretch.max(initial=0.0), spread)
        return np.maximum(np.maximum(standard, scaled), level_gap / max(spread, norm(self.centre)))

    def _in_coefficients(self, gap: Floats, stretch: Floats, spread: float) -> Floats:
        doubt = self.radius * norm(self.curvature.whitener * stretch[:, None])
        error = np.hypot.reduce(gap * stretch, axis=-1, initial=0.0) + doubt
        return relative(error, norm(self.centre * stretch), doubt, spread)

    def _in_fitted_values(
        self, gap: Floats, level_gap: Floats | float, level: float, spread: float
    ) -> Floats:
        problem, columns = self.curvature.problem, self.curvature.columns
        squares = (gap.dot(problem.products[np.ix_(columns, columns)]) * gap).sum(axis=-1)
        rounding = problem.rounding + 2 * len(columns) * ROUNDOFF
        error = np.sqrt(np.abs(squares) + rounding * np.abs(gap).sum(axis=-1) ** 2)
        # By Cauchy-Schwarz, the fitted values are at least as large as their part along the target.
        along = problem.products[-1, columns].dot(self.centre) / spread - rounding * np.abs(self.centre).sum()
        doubt = 2 * self.radius
        size = max(abs(along), level) if self.centre.any() else 0.0
        return relative(error + doubt + level_gap, size, doubt, spread)


def yardsticks(problem: Problem) -> tuple[float, float]:
    """The least size that fitted values are taken to have, and the target's spread if that is larger."""
    level = _LEVEL_SHARE * abs(problem.origin[-1] / problem.target_unit + problem.target_mean)
    return level, max(problem.target_spread, level) or 1.0


def relative(error: Floats, size: float, doubt: float, spread: float) -> Floats:
    """The error over the exact answer's size, within `doubt` of `size`; or if that is 0, over `spread`."""
    if not size or size <= 2 * doubt <= _NEGLIGIBLE * spread:
        return error / spread
    return error / (size - doubt) if size > doubt else np.full_like(error, np.inf)


@dataclass(frozen=True, eq=False)
class Enclosure:
    """The region around `point - step`, where the point is the one that `residuals` measured."""

    curvature: Curvature
    residuals: Residuals
    step: Floats
    """In standard coordinates, on the curvature's columns."""
    radius: float

    @cached_property
    def _frame_step(self) -> Floats:
        step = np.zeros(len(self.residuals.slopes))
        step[self.curvature.columns] = self.step
        return step / self.curvature.problem.spread

    @cached_property
    def region(self) -> Region:
        centre = (self.residuals.slopes - self._frame_step) * self.curvature.problem.spread
        return Region(self.curvature, centre[self.curvature.columns], self.radius)

    def best(self) -> tuple[Predictor, float]:
        """The centre in the user's units, and its intercept, each rounded just once."""
        problem, residuals, step = self.curvature.problem, self.residuals, self._frame_step
        slopes = residuals.slopes - step
        noise = min(self.radius * norm(self.curvature.whitener), _PRECISE_NOISE * problem.target_spread)
        slopes[np.abs(slopes) * problem.spread <= noise] = 0.0
        level = [residuals.level, -residuals.mean, float(problem.mean.dot(step * problem.spread))]
        intercept = [*level, problem.origin[-1] / problem.target_unit]
        origin = problem.origin[problem.active] / problem.reach[problem.active]
        if origin.any():
            intercept += np.concatenate([*two_product(-origin, residuals.slopes), origin * step]).tolist()
        predictor = problem.frame_predictor(slopes, _sum(level, problem.target_spread))
        return predictor, _sum(intercept, problem.target_spread) * problem.target_unit

    def check(self, predictor: Predictor) -> Check:
        return Check(
            self.error_bound(predictor), "coefficients" if self.curvature.unique else "fitted values"
        )

    def error_bound(self, predictor: Predictor) -> float:
        problem, residuals = self.curvature.problem, self.residuals
        slopes, level = problem.in_frame(predictor)
        moved = (slopes - residuals.slopes) * problem.spread
        gap = (moved + self._frame_step * problem.spread)[self.curvature.columns]
        level_gap = 0.0
        if problem.settings.intercept:
            level_gap = abs(residuals.mean + problem.mean.dot(moved) + (level - residuals.level))
            level_gap += residuals.mean_error + residuals.row_error + ROUNDOFF * abs(level)
            level_gap += problem.rounding * (np.abs(problem.mean) + 1).dot(np.abs(moved))
        bound = float(self.region.relative_error(gap, level_gap))
        # The scales carry the summary's rounding, and so does the arithmetic of this bound.
        return bound + problem.rounding * (1 + bound) if bound >= 0 else math.inf


def _sum(terms: list[float], spread: float) -> float:
    total = math.fsum(terms)
    return total if abs(total) > _PRECISE_NOISE * spread else 0.0


def whitened_gradient(
    curvature: Curvature, residuals: Residuals, gradient: Floats, error: Floats
) -> tuple[Floats, float]:
    """`W' g` for a gradient that is known to within `error`, and a bound on the error of that."""
    whitener = curvature.whitener
    error = error + (len(gradient) + 4) * ROUNDOFF * np.abs(gradient)
    # An error in the residuals reaches `W' g` through `(A W)'`, which has norm 1, give or take the slack.
    doubt = norm(error.dot(np.abs(whitener))) + (1 + curvature.slack) * residuals.row_error
    return gradient.dot(whitener), doubt


def enclose(curvature: Curvature, predictor: Predictor, *, precise: bool) -> Enclosure:
    """One pass over the rows, to locate the exact answer of a least-squares or ridge problem."""
    problem, whitener, slack = curvature.problem, curvature.whitener, curvature.slack
    residuals = measure(problem, predictor, precise=precise)
    pull = curvature.ridge * (curvature.ridge * (residuals.slopes * problem.spread))
    error = residuals.gradient_error + problem.rounding * np.abs(pull)
    whitened, doubt = whitened_gradient(curvature, residuals, residuals.gradient + pull, error)
    # Rounding in the product below is at most n roundings of `|W| |z|`, which the slack already exceeds.
    radius = (2 * slack * norm(whitened) + doubt) / (1 - slack) if slack < 1 else math.inf
    return Enclosure(curvature, residuals, whitener.dot(whitened), radius)


def check(curvature: Curvature, predictor: Predictor) -> tuple[Enclosure, float]:
    """Bound an answer's error, turning to the precise pass if rounding is what stands in the way."""
    precise = starts_precise(curvature.problem)
    enclosure = enclose(curvature, predictor, precise=precise)
    bound = enclosure.error_bound(predictor)
    if not precise and bound > VERIFIED_WITHIN and enclosure.error_bound(enclosure.best()[0]) >= bound / 100:
        enclosure = enclose(curvature, predictor, precise=True)
        bound = enclosure.error_bound(predictor)
    return enclosure, bound
