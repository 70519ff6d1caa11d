"""The least-squares objective as gradient descent meets it, known in full from the cross-products."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from plumbfit.rows import Floats
from plumbfit.rows.arrays import ROUNDOFF, norm
from plumbfit.solvers.check import Region
from plumbfit.solvers.coordinates import Coordinates
from plumbfit.solvers.curvature import factorise
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.spectrum import Spectrum
from plumbfit.solvers.stepping import AIM, Leg, Run

_MOST_STEPS_AT_ONCE = 4096


class Landscape(Coordinates):
    """A `Surface` whose steps come many at a time."""

    def __init__(self, problem: Problem, alpha: float) -> None:
        super().__init__(problem)
        self.alpha = alpha
        self.curvature = factorise(problem, problem.ridge(alpha))
        root, projection = self.curvature.root / problem.stretch, self.curvature.projection
        if problem.settings.intercept:
            root = np.vstack([np.column_stack([root, np.zeros(len(root))]), self.means])
            projection = np.append(projection, self.target)
        self.hessian: Floats = root.T.dot(root)
        self._pull: Floats = projection.dot(root)
        self.spectrum = Spectrum.of(root)

    def gradient(self, theta: Floats) -> Floats:
        gradient: Floats = theta.dot(self.hessian) - self._pull
        return gradient

    def diverges(self, rate: float) -> bool:
        return rate > self.spectrum.critical_learning_rate

    def trajectory(self, rate: float) -> Iterator[Leg]:
        return map(self._leg, self._points(rate))

    def updates_needed(self, run: Run) -> float:
        tol, gap = self.problem.settings.tol, run.theta - self.bottom
        if self.expected_error(gap) <= AIM:
            return 0

        def is_done(error: Floats) -> bool:
            return bool(
                self.steepness(error.dot(self.hessian)) < tol if tol else self.expected_error(error) <= AIM
            )

        return self.spectrum.updates_until(is_done, gap, run.rate)

    def _leg(self, points: Floats) -> Leg:
        return Leg(
            points,
            self.mean_squares(points),
            lambda: self.steepness(self.gradient(points)),
            lambda: self.expected_error(points - self.bottom),
        )

    def _points(self, rate: float) -> Iterator[Floats]:
        """The points `theta -= rate * gradient(theta)` from zeros, one a row, in runs of growing length.

        Any number of updates is one affine map, `theta + theta @ linear + constant`. Composing it with
        itself doubles the stride, so a run of steps costs one matrix product instead of a Python loop.
        """
        linear, constant = -rate * self.hessian, rate * self._pull
        recent = np.zeros((1, len(constant)))
        yield recent
        while True:
            following = recent + (recent.dot(linear) + constant)
            yield following
            if len(recent) < _MOST_STEPS_AT_ONCE:
                following = np.vstack([recent, following])
                linear, constant = 2 * linear + linear.dot(linear), 2 * constant + constant.dot(linear)
            recent = following

    @cached_property
    def bottom(self) -> Floats:
        """Where the descent is heading: the exact answer, less any part along redundant directions."""
        theta = self.curvature.minimiser * self.problem.stretch
        if self.problem.settings.intercept:
            theta = np.append(theta, self.target - theta.dot(self.means[:-1]))
        return theta if self.curvature.unique else self.spectrum.vectors.dot(theta).dot(self.spectrum.vectors)

    @cached_property
    def _region(self) -> Region:
        rounding = ROUNDOFF * self.problem.target_spread * norm(self.curvature.whitener)
        return Region(self.curvature, self.beta(self.bottom), rounding)

    def expected_error(self, gap: Floats) -> Floats:
        """What the check will make of the points `bottom + gap`, as far as the summary can tell."""
        return self._region.relative_error(self.beta(gap), np.abs(gap.dot(self.means)))

    def distance(self, theta: Floats) -> float:
        """From the exact scaled coefficients, relative to their size."""
        gap, size = norm((theta - self.bottom)[: self.size]), norm(self.bottom[: self.size])
        return gap / size if size else gap

    def mean_squares(self, theta: Floats) -> Floats:
        """The mean squared residual, expanded about the bottom so that it falls smoothly to the end."""
        products, best, gap = self.problem.products, self.beta(self.bottom), theta - self.bottom
        slope = -self.curvature.ridge * (self.curvature.ridge * best)
        least = max(products[-1, -1] - best.dot(products[-1, :-1] - slope), 0.0)
        beta = self.beta(gap)
        squares = least + ((beta.dot(products[:-1, :-1]) + 2 * slope) * beta).sum(axis=-1)
        return np.asarray(np.maximum(squares, 0.0) + gap.dot(self.means) ** 2)
