"""Scores, pooled over all the held-out rows. `shares` are the rows' weights, and add up to 1."""

import math

import numpy as np

from plumbfit.rows import Flags, Floats, Index
from plumbfit.rows.arrays import norm

Scores = dict[str, float]


def regression_scores(actual: Floats, predicted: Floats, shares: Floats) -> Scores:
    """In the target's units. R^2 compares with these same rows' mean, and is NaN if they are all equal."""
    roots, errors = np.sqrt(shares), predicted - actual
    moved = actual - actual[0]
    rmse, spread = norm(roots * errors), norm(roots * (moved - shares.dot(moved)))
    ratio = rmse / spread if spread else math.nan
    return {"rmse": rmse, "mae": float(shares.dot(np.abs(errors))), "r2": 1 - ratio * ratio}


def classification_scores(classes: Index, log_probabilities: Floats, shares: Floats) -> Scores:
    """With three or more classes, AUC is the plain mean over the classes of each against the rest."""
    count = log_probabilities.shape[1]
    if count == 2:
        areas = [_area_under_roc(classes == 1, log_probabilities[:, 1] - log_probabilities[:, 0], shares)]
    else:
        areas = [_area_under_roc(classes == k, log_probabilities[:, k], shares) for k in np.unique(classes)]
    return {
        "log_loss": float(-shares.dot(log_probabilities[np.arange(len(classes)), classes])),
        "accuracy": float(np.average(log_probabilities.argmax(axis=1) == classes, weights=shares)),
        "auc": sum(areas) / len(areas),
    }


def _area_under_roc(positive: Flags, scores: Floats, shares: Floats) -> float:
    """The chance that a positive row outscores a negative one, with a tie worth a half."""
    ranks = np.unique(scores, return_inverse=True)[1]
    positives, negatives = np.bincount(ranks, shares * positive), np.bincount(ranks, shares * ~positive)
    pairs = positives.sum() * negatives.sum()
    return min(float(positives.dot(negatives.cumsum() - negatives / 2) / pairs), 1.0) if pairs else math.nan
