"""A problem restated for scikit-learn, which gets the rows already encoded and scaled."""

import math
import operator
import time
import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import ElasticNet, LinearRegression, LogisticRegression, Ridge

from plumbfit.diagnosis.answer import Answer
from plumbfit.rows import Block, Floats, Rows
from plumbfit.solvers.classes import log_losses
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.wide.shape import is_wide

# Far tighter than its defaults, so that a difference means more than an early stop.
_TOL = 1e-10
# Its slowest solvers read every cell in each iteration, so this many reads take some seconds.
_CELLS_READ, _FEWEST_ITERATIONS, _MOST_ITERATIONS = 2**29, 100, 100_000


def solve(problem: Problem, alpha: float) -> Answer | str:
    """The answer, or the reason why there is none."""
    x, y, weights = _gathered(problem)
    estimator = _estimator(problem, alpha, float(weights.sum()))
    with warnings.catch_warnings(record=True, action="always") as complaints:
        start = time.perf_counter()
        try:
            estimator.fit(x, y, sample_weight=weights)
        except ValueError:
            return "it refused these numbers"
        seconds, cost = time.perf_counter() - start, _cost(problem, estimator, x, y, weights)
    stopped = any(issubclass(each.category, ConvergenceWarning) for each in complaints)
    return Answer(estimator.coef_, cost, seconds, "not-converged" if stopped else "unchecked")


def _blocks(rows: Rows) -> list[Block]:
    return list(rows.blocks())


def _gathered(problem: Problem) -> tuple[Floats, Floats, Floats]:
    blocks, scaling = problem.sample.rows.reduce(_blocks, operator.add), problem.scaling
    x = np.concatenate([block.x for block in blocks])
    x -= scaling.centre * problem.settings.intercept
    x /= scaling.scale
    x[:, scaling.constant] = 0
    weights = [block.own_weights() for block in blocks]
    return x, np.concatenate([block.y for block in blocks]), np.concatenate(weights)


def _estimator(problem: Problem, alpha: float, total_weight: float) -> Any:
    """Ridge and logistic regression set their penalty against the sum of the losses, not the mean."""
    settings, rows = problem.settings, problem.sample.rows
    l1_ratio, intercept = settings.l1_share if alpha else 0.0, settings.intercept
    affordable = _CELLS_READ // (len(rows) * rows.width * settings.equations)
    limits = {"tol": _TOL, "max_iter": min(max(affordable, _FEWEST_ITERATIONS), _MOST_ITERATIONS)}
    if settings.classes:
        solver = (
            "saga" if l1_ratio else "newton-cg" if is_wide(rows, settings.equations) else "newton-cholesky"
        )
        strength = 1 / (alpha * total_weight) if alpha else math.inf
        return LogisticRegression(
            C=strength, l1_ratio=l1_ratio, solver=solver, fit_intercept=intercept, random_state=0, **limits
        )
    if l1_ratio:
        return ElasticNet(alpha, l1_ratio=l1_ratio, fit_intercept=intercept, **limits)
    if alpha:
        return Ridge(alpha * total_weight, fit_intercept=intercept)
    return LinearRegression(fit_intercept=intercept)


def _cost(problem: Problem, estimator: Any, x: Floats, y: Floats, weights: Floats) -> float:
    scores = x.dot(np.atleast_2d(estimator.coef_).T) + estimator.intercept_
    losses = log_losses(scores, y) if problem.settings.classes else (scores[:, 0] - y) ** 2 / 2
    return float(np.average(losses, weights=weights))
