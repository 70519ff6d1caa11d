"""The coordinates that gradient descent works in: the user's scaling, with the intercept last."""

import numpy as np

from plumbfit.findings import InputError
from plumbfit.rows import Floats
from plumbfit.rows.arrays import is_extreme
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.problem import Problem


class Coordinates:
    """A point `theta` holds the scaled coefficients and the intercept, over the problem's `target_unit`.

    The mean residual there is `theta @ means - target`, and its square is one term of a least-squares cost.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        settings, active = problem.settings, problem.active
        if is_extreme(problem.stretch):
            raise InputError("These columns are too large or too small to descend on unscaled. Use a scaler.")
        self.size = len(active)

        # A scaled target starts the intercept from the target's mean, and measures gradients in its spread.
        self.target = 0.0 if settings.scale_target else problem.origin[-1] / problem.target_unit
        self.target += 0.0 if settings.scale_target else problem.target_mean
        scaled = settings.scale_target and problem.target_spread > 0
        self.gradient_unit = 1 / problem.target_spread if scaled else problem.target_unit

        self.means = np.zeros(self.size)
        if settings.intercept:
            moments, scaling = problem.moments, problem.scaling
            offsets = moments.mean_from(np.append(scaling.centre, 0.0))[active]
            self.means = np.append(offsets * (moments.unit[active] / scaling.scale[active]), 1.0)

    def beta(self, theta: Floats) -> Floats:
        return theta[..., : self.size] / self.problem.stretch

    def steepness(self, gradient: Floats) -> Floats:
        """The largest absolute entry of each gradient, in the units of `tol`."""
        return np.asarray(np.abs(gradient).max(axis=-1, initial=0.0) * self.gradient_unit)

    def predictor(self, theta: Floats) -> Predictor:
        beta, problem = self.beta(theta), self.problem
        residual = theta.dot(self.means) - self.target
        return problem.predictor(beta, residual + problem.target_mean - beta.dot(problem.mean))
