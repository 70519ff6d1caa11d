"""The check of a lasso that has cross-products, and the correction that the same pass over the rows gives.

Take any subgradient `e` at a point. Among the answers that use only some columns, the best is within
`norm(W' e)` of that point, in the norm of their Hessian. That also limits how far any other column's gradient
can move. So if each of those clears its threshold by as much, the best answer of all leaves them at 0.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from plumbfit.rows import Flags, Floats
from plumbfit.rows.arrays import norm
from plumbfit.solvers.check import Enclosure, held_by_ridge, whitened_gradient
from plumbfit.solvers.curvature import QR_NOISE, Curvature, factorise
from plumbfit.solvers.penalty import Penalty
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.residuals import Residuals


@dataclass(frozen=True, eq=False)
class Optimality:
    problem: Problem
    penalty: Penalty
    _factored: dict[bytes, Curvature] = field(default_factory=dict)

    def curvature(self, chosen: Flags) -> Curvature:
        """Of the chosen columns. Passes mostly ask about the same ones, so the last is kept."""
        key = chosen.tobytes()
        if key not in self._factored:
            self._factored.clear()
            self._factored[key] = factorise(self.problem, self.penalty.ridge, np.flatnonzero(chosen))
        return self._factored[key]

    def enclose(self, residuals: Residuals) -> Enclosure:
        """A region around the measured point that holds the exact answer."""
        beta, subgradient, error = self._measured(residuals)
        clearance = self.penalty.thresholds - np.abs(residuals.gradient) - error - residuals.row_error
        chosen = (beta != 0) | (clearance <= 0)
        while True:
            curvature = self.curvature(chosen)
            radius = self._radius(curvature, residuals, beta[chosen], subgradient[chosen], error[chosen])
            # A standard column has norm 1, so its gradient moves no further than the fitted values do.
            close = ~chosen & (clearance <= 2 * radius)
            if math.isinf(radius) or not close.any():
                force = (np.abs(subgradient) + error)[chosen] + residuals.row_error + 2 * radius
                limits = held_by_ridge(force, curvature.ridge)
                return Enclosure(curvature, residuals, np.zeros(len(force)), radius, limits)
            chosen = chosen | close

    def correction(self, residuals: Residuals) -> Floats:
        """What to take from the measured point: Newton steps, cut short where a coefficient reaches 0."""
        beta, subgradient, error = self._measured(residuals)
        joining = (beta == 0) & (np.abs(subgradient) > error + residuals.row_error)
        signs, taken = np.where(joining, -np.sign(subgradient), np.sign(beta)), np.zeros(len(beta))
        while True:
            members, step = signs != 0, np.zeros(len(beta))
            whitener = self.curvature(members).whitener
            step[members] = whitener.dot(subgradient[members].dot(whitener))
            left = beta - taken
            crossing = np.flatnonzero(step * signs > np.abs(left))
            if not len(crossing):
                return taken + step
            lengths = np.abs(left[crossing] / step[crossing])
            length = lengths.min()
            taken, subgradient = taken + length * step, (1 - length) * subgradient
            leaving = crossing[lengths == length]
            taken[leaving], signs[leaving] = beta[leaving], 0.0

    def _measured(self, residuals: Residuals) -> tuple[Floats, Floats, Floats]:
        """The point, a subgradient there, and a bound on the error of that."""
        beta = residuals.slopes * self.problem.spread
        # The penalty rests on the scales, which carry the summary's rounding.
        error = residuals.gradient_error + self.problem.rounding * self.penalty.size(beta)
        return beta, self.penalty.subgradient(residuals.gradient, beta), error

    def _radius(
        self, curvature: Curvature, residuals: Residuals, beta: Floats, subgradient: Floats, error: Floats
    ) -> float:
        if not curvature.slack < 1:
            return math.inf
        whitened, doubt = whitened_gradient(curvature, residuals, subgradient, error)
        radius = norm(whitened) + doubt
        # Along a redundant direction only the penalty changes. A tie to within rounding counts as exact, as
        # the redundancy itself does. Any steeper slope leads to a better answer, some way off.
        redundant, penalty = curvature.redundant, self.penalty[curvature.columns]
        noise = residuals.row_error + QR_NOISE * residuals.mean_square**0.5
        slope = norm(subgradient.dot(redundant)) - norm((error + noise).dot(np.abs(redundant)))
        if slope > 0:
            ratio = slope / float(penalty.thresholds.min())
            radius += penalty.distance_within_ball(ratio, beta, residuals.mean_square)
        return radius / (1 - curvature.slack)
