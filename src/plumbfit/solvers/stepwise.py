"""What gradient descents share when each update costs a pass over the rows."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

import numpy as np

from plumbfit.rows import Floats
from plumbfit.solvers.krylov import extreme_eigenvalue
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.spectrum import Spectrum
from plumbfit.solvers.stepping import AIM, Leg, Run

# The critical rate is reported to many digits, while the smallest eigenvalue only tunes the automatic one.
_LARGEST_WITHIN, _SMALLEST_WITHIN = 1e-10, 1e-2


class Stepwise(ABC):
    """Most of a `Surface`, given the gradient at any point."""

    problem: Problem
    start: Floats
    """The zeros."""

    @abstractmethod
    def look(self, theta: Floats) -> tuple[Leg, Floats]:
        """The point as a leg, and the gradient there."""

    @property
    @abstractmethod
    def near_bottom(self) -> Spectrum:
        """Of the Hessian at the answer."""

    def trajectory(self, rate: float, theta: Floats | None = None) -> Iterator[Leg]:
        theta = self.start if theta is None else theta
        while True:
            leg, gradient = self.look(theta)
            yield leg
            theta = theta - rate * gradient

    def updates_needed(self, run: Run) -> float:
        """As if all the error that is left lay along the direction that shrinks most slowly."""
        tol, (leg, _) = self.problem.settings.tol, self.look(run.theta)
        excess = float(leg.steepness()[0] / tol if tol else leg.expected_error()[0] / AIM)
        if excess <= 1:
            return 0
        steps = run.rate * self.near_bottom.values
        slowest = float(np.minimum(steps, 2 - steps).min(initial=0.5))
        return float(np.ceil(math.log(excess) / -math.log1p(-slowest))) if slowest > 0 else math.inf

    def extremes(self, product: Callable[[Floats], Floats]) -> Spectrum:
        """A Hessian's largest eigenvalue, and the smallest that the descent has to creep along."""
        pull = self.look(self.start)[1].ravel()
        anywhere = np.random.default_rng(0).standard_normal(len(pull))
        values = [extreme_eigenvalue(product, anywhere, largest=True, tolerance=_LARGEST_WITHIN)]
        if pull.any():
            values.append(
                max(extreme_eigenvalue(product, pull, largest=False, tolerance=_SMALLEST_WITHIN), 0)
            )
        return Spectrum(np.array(values), np.empty((0, len(pull))))
