"""The result that every solver gives."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from plumbfit.findings import Finding
from plumbfit.rows import Floats
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.curvature import Curvature

VERIFIED_WITHIN = 1e-6


@dataclass(frozen=True)
class Check:
    """The verdict on an answer, reached from the rows.

    `error_bound` bounds the relative 2-norm error of the scaled coefficients or, where those are not unique,
    of the fitted values.
    """

    error_bound: float
    of: Literal["coefficients", "fitted values"] = "coefficients"

    @property
    def verified(self) -> bool:
        return self.error_bound <= VERIFIED_WITHIN

    def __repr__(self) -> str:
        return f"Check(verified={self.verified}, error_bound={self.error_bound:.2g})"


@dataclass(frozen=True)
class Descent:
    """How a run of gradient descent was set up, and where it ended."""

    learning_rate: float
    critical_learning_rate: float
    condition_number: float
    distance_from_exact: float
    """In the scaled coefficients, relative to their 2-norm."""


@dataclass(frozen=True, eq=False)
class Solution:
    """A solver's final answer, with its check."""

    solver: str
    predictor: Predictor
    intercept: Floats | float
    cost: float
    check: Check
    iterations: int
    findings: tuple[Finding, ...] = ()
    cost_history: Floats = field(default_factory=lambda: np.empty(0))
    """The cost before the first update and after each one, for solvers that descend."""
    descent: Descent | None = None
    residual_spread: float = math.nan
    """The root mean squared residual of a regression, which stays finite where the cost overflows."""
    curvature: Curvature | None = None
    """The factored Hessian, if the solver made one that the standard errors can use."""


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """How much an unpenalised answer would vary from one sample of rows to the next."""

    std_errors: Floats
    """One row for each equation: the features, then the intercept. NaN for a constant or redundant column."""
    degrees_of_freedom: float
    """Of Student's t; infinite where the normal distribution applies."""
    band: "Band | None" = None


@dataclass(frozen=True, eq=False)
class Band:
    """A new row's error has the deviation `hypot(noise / sqrt(weight), norm(z @ root))`, where `z` is
    `(x - centre) / scale` and then 1."""

    noise: float
    centre: Floats
    scale: Floats
    root: Floats
