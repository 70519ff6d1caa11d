"""Choosing alpha by cross-validation, with each fold's own scaler."""

import operator
from dataclasses import dataclass

import numpy as np

from plumbfit.rows import Floats, Rows
from plumbfit.rows.arrays import ROUNDOFF
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.solver import Solver
from plumbfit.summary import CrossProducts, Sample
from plumbfit.validation.folds import Folds

GRID_SIZE = 100
# Against a column's variance, the strongest ridge penalty leaves a thousandth of its coefficient, and the
# weakest changes it by a ten-millionth.
_STRONGEST_RIDGE, _WEAKEST_RIDGE = 1e3, 1e-7
_LOSS_ACCURACY = 1e-7


@dataclass(frozen=True, eq=False)
class Tuning:
    """The held-out loss at each alpha, and the alpha chosen."""

    alphas: Floats
    loss: Floats
    standard_error: Floats
    alpha: float


def tune(solver: Solver, problem: Problem, folds: Folds) -> Tuning:
    """Choose alpha for `problem`, whose rows are those that `folds` splits."""
    settings, unit = problem.settings, problem.target_unit
    alphas = np.array(settings.alphas, dtype=np.float64) if settings.alphas else _grid(problem)
    weights, losses = np.empty(len(folds)), np.empty((len(folds), len(alphas)))
    for fold, split in enumerate(folds):
        path = solver.path(solver.pose(split.train, settings), alphas)
        weights[fold], losses[fold] = _held_out_loss(solver, split.test, path, unit)
    shares = weights / weights.sum()
    loss = shares.dot(losses)
    error = np.sqrt(shares.dot((losses - loss) ** 2) / max(len(folds) - 1, 1))
    best = int(np.nanargmin(loss))
    good_enough = loss[best] + (error[best] if settings.alpha == "1se" else 0.0)
    return Tuning(
        alphas, 2 * problem.cost(loss), 2 * problem.cost(error), float(alphas[loss <= good_enough].max())
    )


def _grid(problem: Problem) -> Floats:
    """From a penalty that leaves almost nothing, down to one that changes almost nothing."""
    variances = np.ones(1)
    if len(problem.active) and not (problem.settings.scaler == "zscore" and problem.settings.intercept):
        variances = np.clip(problem.stretch, 1e-140, 1e140) ** -2
    return np.geomspace(_STRONGEST_RIDGE * variances.max(), _WEAKEST_RIDGE * variances.min(), GRID_SIZE)


def _held_out_loss(solver: Solver, test: Sample, path: Predictor, unit: float) -> tuple[float, Floats]:
    """The weight of the held-out rows, and the mean squared error of each predictor, in `unit`s."""
    if solver.summary is CrossProducts and len(test) > test.table.width:
        summary = test.summary(CrossProducts)
        loss = _loss_from_summary(summary, path, unit)
        if loss is not None:
            return float(summary.weight), loss
    sums = test.rows.reduce(lambda part: _loss_sums(part, path, unit), operator.add)
    return float(sums[0]), sums[1:] / sums[0]


def _loss_from_summary(summary: CrossProducts, path: Predictor, unit: float) -> Floats | None:
    """The loss as a quadratic form, or None where the fit is so close that the form cancels to noise."""
    vectors = np.vstack([path.slopes * summary.unit[:-1, None], np.full_like(path.level, -summary.unit[-1])])
    vectors /= unit
    means = summary.mean_from(np.append(path.origin, summary.origin[-1]))
    bias = means.dot(vectors) + (path.level - summary.origin[-1]) / unit
    loss: Floats = (summary.second.dot(vectors) * vectors).sum(axis=0) + bias * bias
    noise = ROUNDOFF * np.sqrt(summary.variance).dot(np.abs(vectors)) ** 2
    return loss if (noise <= _LOSS_ACCURACY * loss).all() else None


def _loss_sums(rows: Rows, path: Predictor, unit: float) -> Floats:
    sums = np.zeros(1 + path.slopes.shape[-1])
    for x, y, weights in rows.blocks():
        weights = np.ones(len(y)) if weights is None else weights
        sums += np.append(weights.sum(), weights.dot(((path(x) - y[:, None]) / unit) ** 2))
    return sums
