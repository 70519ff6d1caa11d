"""The elastic net's penalty on the standard coefficients, and what it says about an answer's distance."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from plumbfit.rows import Floats, Index
from plumbfit.rows.arrays import SMALLEST, norm
from plumbfit.solvers.problem import Problem

# In the frame no gradient at the answer reaches 2, so a higher threshold holds its coefficient no firmer.
_HIGHEST_THRESHOLD = 16.0
# Any stiffer, and its square would overflow.
_STIFFEST_RIDGE = 2.0**500
# A ridge this slight picks the smallest of equal answers to five digits, and moves any other by its own size.
_TIE_BREAKER = 2.0**-33
_MOST_OF_THRESHOLD = 2.0**-20


@dataclass(frozen=True, eq=False)
class Penalty:
    """`norm(ridge * beta)^2 / 2 + thresholds @ abs(beta)`.

    For several alphas, each has a row. A classifier's `beta` has a row for each equation instead, and ends
    with the intercept, whose ridge and threshold are 0.
    """

    ridge: Floats
    thresholds: Floats

    @classmethod
    def of(cls, problem: Problem, alpha: Floats | float, columns: Index | slice = slice(None)) -> Penalty:
        """A lasso's or an elastic net's, for regression."""
        share, stretch = problem.settings.l1_share, problem.stretch[columns]
        with np.errstate(over="ignore", under="ignore"):
            ridge = np.multiply.outer(np.sqrt(alpha * (1 - share)), stretch)
            thresholds = np.multiply.outer(alpha * share / np.float64(problem.target_unit), stretch)
        return cls(np.minimum(ridge, _STIFFEST_RIDGE), thresholds.clip(SMALLEST, _HIGHEST_THRESHOLD))

    def __getitem__(self, key: Index | int) -> Penalty:
        return Penalty(self.ridge[key], self.thresholds[key])

    def __call__(self, beta: Floats) -> float:
        shrunk = self.ridge * beta
        corners = float(np.abs(beta).dot(self.thresholds).sum()) if self.has_corners else 0.0
        return float(np.vdot(shrunk, shrunk)) / 2 + corners

    @cached_property
    def has_corners(self) -> bool:
        return bool(self.thresholds.any())

    def rise_of_corners(self, beta: Floats, step: Floats) -> float:
        """Taken from the step wherever the sign stays, since a difference would lose its digits."""
        if not self.has_corners:
            return 0.0
        moved = beta + step
        rises = np.where(beta * moved > 0, np.sign(beta) * step, np.abs(moved) - np.abs(beta))
        return float(rises.dot(self.thresholds).sum())

    def pull(self, beta: Floats) -> Floats:
        """The gradient of the smooth part."""
        return self.ridge * (self.ridge * beta)

    @property
    def diagonal(self) -> Floats:
        """What the penalty adds to the Hessian."""
        return self.ridge * self.ridge

    def breaking_ties(self) -> Penalty:
        """With just enough ridge that redundant columns share their effect, as they do in a final answer.

        Held-out rows can tell apart two columns that the training rows cannot, so the share matters to them.
        """
        slight = min(_TIE_BREAKER, _MOST_OF_THRESHOLD * self.thresholds.min(initial=np.inf))
        return replace(self, ridge=np.maximum(self.ridge, slight**0.5))

    def subgradient(self, gradient: Floats, beta: Floats) -> Floats:
        """The objective's smallest subgradient, given the cost's gradient. It is 0 only at an answer."""
        return least_subgradient(gradient + self.pull(beta), self.thresholds, beta)

    def size(self, beta: Floats) -> Floats:
        """How large the penalty's own part of each entry of a subgradient can be."""
        return np.abs(self.pull(beta)) + self.thresholds

    def distance_within_ball(self, ratio: float, beta: Floats, mean_square: float) -> float:
        """A bound on `d = norm_H(beta - exact)` from a subgradient `e` with `abs(e) <= ratio * thresholds`.

        It needs no curvature. By convexity `d^2 <= e @ (beta - exact) <= ratio * (l1(beta) + l1(exact))`,
        where `l1` is weighted by the thresholds. And `l1(exact)` exceeds `l1(beta)` by no more than the
        smooth part falls between them, which is at most `d` times the residuals' norm.
        """
        residuals = math.hypot(mean_square**0.5, norm(self.ridge * beta))
        return math.sqrt(2 * ratio * float(self.thresholds.dot(np.abs(beta)))) + ratio * residuals


def least_subgradient(gradient: Floats, thresholds: Floats, beta: Floats) -> Floats:
    """Of a smooth function with this gradient, plus `thresholds @ abs(beta)`."""
    pull = np.where(beta != 0, np.copysign(thresholds, beta), -gradient.clip(-thresholds, thresholds))
    return gradient + pull
