"""The alphas worth trying, from the training rows alone."""

import numpy as np

from plumbfit.rows import Floats
from plumbfit.solvers.problem import Problem

GRID_SIZE = 100
# Against a column's variance, the strongest ridge penalty leaves a thousandth of its coefficient, and the
# weakest changes it by a ten-millionth.
_STRONGEST_RIDGE, _WEAKEST_RIDGE = 1e3, 1e-7
# With more columns than rows, a lasso path ends by interpolating the rows, which is slow and never wins.
_LASSO_SPAN, _WIDE_LASSO_SPAN = 1e-4, 1e-2


def ridge_grid(problem: Problem, size: int = GRID_SIZE) -> Floats:
    """From a penalty that leaves almost nothing, down to one that changes almost nothing."""
    variances = _scaled_variances(problem)
    return np.geomspace(_STRONGEST_RIDGE * variances.max(), _WEAKEST_RIDGE * variances.min(), size)


def lasso_grid(problem: Problem, gradient: Floats) -> Floats:
    """From the weakest penalty that leaves every coefficient at 0, given the gradient in `beta` there."""
    share, is_tall = problem.settings.l1_share, problem.moments.count > len(problem.active)
    steepest = float(np.abs(gradient / problem.stretch).max(initial=0.0)) * problem.target_unit
    strongest, span = steepest / share or 1.0, _LASSO_SPAN if is_tall else _WIDE_LASSO_SPAN
    # The lasso's part follows the target's unit and the ridge's does not, so both have to become weak.
    weak_ridge = span * _scaled_variances(problem).min() / (1 - share) if share < 1 else np.inf
    return np.geomspace(strongest, min(strongest * span, weak_ridge), GRID_SIZE)


def _scaled_variances(problem: Problem) -> Floats:
    if not len(problem.active) or (problem.settings.scaler == "zscore" and problem.settings.intercept):
        return np.ones(1)
    return np.asarray(np.clip(problem.stretch, 1e-140, 1e140) ** -2)
