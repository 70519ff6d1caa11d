"""Scores, pooled over all the held-out rows, in the target's units."""

import math

import numpy as np

from plumbfit.rows import Floats
from plumbfit.rows.arrays import norm

Scores = dict[str, float]


def regression_scores(actual: Floats, predicted: Floats, weights: Floats | None) -> Scores:
    """R^2 compares with the mean of these same rows, and is NaN if they all have one value."""
    shares = np.full(len(actual), 1 / len(actual)) if weights is None else weights / weights.sum()
    roots, errors = np.sqrt(shares), predicted - actual
    moved = actual - actual[0]
    rmse, spread = norm(roots * errors), norm(roots * (moved - shares.dot(moved)))
    ratio = rmse / spread if spread else math.nan
    return {"rmse": rmse, "mae": float(shares.dot(np.abs(errors))), "r2": 1 - ratio * ratio}
