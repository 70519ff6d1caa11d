"""The least-squares objective as gradient descent meets it: in the user's scaling, intercept last."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from plumbfit.findings import InputError
from plumbfit.rows import Floats
from plumbfit.rows.arrays import ROUNDOFF, is_extreme, norm
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.check import Region
from plumbfit.solvers.curvature import factorise
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.spectrum import Spectrum

_MOST_STEPS_AT_ONCE = 4096


class Landscape:
    """A point `theta` holds the scaled coefficients and the intercept, over the problem's `target_unit`."""

    def __init__(self, problem: Problem, alpha: float) -> None:
        self.problem, self.alpha = problem, alpha
        settings, active, stretch = problem.settings, problem.active, problem.stretch
        if is_extreme(stretch):
            raise InputError("These columns are too large or too small to descend on unscaled. Use a scaler.")
        self.curvature = factorise(problem, problem.ridge(alpha))
        root, projection = self.curvature.root / stretch, self.curvature.projection
        self._size = len(active)

        # A scaled target starts the intercept from the target's mean, and measures gradients in its spread.
        self._target = 0.0 if settings.scale_target else problem.origin[-1] / problem.target_unit
        self._target += 0.0 if settings.scale_target else problem.target_mean
        scaled = settings.scale_target and problem.target_spread > 0
        self.gradient_unit = 1 / problem.target_spread if scaled else problem.target_unit

        # The mean residual is `theta @ _means - _target`, and its square is one more term of the cost.
        self._means = np.zeros(self._size)
        if settings.intercept:
            moments, scaling = problem.moments, problem.scaling
            offsets = moments.mean_from(np.append(scaling.centre, 0.0))[active]
            self._means = np.append(offsets * (moments.unit[active] / scaling.scale[active]), 1.0)
            root = np.vstack([np.column_stack([root, np.zeros(len(root))]), self._means])
            projection = np.append(projection, self._target)
        self.hessian: Floats = root.T.dot(root)
        self._pull: Floats = projection.dot(root)
        self.spectrum = Spectrum.of(root)

    def gradient(self, theta: Floats) -> Floats:
        gradient: Floats = theta.dot(self.hessian) - self._pull
        return gradient

    def trajectory(self, rate: float) -> Iterator[Floats]:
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
            theta = np.append(theta, self._target - theta.dot(self._means[:-1]))
        return theta if self.curvature.unique else self.spectrum.vectors.dot(theta).dot(self.spectrum.vectors)

    @cached_property
    def _region(self) -> Region:
        rounding = ROUNDOFF * self.problem.target_spread * norm(self.curvature.whitener)
        return Region(self.curvature, self._beta(self.bottom), rounding)

    def expected_error(self, gap: Floats) -> Floats:
        """What the check will make of the points `bottom + gap`, as far as the summary can tell."""
        return self._region.relative_error(self._beta(gap), np.abs(gap.dot(self._means)))

    def distance(self, theta: Floats) -> float:
        """From the exact scaled coefficients, relative to their size."""
        gap, size = norm((theta - self.bottom)[: self._size]), norm(self.bottom[: self._size])
        return gap / size if size else gap

    def mean_squares(self, theta: Floats) -> Floats:
        """The mean squared residual, expanded about the bottom so that it falls smoothly to the end."""
        products, best, gap = self.problem.products, self._beta(self.bottom), theta - self.bottom
        slope = -self.curvature.ridge * (self.curvature.ridge * best)
        least = max(products[-1, -1] - best.dot(products[-1, :-1] - slope), 0.0)
        beta = self._beta(gap)
        squares = least + ((beta.dot(products[:-1, :-1]) + 2 * slope) * beta).sum(axis=-1)
        return np.asarray(np.maximum(squares, 0.0) + gap.dot(self._means) ** 2)

    def predictor(self, theta: Floats) -> Predictor:
        beta, problem = self._beta(theta), self.problem
        residual = theta.dot(self._means) - self._target
        return problem.predictor(beta, residual + problem.target_mean - beta.dot(problem.mean))

    def _beta(self, theta: Floats) -> Floats:
        return theta[..., : self._size] / self.problem.stretch
