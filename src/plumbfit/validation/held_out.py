"""A prediction for each row, by a model that learned nothing from that row."""

from dataclasses import dataclass

import numpy as np

from plumbfit.findings import InputError
from plumbfit.rows import Block, Floats, Index, Rows
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.auto import EXACT, choose_solver
from plumbfit.solvers.curvature import factorise
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.solver import Solver
from plumbfit.summary import Sample
from plumbfit.validation.folds import Folds, Split
from plumbfit.validation.outcomes import Outcome
from plumbfit.validation.training import blas_threads_for
from plumbfit.validation.tuning import tune

MOST_REFITS = 25_000
# Dividing by `1 - leverage` magnifies the residual's rounding. Rows nearer to 1 than this are refitted.
_LEAST_ROOM = 1e-3


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The rows that were held out, and for each of them, in the form that `Outcome` describes:"""

    rows: Rows
    predictions: Floats
    baseline: Floats
    """What a model with no features predicts."""
    folds: Index
    """The fold that held it out."""
    diverged_folds: int = 0


def fit_split(solver: Solver, split: Split, settings: Settings) -> tuple[Problem, Predictor | None]:
    """A fold's model. Its scaler, its alpha and its coefficients all come from `split.train`."""
    problem = solver.pose(split.train, settings)
    if not settings.tuned:
        alpha = settings.fixed_alpha
    elif len(split.train) > 1:
        alpha = tune(solver, problem, split.inner()).alpha
    else:
        alpha = 1.0  # One row leaves every column constant, so any alpha gives the same model.
    return problem, solver.estimate(problem, alpha)


def refuse_too_many(folds: int) -> None:
    if folds > MOST_REFITS:
        raise InputError(f"That takes {folds:,} refits, and the limit is {MOST_REFITS:,}. Use fewer folds.")


def cross_predict(folds: Folds, settings: Settings, outcome: Outcome) -> HeldOut:
    table = folds.sample.rows
    solver = choose_solver(settings, table)
    predictions, baseline = np.empty((2, len(table.y), outcome.width))
    labels, diverged = np.full(len(table.y), -1), 0
    with blas_threads_for(table.width):
        for fold, split in enumerate(folds):
            problem, predictor = fit_split(solver, split, settings)
            test = split.test.rows
            labels[test.index] = fold
            if predictor is None:
                diverged += 1
            elif outcome.classes or outcome.log:
                baseline[test.index] = outcome.baseline(split.train.rows)
                smearing = outcome.log_smearing(predictor, split.train.rows)
                predictions[test.index] = outcome.predictions(predictor.predict(test), smearing)
            else:  # The summary knows all that is needed, so the training rows stay unread.
                baseline[test.index] = problem.moments.mean[-1]
                predictions[test.index, 0] = predictor.predict(test)
    rows = table if labels.min() >= 0 else table.select(np.flatnonzero(labels >= 0))
    return HeldOut(rows, rows.pick(predictions), rows.pick(baseline), labels[rows.index], diverged)


def has_leave_one_out_formula(settings: Settings, outcome: Outcome, rows: Rows) -> bool:
    """Only plain least squares is untouched by how each left-out row would have moved the scaler."""
    return settings.penalty == "none" and not outcome.log and choose_solver(settings, rows) is EXACT


def leave_one_out(sample: Sample, settings: Settings) -> HeldOut:
    """Leaving a row out divides its residual by `1 - leverage`, so one pass does the work of all refits."""
    problem, rows = EXACT.pose(sample, settings), sample.rows
    curvature = factorise(problem, problem.ridge(0.0))
    predictor, total, mean = (
        problem.predictor(curvature.minimiser),
        problem.moments.weight,
        problem.moments.mean[-1],
    )

    def left_out(block: Block) -> Floats:
        shares = (np.ones(len(block.y)) if block.weights is None else block.weights) / total
        _, room = problem.leverage(block.x, shares, curvature.whitener)
        gaps = np.column_stack([predictor(block.x) - block.y, mean - block.y])
        rooms = np.column_stack([room, 1 - shares])
        return np.asarray(block.y[:, None] + gaps / np.where(rooms > _LEAST_ROOM, rooms, np.nan))

    results, index = rows.map(left_out), rows.index
    for position in np.flatnonzero(np.isnan(results).any(axis=1)):
        rest = EXACT.pose(Sample(rows.select(np.delete(index, position))), settings)
        refitted = rest.predictor(factorise(rest, rest.ridge(0.0)).minimiser)
        results[position] = refitted.predict(rows.select(index[[position]]))[0], rest.moments.mean[-1]
    return HeldOut(rows, results[:, :1], results[:, 1:], np.arange(len(rows)))
