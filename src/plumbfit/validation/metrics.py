"""Mergeable tallies of predictions, and the scores that come of them, pooled over all the rows."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from plumbfit.rows import Floats, Index
from plumbfit.rows.arrays import norm
from plumbfit.summary.histogram import Histogram, Keys, merge_each, ordered_keys

Scores = dict[str, float]

# AUC is exact up to this many distinct scores, over all the classes. Beyond, neighbouring ones count as ties.
_MOST_SCORES = 2**18
# BLAS rounds a row by its place in a block, so equal rows' scores differ in their last few bits.
_BITS_IGNORED = np.uint64(16)


@dataclass(frozen=True)
class Errors:
    """Of a regression, in the target's units. Spreads are kept as roots, which cannot overflow."""

    weight: float
    rmse: float
    mae: float
    origin: float
    mean: float
    """Of the actual values, from `origin`."""
    spread: float

    @classmethod
    def of(cls, actual: Floats, predicted: Floats, weights: Floats) -> Errors:
        total, errors, moved = float(weights.sum()), predicted - actual, actual - actual[0]
        shares = weights / total
        roots, mean = np.sqrt(shares), float(shares.dot(moved))
        mae = float(shares.dot(np.abs(errors)))
        return cls(total, norm(roots * errors), mae, float(actual[0]), mean, norm(roots * (moved - mean)))

    def merge(self, other: Errors) -> Errors:
        weight = self.weight + other.weight
        mine, theirs = self.weight / weight, other.weight / weight
        a, b, gap = (
            math.sqrt(mine),
            math.sqrt(theirs),
            (other.origin - self.origin) + (other.mean - self.mean),
        )
        rmse, mae = math.hypot(a * self.rmse, b * other.rmse), mine * self.mae + theirs * other.mae
        spread = math.hypot(a * self.spread, b * other.spread, a * b * gap)
        return Errors(weight, rmse, mae, self.origin, self.mean + theirs * gap, spread)

    def scores(self) -> Scores:
        """R^2 compares with these same rows' mean, and is NaN if they are all equal."""
        ratio = self.rmse / self.spread if self.spread else math.nan
        return {"rmse": self.rmse, "mae": self.mae, "r2": 1 - ratio * ratio}


@dataclass(frozen=True, eq=False)
class Guesses:
    """Of a classifier."""

    sums: Floats
    """Of the weights, the weighted losses and the weights of the right guesses."""
    rankings: list[Histogram]
    """For each class against the rest: by score, the weight of its rows and of the others."""

    @classmethod
    def of(cls, classes: Index, log_probabilities: Floats, weights: Floats) -> Guesses:
        losses = -log_probabilities[np.arange(len(classes)), classes]
        right = _ranks(log_probabilities).argmax(axis=1) == classes
        sums = np.array([weights.sum(), weights.dot(losses), weights[right].sum()])
        scores = dict(enumerate(log_probabilities.T))
        if len(scores) == 2:
            scores = {1: scores[1] - scores[0]}
        sides = {k: np.column_stack([weights * (classes == k), weights * (classes != k)]) for k in scores}
        most = _MOST_SCORES // len(scores)
        return cls(sums, [Histogram.of(_ranks(scores[k]), sides[k], most) for k in scores])

    def merge(self, other: Guesses) -> Guesses:
        return Guesses(self.sums + other.sums, merge_each(self.rankings, other.rankings))

    def scores(self) -> Scores:
        """With three or more classes, AUC is the plain mean over the classes that occur."""
        weight, loss, right = self.sums.tolist()
        if math.isnan(loss):  # A row overflowed, so it has no class and no rank either.
            return dict.fromkeys(("log_loss", "accuracy", "auc"), math.nan)
        areas = [
            _area_under_roc(*each.totals.T / weight)
            for each in self.rankings
            if each.totals.any(axis=0).all()
        ]
        auc = sum(areas) / len(areas) if areas else math.nan
        return {"log_loss": loss / weight, "accuracy": min(right / weight, 1.0), "auc": auc}


def _ranks(scores: Floats) -> Keys:
    """Whole numbers that sort as the scores do, and tie where those differ by rounding alone."""
    half = np.uint64(2 ** (int(_BITS_IGNORED) - 1))
    return (ordered_keys(scores) + half) >> _BITS_IGNORED << _BITS_IGNORED


def _area_under_roc(positives: Floats, negatives: Floats) -> float:
    """The chance that a positive row outscores a negative one, with a tie worth a half."""
    return min(
        float(positives.dot(negatives.cumsum() - negatives / 2) / positives.sum() / negatives.sum()), 1.0
    )
