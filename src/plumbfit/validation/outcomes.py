"""What a model predicts, and how that is scored: a number, a number by way of its logarithm, or a class."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from plumbfit.rows import Floats, Rows, RowSet
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.classes import class_weights, log_probabilities
from plumbfit.solvers.problem import Problem
from plumbfit.validation.metrics import Errors, Guesses


@dataclass(frozen=True)
class Outcome:
    """A row's prediction is the number in the target's units, or each class's log probability."""

    classes: int = 0
    log: bool = False

    def log_smearing(self, problem: Problem, predictor: Predictor) -> float:
        """The mean of logarithms is not the logarithm of the mean. Duan's estimate of the gap is the log of
        the training rows' mean of `exp(residual)`, which holds however the residuals are distributed."""
        return _log_mean_exp(problem, predictor) if self.log else 0.0

    def predictions(self, scores: Floats, log_smearing: float) -> Floats:
        scores = scores[:, None] if scores.ndim == 1 else scores
        if self.classes:
            return log_probabilities(scores)
        with np.errstate(over="ignore"):
            return np.exp(scores + log_smearing) if self.log else scores

    def baseline(self, problem: Problem) -> Floats:
        """The prediction of a model with no features: the training rows' mean, or each class's share."""
        if not self.classes:
            return np.array(
                [math.exp(_log_mean_exp(problem, None)) if self.log else problem.moments.mean[-1]]
            )
        shares = class_weights(problem.sample.rows, self.classes) / problem.moments.weight
        # A class that these rows lack is given half a row, so that its loss is finite.
        shares[shares == 0] = 0.5 / len(problem.sample)
        return np.asarray(np.log(shares / shares.sum()))

    def losses(self, rows: Rows, predictions: Floats, unit: float) -> Floats:
        """Each row's log loss, or its squared error in `unit`s."""
        if self.classes:
            return -predictions[np.arange(len(rows)), rows.pick(rows.y).astype(np.intp)]
        return ((predictions[:, 0] - self.actual(rows)) / unit) ** 2

    def tally(self, rows: Rows, predictions: Floats) -> Any:
        """Something with `merge` and `scores`."""
        if self.classes:
            return Guesses.of(rows.pick(rows.y).astype(np.intp), predictions, rows.own_weights())
        return Errors.of(self.actual(rows), predictions[:, 0], rows.own_weights())

    def actual(self, rows: Rows) -> Floats:
        return np.exp(rows.pick(rows.y)) if self.log else rows.pick(rows.y)


def _log_mean_exp(problem: Problem, predictor: Predictor | None) -> float:
    """Of the target, less its prediction if there is one."""

    def log_sum(part: Rows) -> float:
        values = part.pick(part.y) - (predictor.predict(part) if predictor else 0.0)
        largest = values.max()
        return float(largest + np.log(part.own_weights().dot(np.exp(values - largest))))

    rows: RowSet = problem.sample.rows
    return rows.reduce(log_sum, lambda a, b: float(np.logaddexp(a, b))) - math.log(problem.moments.weight)
