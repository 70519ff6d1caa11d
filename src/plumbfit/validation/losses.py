"""The mean loss of many predictors on held-out rows: squared error, or log loss for a classifier."""

import operator

import numpy as np

from plumbfit.rows import Floats, Rows
from plumbfit.rows.arrays import ROUNDOFF
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.classes import log_losses
from plumbfit.solvers.problem import Problem
from plumbfit.summary import CrossProducts, Sample

_LOSS_ACCURACY = 1e-7


def held_out_loss(problem: Problem, test: Sample, batch: Predictor) -> tuple[float, Floats]:
    """The rows' weight, and one loss for each alpha in the batch. Squared errors are in `target_unit`s."""
    summarised = isinstance(problem.moments, CrossProducts) and not problem.settings.classes
    if summarised and len(test) > test.table.width and not test.is_lighter_than_products:
        summary = test.summary(CrossProducts)
        if (loss := _from_summary(summary, batch, problem.target_unit)) is not None:
            return float(summary.weight), loss
    sums = test.rows.reduce(lambda part: _from_rows(problem, part, batch), operator.add)
    return float(sums[0]), sums[1:] / sums[0]


def _from_summary(summary: CrossProducts, batch: Predictor, unit: float) -> Floats | None:
    """The loss as a quadratic form, or None where the fit is so close that the form cancels to noise."""
    vectors = np.vstack(
        [batch.slopes * summary.unit[:-1, None], np.full_like(batch.level, -summary.unit[-1])]
    )
    vectors /= unit
    means = summary.mean_from(np.append(batch.origin, summary.origin[-1]))
    bias = means.dot(vectors) + (batch.level - summary.origin[-1]) / unit
    loss: Floats = (summary.second.dot(vectors) * vectors).sum(axis=0) + bias * bias
    noise = ROUNDOFF * np.sqrt(summary.variance).dot(np.abs(vectors)) ** 2
    return loss if (noise <= _LOSS_ACCURACY * loss).all() else None


@np.errstate(over="ignore", invalid="ignore")  # Each thread has a state of its own.
def _from_rows(problem: Problem, rows: Rows, batch: Predictor) -> Floats:
    """The total weight, and then the weighted sum of each predictor's losses."""
    scores, y, classes = batch.predict(rows), rows.pick(rows.y), problem.settings.classes
    if classes:
        losses = log_losses(scores.reshape(len(y), -1, problem.settings.equations), y)
    else:
        losses = ((scores - y[:, None]) / problem.target_unit) ** 2
    weights = rows.own_weights()
    return np.append(weights.sum(), weights.dot(losses))
