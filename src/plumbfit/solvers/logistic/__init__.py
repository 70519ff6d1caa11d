"""Logistic regression, for two classes or more, with any penalty, on rows of any shape."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from plumbfit.findings import InputError
from plumbfit.rows import Floats, Rows
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.grids import lasso_grid, ridge_grid
from plumbfit.solvers.logistic import answer, inference
from plumbfit.solvers.logistic.design import MOST_HELD
from plumbfit.solvers.logistic.fitting import Fitter
from plumbfit.solvers.logistic.task import Task
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.solution import Solution, Uncertainty
from plumbfit.solvers.solver import Solver
from plumbfit.solvers.wide.shape import is_wide, refuse_too_large
from plumbfit.summary import Moments

MOST_CLASSES = 100

# Two to a decade. Each is a fit of its own here, and the held-out loss is flat near its least.
_RIDGE_GRID_SIZE = 21
# The held-out loss moves in proportion to the coefficients' error, and this is far under its sampling noise.
_FOLD_TOLERANCE, _PATH_TOLERANCE = 1e-9, 1e-6
_CELLS_IN_BATCH = 2**22


def choose(settings: Settings, rows: Rows) -> Solver:
    refuse_classes(settings.classes, rows)
    if settings.solver == "exact":
        refuse_too_large(rows.width * settings.equations)
        wide = False
    else:
        penalised = settings.tuned or settings.fixed_alpha > 0
        wide = is_wide(rows, settings.equations) or (
            rows.is_sparse and penalised and len(rows) * rows.width > MOST_HELD
        )
    ways = _Ways(wide)
    return Solver(Moments, ways.solve, ways.estimate, ways.path, ways.grid, ways.uncertainty)


def refuse_classes(count: int, rows: Rows) -> None:
    if count > MOST_CLASSES:
        raise InputError(
            f"The target has {count:,} classes, and the limit is {MOST_CLASSES}. "
            "Merge the rare ones or, if it is a quantity, fit a regression."
        )
    y = rows.pick(rows.y)
    if y.min() == y.max():
        raise InputError(
            "The rows hold only one class, so there is nothing to tell apart. Check the target column."
        )


@dataclass(frozen=True)
class _Ways:
    """The shape of the whole table picks the method, so that every fold uses the same one."""

    wide: bool

    def solve(self, problem: Problem, alpha: float) -> Solution:
        if problem.settings.descends:
            from plumbfit.solvers.logistic import descent

            return descent.solve(self._fitter(problem), alpha)
        return answer.solve(self._fitter(problem), alpha)

    def estimate(self, problem: Problem, alpha: float) -> Predictor | None:
        fitter = self._fitter(problem)
        if problem.settings.descends:
            from plumbfit.solvers.logistic import descent

            return descent.estimate(fitter, alpha)
        return fitter.task.predictor(fitter.fit(alpha, _FOLD_TOLERANCE).theta)

    def path(self, problem: Problem, alphas: Floats) -> Iterator[Predictor]:
        fitter = self._fitter(problem)
        outcomes = fitter.path(alphas, _PATH_TOLERANCE)
        size = max(
            _CELLS_IN_BATCH // (max(problem.width, len(problem.sample)) * problem.settings.equations), 1
        )
        while batch := [outcome.theta for outcome in islice(outcomes, size)]:
            yield fitter.task.predictors(np.array(batch))

    def grid(self, problem: Problem) -> Floats:
        if not problem.settings.l1_share:
            return ridge_grid(problem, _RIDGE_GRID_SIZE)
        task = Task(problem, self.wide)
        gradient = np.zeros(task.shape) if task.is_trivial else task.design.evaluate(task.start[None])[1][0]
        return lasso_grid(problem, gradient[:, : task.columns])

    def uncertainty(self, problem: Problem, solution: Solution, robust: bool) -> Uncertainty | None:
        return inference.uncertainty(self._fitter(problem), solution, robust)

    def _fitter(self, problem: Problem) -> Fitter:
        """For gradient descent, `max_iter` counts its own updates, and the other methods only assist it."""
        settings = problem.settings
        return Fitter(Task(problem, self.wide), None if settings.descends else settings.max_iter)
