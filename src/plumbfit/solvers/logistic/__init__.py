"""Logistic regression, for two classes or more, with any penalty, on rows of any shape."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from plumbfit.findings import InputError
from plumbfit.findings.wide import unfinished_tuning
from plumbfit.rows import Floats, Rows, RowSet, single_threaded_blas
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.classes import class_weights, refuse_too_many_classes
from plumbfit.solvers.grids import lasso_grid, ridge_grid
from plumbfit.solvers.logistic import answer, descent, inference
from plumbfit.solvers.logistic.design import MOST_HELD
from plumbfit.solvers.logistic.fitting import Fitter
from plumbfit.solvers.logistic.task import Task
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.solution import Solution, Uncertainty
from plumbfit.solvers.solver import Solver
from plumbfit.solvers.wide.shape import is_wide, refuse_too_large
from plumbfit.summary import Moments

# Two to a decade. Each is a fit of its own here, and the held-out loss is flat near its least.
_RIDGE_GRID_SIZE = 21
# The held-out loss moves in proportion to the coefficients' error, and this is far under its sampling noise.
_FOLD_TOLERANCE, _PATH_TOLERANCE = 1e-9, 1e-6
_CELLS_IN_BATCH = 2**22
# Many classes' Hessian costs the square of their number, and a product with it just their number.
_MOST_COUPLED = 1000
# From here a Hessian costs as much as a fit by products, unless the rows are so many that a subsample serves.
_COSTLY_HESSIAN, _ROWS_TO_SPARE = 400, 160


def choose(settings: Settings, rows: RowSet) -> Solver:
    refuse_classes(settings.classes, rows)
    if settings.solver == "exact":
        refuse_too_large(rows.width * settings.equations)
    ways = _Ways(settings.solver != "exact" and _goes_without_hessian(settings, rows))
    return Solver(Moments, ways.solve, ways.estimate, ways.path, ways.grid, ways.uncertainty)


def _goes_without_hessian(settings: Settings, rows: RowSet) -> bool:
    """Without a penalty only the Hessian can prove anything, so it is then formed wherever it fits."""
    size = rows.width * settings.equations
    many = (settings.equations > 1 and size > _MOST_COUPLED) or (
        size >= _COSTLY_HESSIAN and len(rows) < _ROWS_TO_SPARE * size
    )
    thin = rows.is_sparse and len(rows) * rows.width > MOST_HELD
    return is_wide(rows, settings.equations) or (
        isinstance(rows, Rows) and (many or thin) and (settings.tuned or settings.fixed_alpha > 0)
    )


def refuse_classes(count: int, rows: RowSet) -> None:
    refuse_too_many_classes(count)
    if np.count_nonzero(class_weights(rows, count)) < 2:
        raise InputError(
            "The rows hold only one class, so there is nothing to tell apart. Check the target column."
        )


@dataclass(frozen=True)
class _Ways:
    """The shape of the whole table picks the method, so that every fold uses the same one.

    BLAS keeps to one thread throughout, since its sums may depend on how many it has.
    """

    wide: bool
    unfinished: list[float] = field(default_factory=list)
    """The alphas at which some path ran out of updates."""

    def solve(self, problem: Problem, alpha: float) -> Solution:
        fitter = self._fitter(problem)
        with single_threaded_blas():
            solution = (descent.solve if problem.settings.descends else answer.solve)(fitter, alpha)
        if not self.unfinished:
            return solution
        finding = unfinished_tuning(max(self.unfinished), fitter.max_iter, matters=True)
        return replace(solution, findings=(*solution.findings, finding))

    def estimate(self, problem: Problem, alpha: float) -> Predictor | None:
        fitter = self._fitter(problem)
        with single_threaded_blas():
            if problem.settings.descends:
                return descent.estimate(fitter, alpha)
            return fitter.task.predictor(fitter.fit(alpha, _FOLD_TOLERANCE).theta)

    def path(self, problem: Problem, alphas: Floats) -> Iterator[Predictor]:
        fitter = self._fitter(problem)
        fits = zip(alphas.tolist(), fitter.path(alphas, _PATH_TOLERANCE), strict=True)
        cells = max(problem.width, len(problem.sample)) * problem.settings.equations
        while True:
            with single_threaded_blas():
                batch = list(islice(fits, max(_CELLS_IN_BATCH // cells, 1)))
                if not batch:
                    return
                predictors = fitter.task.predictors(np.array([outcome.theta for _, outcome in batch]))
            self.unfinished.extend(alpha for alpha, outcome in batch if outcome.ending == "exhausted")
            yield predictors

    def grid(self, problem: Problem) -> Floats:
        if not problem.settings.l1_share:
            return ridge_grid(problem, _RIDGE_GRID_SIZE)
        task = Task(problem, self.wide)
        with single_threaded_blas():
            gradient = (
                np.zeros(task.shape) if task.is_trivial else task.design.evaluate(task.start[None])[1][0]
            )
        return lasso_grid(problem, gradient[:, : task.columns])

    def uncertainty(self, problem: Problem, solution: Solution, robust: bool) -> Uncertainty | None:
        with single_threaded_blas():
            return inference.uncertainty(self._fitter(problem), solution, robust)

    def _fitter(self, problem: Problem) -> Fitter:
        """For gradient descent, `max_iter` counts its own updates, and the other methods only assist it."""
        settings = problem.settings
        return Fitter(Task(problem, self.wide), None if settings.descends else settings.max_iter)
