"""The check: a region that must hold the exact answer, and from it a bound on the error of any answer.

The objective is quadratic, so the exact answer is one Newton step from anywhere. `residuals.py` takes the
gradient from the rows, with a bound on its rounding, and `Curvature.slack` bounds the error in the Hessian.
Together they say how far the computed step can be from the true one.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted
from plumbfit.rows import Floats
from plumbfit.rows.arrays import ROUNDOFF, SMALLEST, norm, row_norms
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.curvature import Curvature
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.residuals import Residuals, measure, starts_precise
from plumbfit.solvers.solution import VERIFIED_WITHIN, Check
from plumbfit.solvers.twofold import two_product

# Standard coefficients that cannot be told from 0, and are this far under their `natural_size`, are 0. No
# relative error exists then, so the error is measured against that size.
NEGLIGIBLE = 2.0**-40
# A float64 level is only good to a rounding of the target's mean, which may dwarf the target's spread.
_LEVEL_SHARE = 2.0**-26
# What the precise pass leaves in place of an exact 0.
_PRECISE_NOISE = 2.0**-80
_NEARLY_ONE = 0.99


@dataclass(frozen=True, eq=False)
class Region:
    """The exact answer is `centre + W @ z` for some `z` with `norm(z) <= radius`."""

    curvature: Curvature
    centre: Floats
    radius: float
    limits: Floats | float = math.inf
    """Nor is it further than these from `centre`, column by column."""

    @cached_property
    def doubts(self) -> Floats:
        """How far each coefficient can be from the centre's."""
        lengths = row_norms(self.curvature.whitener)
        with np.errstate(invalid="ignore"):
            return np.asarray(np.fmin(self.radius * lengths, self.limits))

    def relative_error(self, gap: Floats, level_gap: Floats | float) -> Floats:
        """A bound for the answers `centre + gap` (one a row), whose mean residuals are within `level_gap`."""
        problem, columns = self.curvature.problem, self.curvature.columns
        level, spread = yardsticks(problem)
        if not self.curvature.unique:
            return self._in_fitted_values(gap, level_gap, level, spread)

        def measured(weights: Floats) -> tuple[Floats, float, float]:
            doubt = norm(self.doubts * weights) if math.isfinite(self.radius) else math.inf
            error = np.hypot.reduce(gap * weights, axis=-1, initial=0.0) + doubt
            return error, norm(self.centre * weights), doubt

        unit = natural_size(spread, self.curvature.ridge)
        in_slopes = in_both_norms(measured, problem.stretch[columns], unit)
        return np.maximum(in_slopes, level_gap / max(spread, norm(self.centre)))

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


def natural_size(spread: float, ridge: Floats) -> float:
    """About the most that a ridge penalty leaves of a standard coefficient."""
    length = math.hypot(1.0, ridge.min()) if len(ridge) else 1.0
    return spread / length / length


def is_zero(size: float, doubt: float, unit: float) -> bool:
    """Whether only rounding lies between an answer and 0."""
    near = size <= 2 * doubt <= NEGLIGIBLE * unit or (not size and doubt <= VERIFIED_WITHIN * unit)
    return near and unit >= SMALLEST


def over_size(error: Floats, size: float, doubt: float) -> Floats:
    """The error over the exact answer's size, which is within `doubt` of `size`, unless that underflows."""
    with np.errstate(over="ignore"):
        return error / (size - doubt) if size > doubt + SMALLEST else np.full_like(error, np.inf)


def relative(error: Floats, size: float, doubt: float, unit: float) -> Floats:
    """The error over the exact answer's size; or if that is 0, over `unit`."""
    return error / unit if is_zero(size, doubt, unit) else over_size(error, size, doubt)


def in_both_norms(
    measured: Callable[[Floats], tuple[Floats, float, float]], stretch: Floats, unit: float
) -> Floats:
    """The worse relative error, of the standard coefficients and of the scaled: a column with a tiny scaled
    coefficient still has to be right. `measured` gives the error, size and doubt under any column weights.

    Only the standard coefficients can show that an answer is 0, since the scaled ones are as small as the
    user's units make them.
    """
    standard = measured(np.ones(len(stretch)))
    if is_zero(*standard[1:], unit):
        return standard[0] / unit
    weights = stretch / stretch.max(initial=0.0)
    if (least := weights.min(initial=1.0)) > _NEARLY_ONE:
        return over_size(*standard) / float(least)  # Weights change a relative error by their ratio at most.
    return np.maximum(over_size(*standard), over_size(*measured(weights)))


def held_by_ridge(force: Floats, ridge: Floats) -> Floats:
    """How far each coefficient can give way to a gradient of at most `force`.

    Under a ridge that dwarfs its column, this is far less than any ball around the answer can show.
    """
    with np.errstate(all="ignore"):
        return np.where(ridge > 0, force / ridge / ridge, np.inf)


def refuse_underflow(problem: Problem, alpha: float) -> None:
    """For an answer that is not verified: say so if float64 cannot hold one of its coefficients."""
    active, shrinkage = problem.active, 2 * np.log2(np.hypot(1.0, problem.ridge(alpha)))
    standard = (0.0 if problem.settings.classes else math.log2(yardsticks(problem)[1])) - shrinkage
    slopes = standard + math.log2(problem.target_unit) - np.log2(problem.reach[active] * problem.spread)
    lost = active[np.minimum(standard, slopes) < math.log2(SMALLEST)]
    if len(lost):
        name, other = quoted(problem.sample.table.names[lost[0]]), ", or lower alpha" if alpha else ""
        raise InputError(
            f"The coefficient of {name} is too small for float64. Change the column's unit{other}."
        )


@dataclass(frozen=True, eq=False)
class Enclosure:
    """The region around `point - step`, where the point is the one that `residuals` measured."""

    curvature: Curvature
    residuals: Residuals
    step: Floats
    """In standard coordinates, on the curvature's columns."""
    radius: float
    limits: Floats | float = math.inf

    @cached_property
    def _frame_step(self) -> Floats:
        step = np.zeros(len(self.residuals.slopes))
        step[self.curvature.columns] = self.step
        return step / self.curvature.problem.spread

    @cached_property
    def region(self) -> Region:
        centre = (self.residuals.slopes - self._frame_step) * self.curvature.problem.spread
        return Region(self.curvature, centre[self.curvature.columns], self.radius, self.limits)

    def best(self) -> tuple[Predictor, float]:
        """The centre in the user's units, and its intercept, each rounded just once."""
        problem, residuals, step = self.curvature.problem, self.residuals, self._frame_step
        slopes = residuals.slopes - step
        noise = np.zeros(len(slopes))
        noise[self.curvature.columns] = np.minimum(self.region.doubts, _PRECISE_NOISE * problem.target_spread)
        slopes[np.abs(slopes) * problem.spread <= noise] = 0.0
        level = [residuals.level, -residuals.mean, float(problem.mean.dot(step * problem.spread))]
        intercept = [*level, problem.origin[-1] / problem.target_unit]
        origin = problem.origin[problem.active] / problem.reach[problem.active]
        if np.count_nonzero(origin):
            intercept += np.concatenate([*two_product(-origin, residuals.slopes), origin * step]).tolist()
        predictor = problem.frame_predictor(slopes, _sum(level, problem.target_spread))
        return predictor, _sum(intercept, problem.target_spread) * problem.target_unit

    def check(self, predictor: Predictor) -> Check:
        single = self.curvature.unique or self.curvature.is_penalised
        return Check(self.error_bound(predictor), "coefficients" if single else "fitted values")

    def error_bound(self, predictor: Predictor) -> float:
        problem, residuals = self.curvature.problem, self.residuals
        if not self.curvature.unique and self.curvature.is_penalised:
            return math.inf  # The ridge makes one answer right, but is too weak to show which.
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
    # Each column of `A` has norm 1 too, which says more where a strong ridge makes `W` small.
    gain = min(1 + curvature.slack, 2 * float(np.abs(whitener).sum()))
    doubt = norm(error.dot(np.abs(whitener))) + gain * residuals.row_error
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
    step = whitener.dot(whitened)
    if not curvature.is_penalised:
        return Enclosure(curvature, residuals, step, radius)
    # A standard column's gradient moves no further than the fitted values do, over the step and the radius.
    undone = curvature.ridge * (curvature.ridge * step)
    force = np.abs(residuals.gradient + pull - undone) + error + residuals.row_error
    force += 4 * ROUNDOFF * (np.abs(undone) + np.abs(pull)) + 2 * (np.abs(step).sum() + radius)
    return Enclosure(curvature, residuals, step, radius, held_by_ridge(force, curvature.ridge))


def check(curvature: Curvature, predictor: Predictor) -> tuple[Enclosure, float]:
    """Bound an answer's error, turning to the precise pass if rounding is what stands in the way."""
    precise = starts_precise(curvature.problem)
    enclosure = enclose(curvature, predictor, precise=precise)
    bound = enclosure.error_bound(predictor)
    if not precise and bound > VERIFIED_WITHIN and enclosure.error_bound(enclosure.best()[0]) >= bound / 100:
        enclosure = enclose(curvature, predictor, precise=True)
        bound = enclosure.error_bound(predictor)
    return enclosure, bound
