"""Full-batch gradient descent from zeros, with a pass over the rows for each update.

Log loss is never more curved than at zeros with two classes, or than `K / 2` times that with `K`. The
critical rate comes from that bound, so any rate under it settles. A larger one may settle too, since the
loss flattens as it falls, unless it is past the limit that the curvature at the answer sets.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice

import numpy as np

from plumbfit.rows import Floats
from plumbfit.rows.arrays import ROUNDOFF, norm
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.check import NEGLIGIBLE, natural_size, over_size
from plumbfit.solvers.coordinates import Coordinates
from plumbfit.solvers.logistic import answer
from plumbfit.solvers.logistic.check import fitted_size
from plumbfit.solvers.logistic.conjugate import hessian_product
from plumbfit.solvers.logistic.fitting import Fitter
from plumbfit.solvers.solution import Descent, Solution
from plumbfit.solvers.spectrum import Spectrum
from plumbfit.solvers.stepping import NAME, Leg, Run, descend, serves_a_fold, verdict
from plumbfit.solvers.stepwise import Stepwise

# Unless the user says otherwise, a descent reads about this many cells, or makes the fewest updates.
_CELLS_READ, _FEWEST_UPDATES = 2**33, 1000
# However few the rows, an update takes as long as reading this many cells.
_CELLS_FOR_OVERHEAD = 2**19
# Near the bottom, a cost that falls can seem to rise by this much.
_COST_NOISE = 2.0**-40
_UPDATES_WATCHED = 16


def estimate(fitter: Fitter, alpha: float) -> Predictor | None:
    """Where the descent ends, unchecked, or None if it diverges."""
    hill = Hill(fitter, alpha)
    run = hill.descended()
    return fitter.task.predictor(hill.standard(run.theta)) if serves_a_fold(hill, run, alpha) else None


def solve(fitter: Fitter, alpha: float) -> Solution:
    hill, task = Hill(fitter, alpha), fitter.task
    run, best, spectrum = hill.descended(), hill.best, hill.spectrum
    predictor = task.predictor(hill.standard(run.theta))
    # The checked answer is within its bound of the exact one, and this one is within `distance` of that.
    distance = hill.distance(task.point(predictor))
    bound, failure = verdict(hill, run, distance + (1 + distance) * best.check.error_bound)
    settled = best.check.verified or run.ending == "diverged"
    return Solution(
        solver=NAME,
        predictor=predictor,
        intercept=answer.intercept_of(predictor),
        cost=float(run.costs[-1]),
        check=replace(best.check, error_bound=bound),
        iterations=len(run.costs) - 1,
        findings=best.findings + (failure if settled else ()),
        cost_history=run.costs,
        descent=Descent(run.rate, spectrum.critical_learning_rate, spectrum.condition_number, distance),
    )


class Hill(Stepwise):
    """A `Surface` whose points hold each equation's scaled coefficients and intercept."""

    def __init__(self, fitter: Fitter, alpha: float) -> None:
        self._fitter, self._alpha, self._task = fitter, alpha, fitter.task
        self.problem, self._penalty = fitter.task.problem, fitter.task.penalty(alpha)
        self._means, self.start = Coordinates(self.problem).means, np.zeros(self._task.shape)

    @cached_property
    def best(self) -> Solution:
        """Where the descent is heading, found by a quicker method and checked."""
        return answer.solve(self._fitter, self._alpha)

    @cached_property
    def spectrum(self) -> Spectrum:
        """Of the bound on the Hessian."""
        return self._spectrum_at(self.start, max(self._task.shape[0] / 2, 1.0))

    def descended(self) -> Run:
        rate, rows = self.problem.settings.learning_rate, self._task.rows
        hopeless = not self.best.check.verified or (rate != "auto" and self.diverges(float(rate)))
        affordable = 0 if hopeless else _CELLS_READ // max(len(rows) * rows.width, _CELLS_FOR_OVERHEAD)
        run = descend(self, max(affordable, _FEWEST_UPDATES))
        return replace(run, ending="diverged") if run.ending == "exhausted" and self._bounces(run) else run

    def diverges(self, rate: float) -> bool:
        if rate <= self.spectrum.critical_learning_rate or not self.best.check.verified:
            return False
        return rate > self.near_bottom.critical_learning_rate

    def standard(self, theta: Floats) -> Floats:
        columns, point = self._task.columns, theta.copy()
        point[:, :columns] /= self.problem.stretch
        point[:, columns:] = theta.dot(self._means)[:, None]
        return point

    def distance(self, point: Floats) -> float:
        """From a standard point to the checked answer, measured as the check measures."""
        gap, task = point - self._bottom, self._task
        if self.best.check.of == "fitted values":
            return fitted_size(task.design, gap) / (self._fitted_size or 1.0)
        slopes = gap[:, : task.columns]
        in_slopes = max(
            float(over_size(np.array(norm(slopes * weights)), size, 0.0))
            for weights, size in self._yardsticks
        )
        return max(in_slopes, norm(gap[:, task.columns :]) / max(norm(self._bottom), 1.0))

    @cached_property
    def _yardsticks(self) -> list[tuple[Floats, float]]:
        """For each of the check's norms, the columns' weights and the answer's size."""
        columns, stretch = self._task.columns, self.problem.stretch
        slopes, unit = self._bottom[:, :columns], natural_size(1.0, self._penalty.ridge[:columns])
        if norm(slopes) <= NEGLIGIBLE * unit:
            return [(np.ones(columns), unit)]
        return [(weights, norm(slopes * weights)) for weights in (np.ones(columns), stretch / stretch.max())]

    @cached_property
    def _bottom(self) -> Floats:
        return self._task.point(self.best.predictor)

    @cached_property
    def _fitted_size(self) -> float:
        return fitted_size(self._task.design, self._bottom)

    @cached_property
    def near_bottom(self) -> Spectrum:
        return self._spectrum_at(self._bottom, 1.0)

    def look(self, theta: Floats) -> tuple[Leg, Floats]:
        point = self.standard(theta)
        costs, gradients = self._task.design.evaluate(point[None])
        gradient = self._scaled(gradients[0] + self._penalty.pull(point)) * (not self._task.is_trivial)
        steepness = partial(np.abs(gradient).max, initial=0.0)
        return Leg.at(theta, float(costs[0]), steepness, lambda: self.distance(point)), gradient

    def _bounces(self, run: Run) -> bool:
        """Whether a run above the critical rate was still going uphill at times when it ended."""
        if run.rate <= self.spectrum.critical_learning_rate or len(run.costs) < 2:
            return False
        if run.costs[-1] > run.costs[0]:
            return True
        points = [
            self.standard(leg.points[0])
            for leg in islice(self.trajectory(run.rate, run.theta), _UPDATES_WATCHED)
        ]
        values = self._task.design.evaluate(np.array(points))[0] + [self._penalty(point) for point in points]
        return bool((np.diff(values) > _COST_NOISE).any())

    def _scaled(self, gradient: Floats) -> Floats:
        """A gradient in the standard coefficients, as one in the scaled."""
        columns, scaled = self._task.columns, np.zeros(gradient.shape)
        scaled[:, :columns] = gradient[:, :columns] / self.problem.stretch
        return scaled + gradient[:, -1:] * self._means if self.problem.settings.intercept else scaled

    def _spectrum_at(self, point: Floats, multiple: float) -> Spectrum:
        """Of the objective's Hessian there, with the cost's part multiplied."""
        task, size = self._task, point.size
        if task.is_trivial:
            return Spectrum(np.empty(0), np.empty((0, size)))
        product = self._cost_product(point)

        def curved(flat: Floats) -> Floats:
            theta = flat.reshape(point.shape)
            # A descent from zeros never shifts all the classes alike.
            direction = self.standard(theta - theta.mean(axis=0) if len(theta) > 1 else theta)
            return self._scaled(multiple * product(direction) + self._penalty.pull(direction)).ravel()

        if task.wide:
            return self.extremes(curved)
        values = np.linalg.eigvalsh(np.array([curved(line) for line in np.eye(size)]))[::-1]
        return Spectrum(values[values > size * ROUNDOFF * values[0]], np.empty((0, size)))

    def _cost_product(self, point: Floats) -> Callable[[Floats], Floats]:
        if self._task.wide:
            return hessian_product(self._task, point)[0]
        hessian = self._task.design.hessian(point)
        return lambda direction: hessian.dot(direction.ravel()).reshape(point.shape)
