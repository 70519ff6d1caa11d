"""For each row, a model that learned nothing from that row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np

from plumbfit.findings import InputError
from plumbfit.rows import Floats, Rows, RowSet, merge_pairwise
from plumbfit.rows.hashing import about
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.auto import choose_solver
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.solver import Solver
from plumbfit.validation.folds import Split
from plumbfit.validation.metrics import Scores
from plumbfit.validation.outcomes import Outcome
from plumbfit.validation.relearning import Encode, Relearned
from plumbfit.validation.training import blas_threads_for
from plumbfit.validation.tuning import tune

Result = TypeVar("Result")
Predict = Callable[[Rows], tuple[Floats, Floats]]
"""For rows before any encoding: their predictions, and those of a model with no features."""

MOST_REFITS = 25_000


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Sets of held-out rows, and for each the way to predict them. No prediction is kept."""

    outcome: Outcome
    sets: Sequence[RowSet]
    predictors: Sequence[Predict]
    diverged_folds: int = 0
    unfinished_folds: int = 0

    def __len__(self) -> int:
        return sum(map(len, self.sets))

    def reduce(
        self, work: Callable[[int, Rows], Result], merge: Callable[[Result, Result], Result]
    ) -> Result:
        """One pass, in which `work` is told which set the rows are from."""
        works = [partial(work, position) for position in range(len(self.sets))]
        return merge_pairwise(merge, self.sets[0].reduce_each(self.sets, works, merge))

    def scores(self) -> tuple[Scores, Scores]:
        """Of the model, and of a model with no features."""
        outcome, predictors = self.outcome, self.predictors

        def tallies(position: int, rows: Rows) -> list[Any]:
            return [outcome.tally(rows, predictions) for predictions in predictors[position](rows)]

        model, baseline = self.reduce(tallies, lambda a, b: [a[0].merge(b[0]), a[1].merge(b[1])])
        # One guess for all ranks nothing; only the folds' differing shares would show.
        return model.scores(), baseline.scores() | ({"auc": 0.5} if outcome.classes else {})

    def sample(self, size: int) -> tuple[Floats, Floats, Floats]:
        """For about `size` rows at random: the actual values, the predictions and the weights."""
        outcome, predictors, share = self.outcome, self.predictors, size / len(self)

        def some(position: int, rows: Rows) -> Floats:
            few = about(rows, share)
            if not len(few):
                return np.empty((0, 2 + (outcome.classes or 1)))
            return np.column_stack([outcome.actual(few), few.own_weights(), predictors[position](few)[0]])

        table = self.reduce(some, lambda a, b: np.vstack([a, b]))
        return table[:, 0], table[:, 2:], table[:, 1]


def predicting(outcome: Outcome, encode: Encode, problem: Problem, predictor: Predictor) -> Predict:
    smearing, baseline = outcome.log_smearing(problem, predictor), outcome.baseline(problem)

    def predict(rows: Rows) -> tuple[Floats, Floats]:
        with np.errstate(over="ignore", invalid="ignore"):
            predictions = outcome.predictions(predictor.predict(encode(rows)), smearing)
        return predictions, np.broadcast_to(baseline, predictions.shape)

    return predict


def fit_split(solver: Solver, split: Split, settings: Settings) -> tuple[Problem, Predictor | None]:
    """A fold's model. Its scaler, its alpha and its coefficients all come from `split.train`."""
    problem = solver.pose(split.train, settings)
    if not settings.tuned:
        alpha = settings.fixed_alpha
    elif len(split.train) > 1:
        tuning = tune(solver, problem, split.inner())
        alpha = tuning.alpha
        problem.note_unfinished(alpha, tuning.is_doubtful)
    else:
        alpha = 1.0  # One row leaves every column constant, so any alpha gives the same model.
    return problem, solver.estimate(problem, alpha)


def refuse_too_many(folds: int) -> None:
    if folds > MOST_REFITS:
        raise InputError(f"That takes {folds:,} refits, and the limit is {MOST_REFITS:,}. Use fewer folds.")


def cross_fit(folds: Relearned, settings: Settings, outcome: Outcome) -> HeldOut:
    solver, sets, predictors = choose_solver(settings, folds.sample.rows), [], []
    unfinished = 0
    with blas_threads_for(folds.sample.table.width):
        for split in folds.plain:
            view = folds.learn(split.train)
            problem, predictor = fit_split(solver, folds.encoded(split, view), settings)
            unfinished += problem.unfinished is not None
            if predictor is not None:
                sets.append(split.test.rows)
                predictors.append(predicting(outcome, view.encode, problem, predictor))
    return HeldOut(outcome, sets, predictors, len(folds) - len(sets), unfinished)
