"""A fit's scores on rows that it did not learn from."""

import math

import numpy as np

from plumbfit.findings import Finding, InputError, fitting
from plumbfit.findings.wording import counted
from plumbfit.model.fitted import Evaluation, Scores
from plumbfit.model.options import Options
from plumbfit.rows import Floats, Rows
from plumbfit.solvers.settings import Settings
from plumbfit.validation.assignment import held_out
from plumbfit.validation.folds import DEFAULT_FOLDS, Folds, k_folds
from plumbfit.validation.held_out import (
    cross_predict,
    has_leave_one_out_formula,
    leave_one_out,
    refuse_too_many,
)
from plumbfit.validation.metrics import regression_scores
from plumbfit.validation.training import Training


def split_off_test(rows: Rows, fraction: float, seed: int) -> tuple[Rows, Rows]:
    """The training rows and the test rows."""
    share = max(round(fraction * len(rows)), 1)
    if len(rows) - share < 2:
        raise InputError(
            f"A test size of {fraction:g} leaves fewer than 2 of the {len(rows):,} rows to train on."
        )
    test = held_out(len(rows), share, seed)
    return rows.select(rows.index[~test]), rows.select(rows.index[test])


def plan_folds(rows: Rows, options: Options, settings: Settings) -> Folds | None:
    """The folds to refit, or None where leave-one-out needs no refits."""
    count = len(rows) if options.folds == "loo" else int(options.folds or min(DEFAULT_FOLDS, len(rows)))
    if count > len(rows):
        raise InputError(
            f"{counted(len(rows), 'row')} cannot fill {count:,} folds. Use fewer folds, or 'loo'."
        )
    if count == len(rows) and has_leave_one_out_formula(settings):
        return None
    refuse_too_many(count)
    return k_folds(rows, count, options.seed)


def cross_validate(training: Training, folds: Folds | None) -> tuple[Evaluation | None, list[Finding]]:
    rows, settings = training.problem.sample.rows, training.problem.settings
    result = leave_one_out(training) if folds is None else cross_predict(folds, settings)
    if result.diverged_folds:
        return None, [fitting.diverged_in_folds(result.diverged_folds)]
    method = "leave-one-out" if folds is None or len(folds) == len(rows) else f"{len(folds)}-fold"
    method += ", nested" if settings.tuned else ""
    return _evaluation(method, rows, rows.pick(result.predictions), rows.pick(result.baseline)), []


def score_test(training: Training, rows: Rows) -> Evaluation:
    baseline = np.full(len(rows), training.problem.moments.mean[-1])
    return _evaluation("test", rows, training.solution.predictor.predict(rows), baseline)


def _evaluation(method: str, rows: Rows, predictions: Floats, baseline: Floats) -> Evaluation:
    actual, weights = rows.pick(rows.y), None if rows.weights is None else rows.pick(rows.weights)

    def scored(predicted: Floats) -> Scores:
        return {name: finite(value) for name, value in regression_scores(actual, predicted, weights).items()}

    return Evaluation(method, len(rows), scored(predictions), scored(baseline))


def finite(value: float) -> float | None:
    return value if math.isfinite(value) else None
