"""Full-batch gradient descent from zeros, with a pass over the rows for each update."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from plumbfit.rows import Floats
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.columns import StandardColumns
from plumbfit.solvers.coordinates import Coordinates
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.solution import Descent, Solution
from plumbfit.solvers.spectrum import Spectrum
from plumbfit.solvers.stepping import NAME, Leg, descend, serves_a_fold, verdict
from plumbfit.solvers.stepwise import Stepwise
from plumbfit.solvers.wide.certificate import measure
from plumbfit.solvers.wide.ridge import DEFAULT_MAX_ITER, Outcome, refine
from plumbfit.solvers.wide.system import System


def estimate(problem: Problem, alpha: float) -> Predictor | None:
    """Where the descent ends, unchecked, or None if it diverges."""
    slope = Slope(problem, alpha)
    run = descend(slope, DEFAULT_MAX_ITER)
    return slope.predictor(run.theta) if serves_a_fold(slope, run, alpha) else None


def solve(problem: Problem, alpha: float) -> Solution:
    slope = Slope(problem, alpha)
    run, bottom = descend(slope, DEFAULT_MAX_ITER), slope.bottom
    predictor, ball = slope.predictor(run.theta), bottom.ball
    reached = measure(ball.system, predictor)
    check = ball.check(reached)
    bound, failure = verdict(slope, run, check.error_bound)
    if run.ending != "diverged" and bottom.failure:
        failure = bottom.failure  # No number of updates would be verified.
    distance = ball.relative_error(ball.gap(reached.b, reached.residuals), 0.0, 0.0)
    history = problem.cost(np.append(run.costs[:-1], reached.mean_square))
    return Solution(
        solver=NAME,
        predictor=predictor,
        intercept=float(predictor.intercept),
        cost=float(history[-1]),
        check=replace(check, error_bound=bound),
        iterations=len(history) - 1,
        findings=bottom.redundancy + failure,
        cost_history=history,
        descent=Descent(run.rate, slope.spectrum.critical_learning_rate, slope.condition_number, distance),
        residual_spread=reached.mean_square**0.5 * problem.target_unit,
    )


class Slope(Coordinates, Stepwise):
    """A `Surface` that is known only through products with the rows."""

    def __init__(self, problem: Problem, alpha: float) -> None:
        super().__init__(problem)
        self._alpha, self._system = alpha, System(StandardColumns(problem), penalised=True)
        self.start = np.zeros(len(self.means))

    @cached_property
    def bottom(self) -> Outcome:
        """Where the descent is heading, found by a quicker method and checked."""
        return refine(self._system.columns, self._alpha, DEFAULT_MAX_ITER)

    @cached_property
    def spectrum(self) -> Spectrum:
        return (
            self.extremes(self._hessian_times) if self.start.size else Spectrum(np.empty(0), np.empty((0, 0)))
        )

    @property
    def near_bottom(self) -> Spectrum:
        return self.spectrum

    @property
    def condition_number(self) -> float:
        """With the directions that the descent may never take: the intercept's, and those with no rows."""
        values = self.spectrum.values.tolist()
        values += [1.0] * self.problem.settings.intercept
        values += [self._alpha] * (self._alpha > 0 and len(self.means) > len(self._system.y))
        return Spectrum(np.sort(values)[::-1], self.spectrum.vectors).condition_number

    def diverges(self, rate: float) -> bool:
        return rate > self.spectrum.critical_learning_rate

    def look(self, theta: Floats) -> tuple[Leg, Floats]:
        b = theta[: self.size]
        residuals, mean = self._system.y - self._system.times(b), theta.dot(self.means) - self.target
        gradient = mean * self.means
        gradient[: self.size] += self._alpha * b - self._system.transposed_times(residuals)

        def error() -> float:
            ball = self.bottom.ball
            return ball.relative_error(ball.gap(b, residuals), abs(mean), 0.0)

        cost = residuals.dot(residuals) + mean * mean
        return Leg.at(theta, cost, lambda: float(self.steepness(gradient)), error), gradient

    def _hessian_times(self, theta: Floats) -> Floats:
        b, product = theta[: self.size], theta.dot(self.means) * self.means
        product[: self.size] += self._alpha * b + self._system.gram_times(b)
        return np.asarray(product)
