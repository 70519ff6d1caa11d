"""A prediction for each row, by a model that learned nothing from that row."""

from dataclasses import dataclass

import numpy as np

from plumbfit.findings import InputError
from plumbfit.rows import Block, Floats
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.auto import EXACT, choose_solver
from plumbfit.solvers.curvature import factorise
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.solver import Solver
from plumbfit.summary import Sample
from plumbfit.validation.folds import Folds, Split
from plumbfit.validation.training import Training, blas_threads_for
from plumbfit.validation.tuning import tune

MOST_REFITS = 25_000
# Dividing by `1 - leverage` magnifies the residual's rounding. Rows nearer to 1 than this are refitted.
_LEAST_ROOM = 1e-3


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Vectors over the whole table, with NaN for the rows that were never held out."""

    predictions: Floats
    baseline: Floats
    """What predicting the training rows' mean gives."""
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


def cross_predict(folds: Folds, settings: Settings) -> HeldOut:
    table = folds.sample.rows
    solver = choose_solver(settings, table)
    predictions, baseline = np.full((2, len(table.y)), np.nan)
    diverged = 0
    with blas_threads_for(table.width):
        for split in folds:
            problem, predictor = fit_split(solver, split, settings)
            rows = split.test.rows
            baseline[rows.index] = problem.moments.mean[-1]
            if predictor is None:
                diverged += 1
            else:
                predictions[rows.index] = predictor.predict(rows)
    return HeldOut(predictions, baseline, diverged)


def has_leave_one_out_formula(settings: Settings) -> bool:
    """Only plain least squares is untouched by how each left-out row would have moved the scaler."""
    return settings.penalty == "none" and not settings.descends


def leave_one_out(training: Training) -> HeldOut:
    """Leaving a row out divides its residual by `1 - leverage`, so one pass does the work of all refits."""
    problem, predictor = training.problem, training.solution.predictor
    rows, total = problem.sample.rows, problem.moments.weight
    whitener = factorise(problem, problem.ridge(0.0)).whitener
    mean = problem.moments.mean[-1]

    def left_out(block: Block) -> Floats:
        shares = (np.ones(len(block.y)) if block.weights is None else block.weights) / total
        _, room = problem.leverage(block.x, shares, whitener)
        gaps = np.column_stack([predictor(block.x) - block.y, mean - block.y])
        rooms = np.column_stack([room, 1 - shares])
        return np.asarray(block.y[:, None] + gaps / np.where(rooms > _LEAST_ROOM, rooms, np.nan))

    results, index = np.full((len(rows.y), 2), np.nan), rows.index
    results[index] = rows.map(left_out)
    for row in index[np.isnan(results[index]).any(axis=1)]:
        rest = EXACT.pose(Sample(rows.select(index[index != row])), problem.settings)
        refitted = rest.predictor(factorise(rest, rest.ridge(0.0)).minimiser)
        results[row] = refitted.predict(rows.select(range(row, row + 1)))[0], rest.moments.mean[-1]
    return HeldOut(results[:, 0], results[:, 1])
