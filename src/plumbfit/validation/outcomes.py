"""What a model predicts, and how that is scored: a number, a number by way of its logarithm, or a class."""

from dataclasses import dataclass

import numpy as np

from plumbfit.rows import Floats, Rows
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.classes import log_probabilities
from plumbfit.validation.metrics import Scores, classification_scores, regression_scores


@dataclass(frozen=True)
class Outcome:
    """A row's prediction is the number in the target's units, or each class's log probability."""

    classes: int = 0
    log: bool = False

    @property
    def width(self) -> int:
        return self.classes or 1

    def log_smearing(self, predictor: Predictor, training: Rows) -> float:
        """The mean of logarithms is not the logarithm of the mean. Duan's estimate of the gap is the log of
        the training rows' mean of `exp(residual)`, which holds however the residuals are distributed."""
        if not self.log:
            return 0.0
        residuals = training.pick(training.y) - predictor.predict(training)
        largest = residuals.max()
        return float(largest + np.log(shares_of(training).dot(np.exp(residuals - largest))))

    def predictions(self, scores: Floats, log_smearing: float) -> Floats:
        scores = scores[:, None] if scores.ndim == 1 else scores
        if self.classes:
            return log_probabilities(scores)
        with np.errstate(over="ignore"):
            return np.exp(scores + log_smearing) if self.log else scores

    def baseline(self, training: Rows) -> Floats:
        """The prediction of a model with no features: the mean, or each class's share."""
        shares = shares_of(training)
        if not self.classes:
            return np.array([shares.dot(self._actual(training))])
        totals = np.bincount(training.pick(training.y).astype(np.intp), shares, self.classes)
        # A class that these rows lack is given half a row, so that its loss is finite.
        totals[totals == 0] = 0.5 / len(training)
        return np.asarray(np.log(totals / totals.sum()))

    def losses(self, rows: Rows, predictions: Floats, unit: float) -> Floats:
        """Each row's log loss, or its squared error in `unit`s."""
        if self.classes:
            return -predictions[np.arange(len(rows)), rows.pick(rows.y).astype(np.intp)]
        return ((predictions[:, 0] - self._actual(rows)) / unit) ** 2

    def scores(self, rows: Rows, predictions: Floats) -> Scores:
        if self.classes:
            return classification_scores(rows.pick(rows.y).astype(np.intp), predictions, shares_of(rows))
        return regression_scores(self._actual(rows), predictions[:, 0], shares_of(rows))

    def _actual(self, rows: Rows) -> Floats:
        return np.exp(rows.pick(rows.y)) if self.log else rows.pick(rows.y)


def shares_of(rows: Rows) -> Floats:
    """The rows' weights, scaled to add up to 1."""
    if rows.weights is None:
        return np.full(len(rows), 1 / len(rows))
    weights = rows.pick(rows.weights)
    return np.asarray(weights / weights.sum())
