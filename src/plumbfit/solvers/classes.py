"""From a classifier's scores to probabilities and losses.

Scores run along the last axis. Two classes have one: the log odds of the second. More have one each.
"""

import operator

import numpy as np

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted
from plumbfit.rows import Floats, Index, Rows, RowSet

MOST_CLASSES = 100


def too_many_classes(name: str | None = None, hint: str = "") -> InputError:
    target = "The target" if name is None else f"The target {quoted(name)}"
    return InputError(
        f"{target} has more than the limit of {MOST_CLASSES} classes. "
        f"Merge the rare ones or, if it is a quantity, fit a regression.{hint}"
    )


def class_totals(rows: RowSet, classes: int) -> Floats:
    """A line with each class's number of rows, and a line with its weight."""

    def totals(part: Rows) -> Floats:
        labels = part.pick(part.y).astype(np.intp)
        counts = np.bincount(labels, minlength=classes)
        weights = counts if part.weights is None else np.bincount(labels, part.pick(part.weights), classes)
        return np.array([counts, weights], dtype=np.float64)

    return rows.reduce(totals, operator.add)


def class_counts(rows: RowSet, classes: int) -> Index:
    return np.asarray(class_totals(rows, classes)[0], dtype=np.intp)


def class_weights(rows: RowSet, classes: int) -> Floats:
    return np.asarray(class_totals(rows, classes)[1])


def log_probabilities(scores: Floats) -> Floats:
    """One for each class, along the last axis."""
    if scores.shape[-1] == 1:
        shared = np.log1p(np.exp(-np.abs(scores)))
        return np.concatenate([np.minimum(-scores, 0.0) - shared, np.minimum(scores, 0.0) - shared], axis=-1)
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True)))


def probabilities(scores: Floats) -> Floats:
    return np.exp(log_probabilities(scores))


def log_losses(scores: Floats, y: Floats) -> Floats:
    """Minus the log probability of each row's class, whose number `y` holds. Rows are the first axis."""
    if scores.shape[-1] == 1:
        against = scores[..., 0].T * (1.0 - 2.0 * y)
        return np.asarray(np.maximum(against, 0.0) + np.log1p(np.exp(-np.abs(against)))).T
    return np.asarray(-log_probabilities(scores)[np.arange(len(y)), ..., y.astype(np.intp)])


def odds_ratios(slopes: Floats) -> Floats:
    """From slopes with a line for each equation. Each of three or more classes is set against their mean."""
    with np.errstate(over="ignore"):
        return np.asarray(np.exp(slopes - slopes.mean(axis=0) if len(slopes) > 1 else slopes))
