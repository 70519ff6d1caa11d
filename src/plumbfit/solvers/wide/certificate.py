"""The check for wide problems: two careful passes over the rows, and no matrix.

For any `b` and any `u`, let `e = y - M b - alpha u` and `d = b - M' u`. The gradient is `alpha d - M' e`, and
`s / (s^2 + alpha)` is at most `1 / (2 sqrt(alpha))` for every singular value `s`, so

    norm(b - exact) <= norm(e) / (2 sqrt(alpha)) + norm(d).

With no penalty, the fitted values are off by the part of the residuals that the columns span.
"""

import math
from dataclasses import dataclass

import numpy as np

from plumbfit.rows import Floats
from plumbfit.rows.arrays import PAIRWISE_ROUNDINGS, ROUNDOFF, norm
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.check import natural_size, relative, yardsticks
from plumbfit.solvers.solution import Check
from plumbfit.solvers.wide.system import System

# A pairwise sum, with the few operations on each of its terms, and the shares' own sum.
_ROUNDING = 3 * PAIRWISE_ROUNDINGS * ROUNDOFF


@dataclass(frozen=True, eq=False)
class Measured:
    """What the rows say about one predictor."""

    b: Floats
    residuals: Floats
    """`y - M b`."""
    mean: float
    """The mean residual, which a right intercept makes 0."""
    error: float
    """A bound on the rounding in the norm of `residuals`, and in `mean`."""

    @property
    def mean_square(self) -> float:
        return float(self.residuals.dot(self.residuals)) + self.mean**2


def measure(system: System, predictor: Predictor) -> Measured:
    problem, columns = system.problem, system.columns
    beta, level = problem.in_frame(predictor)
    beta *= problem.spread
    residuals = columns.target - columns.times(beta, careful=True)
    centre = float((columns.shares * residuals).sum()) * problem.settings.intercept
    mean = centre + problem.target_mean - level - float((beta * problem.mean).sum())
    sizes = float(problem.frame_rms[-1]) + norm(system.roots * residuals) + abs(level)
    error = 2 * columns.times_error(beta, careful=True) + _ROUNDING * sizes
    beta *= system.stretch
    return Measured(beta, system.roots * (residuals - centre), mean, error)


@dataclass(frozen=True, eq=False)
class Ball:
    """The exact answer is within `radius` of `centre`: in `b` if that is `unique`, or else in `M b`."""

    system: System
    centre: Measured
    radius: float
    unique: bool
    alpha: float = 0.0

    def gap(self, b: Floats, residuals: Floats) -> float:
        """How far another answer is from the centre."""
        return norm(b - self.centre.b if self.unique else residuals - self.centre.residuals)

    def relative_error(self, gap: float, mean: float, radius: float) -> float:
        """Of an answer that is `gap` from the centre, and whose mean residual is within `mean`."""
        centre, (_, spread) = self.centre, yardsticks(self.system.problem)
        if self.unique:
            # By the least stretch, so that what counts as 0 is so in the standard coefficients too.
            least = float(self.system.stretch.min()) if len(centre.b) else 1.0
            size, unit = norm(centre.b), least * natural_size(spread, np.array([least * self.alpha**0.5]))
        else:
            size, unit = max(norm(self.system.y - centre.residuals) - centre.error, 0.0), spread
        return max(float(relative(np.array(gap + radius), size, radius, unit)), mean / spread)

    def check(self, answer: Measured) -> Check:
        gap = 0.0 if answer is self.centre else self.gap(answer.b, answer.residuals)
        gap += 0.0 if self.unique else answer.error + self.centre.error
        bound = self.relative_error(gap, abs(answer.mean) + answer.error, self.radius)
        # The scales carry the summary's rounding, which moves each column's penalty and the answer with it.
        rounding = 2 * self.system.problem.rounding + (max(self.system.columns.shape) + 8) * ROUNDOFF
        bound = bound + rounding * (1 + bound) if bound >= 0 else math.inf
        return Check(bound, "coefficients" if self.unique else "fitted values")


def around_ridge(system: System, centre: Measured, alpha: float, dual: Floats | None) -> Ball:
    """Any `dual` gives a true bound. Without one, the residuals stand in, as they would at the answer."""
    if alpha < (ROUNDOFF * system.size) ** 2:  # Nothing can be proved, and trying could overflow.
        return Ball(system, centre, math.inf, unique=True)
    columns = system.columns
    u = system.centred(centre.residuals / alpha if dual is None else dual)
    e = norm(centre.residuals - alpha * u) + centre.error + _ROUNDING * alpha * norm(u)

    pulls = system.roots * u
    products = columns.transposed_times(pulls, careful=True)
    products /= system.stretch
    products -= centre.b
    d = norm(products)
    del products
    # The columns are centred with the summary's means, whose error counts only as far as `u` is uncentred.
    uncentred = (abs(pulls.sum()) + _ROUNDING * norm(u)) * system.problem.settings.intercept
    error = columns.transposed_times_error(pulls, careful=True)
    error += system.problem.rounding * uncentred
    error /= system.stretch
    # Under an overwhelming penalty, no singular value comes near the worst one, `sqrt(alpha)`.
    gain = min(1 / (2 * math.sqrt(alpha)), system.size / alpha)
    return Ball(system, centre, gain * e + d + norm(error), unique=True, alpha=alpha)


def around_fitted_values(system: System, centre: Measured, unreachable: Floats) -> Ball:
    """`unreachable` has orthonormal columns, which the columns of `M` have no part along."""
    if not len(centre.b):
        return Ball(system, centre, 0.0, unique=False)
    reachable = centre.residuals - unreachable.dot(centre.residuals.dot(unreachable))
    rounding = (len(reachable) + 8) * ROUNDOFF * norm(centre.residuals) * math.sqrt(unreachable.shape[1])
    return Ball(system, centre, norm(reachable) + centre.error + rounding, unique=False)
