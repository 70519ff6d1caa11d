"""Logistic regression as a `Solver`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from plumbfit.findings import InputError
from plumbfit.findings.logistic import SEPARATION, far_rows
from plumbfit.rows import Floats, single_threaded_blas
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.grids import lasso_grid, ridge_grid
from plumbfit.solvers.logistic import answer, descent, inference
from plumbfit.solvers.logistic.far import FarRows
from plumbfit.solvers.logistic.fitting import Fitter
from plumbfit.solvers.logistic.task import Task
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.solution import Check, Solution, Uncertainty
from plumbfit.solvers.solver import Solver
from plumbfit.summary import Moments

# Two to a decade. Each is a fit of its own here, and the held-out loss is flat near its least.
_RIDGE_GRID_SIZE = 21
# The held-out loss moves in proportion to the coefficients' error, and this is far under its sampling noise.
_FOLD_TOLERANCE, _PATH_TOLERANCE = 1e-9, 1e-6
_CELLS_IN_BATCH = 2**22
_MOST_FAR_ROWS = 64


def refuse_one_class(count: int) -> None:
    if count < 2:
        raise InputError(
            "The rows hold only one class, so there is nothing to tell apart. Check the target column."
        )


def _far_rows(problem: Problem, alpha: float) -> FarRows | None:
    """A scale that far rows stretch makes the penalty forbid the large slope that they would hide."""
    settings = problem.settings
    harmless = settings.descends or (alpha and settings.scaler in ("zscore", "minmax"))
    return None if harmless else FarRows.of(problem, _MOST_FAR_ROWS)


@dataclass(frozen=True)
class Logistic:
    """The shape of the whole table picks the method, so that every fold uses the same one.

    BLAS keeps to one thread throughout, since its sums may depend on how many it has.
    """

    wide: bool

    def as_solver(self) -> Solver:
        return Solver(Moments, self.solve, self.estimate, self.path, self.grid, self.uncertainty)

    def solve(self, problem: Problem, alpha: float) -> Solution:
        fitter = self._fitter(problem)
        refuse_one_class(len(fitter.task.present))
        with single_threaded_blas():
            if problem.settings.descends:
                return descent.solve(fitter, alpha)
            far = _far_rows(problem, alpha)
            return self._beside(far, fitter, alpha) if far else answer.solve(fitter, alpha)

    def estimate(self, problem: Problem, alpha: float) -> Predictor | None:
        fitter = self._fitter(problem)
        with single_threaded_blas():
            if problem.settings.descends:
                return descent.estimate(fitter, alpha)
            if far := _far_rows(problem, alpha):
                solution = self._beside(far, fitter, alpha)
                problem.note_unfinished(alpha, not solution.check.verified)
                return solution.predictor
            outcome = fitter.fit(alpha, _FOLD_TOLERANCE)
        problem.note_unfinished(alpha, outcome.ending != "converged")
        return fitter.task.predictor(outcome.theta)

    def path(self, problem: Problem, alphas: Floats) -> Iterator[Predictor]:
        if _far_rows(problem, float(alphas[0])):
            for single in filter(None, (self.estimate(problem, alpha) for alpha in alphas.tolist())):
                yield replace(single, slopes=single.slopes.reshape(problem.width, -1))
            return
        fitter = self._fitter(problem)
        fits = zip(alphas.tolist(), fitter.path(alphas, _PATH_TOLERANCE), strict=True)
        cells = max(problem.width, len(problem.sample)) * problem.settings.equations
        while True:
            with single_threaded_blas():
                batch = list(islice(fits, max(_CELLS_IN_BATCH // cells, 1)))
                if not batch:
                    return
                predictors = fitter.task.predictors(np.array([outcome.theta for _, outcome in batch]))
            for alpha, outcome in batch:
                problem.note_unfinished(alpha, outcome.ending != "converged")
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
            if (far := _far_rows(problem, 0.0)) and far.are_settled(solution.predictor):
                return self.uncertainty(far.near, solution, robust)
            return inference.uncertainty(self._fitter(problem), solution, robust)

    def _beside(self, far: FarRows, fitter: Fitter, alpha: float) -> Solution:
        """The answer for the near rows, if the far ones cannot move it."""
        has_all = len(Task(far.near, self.wide).present) == len(fitter.task.present) > 1
        near = self.solve(far.near, alpha / far.share) if has_all else None
        if not (near and near.check.verified and near.check.of == "coefficients"):
            return answer.solve(fitter, alpha)
        if far.are_settled(near.predictor):
            bound = near.check.error_bound + 2 * fitter.task.problem.rounding
            return replace(near, cost=near.cost * far.share, check=Check(bound))
        whole = answer.solve(fitter, alpha)
        # Rows that overlap still do among more, however like separation they look from so far.
        cause = far_rows(far.name, whole.check.error_bound)
        return replace(
            whole, findings=tuple(cause if f.code == SEPARATION.code else f for f in whole.findings)
        )

    def _fitter(self, problem: Problem) -> Fitter:
        """For gradient descent, `max_iter` counts its own updates, and the other methods only assist it."""
        settings = problem.settings
        return Fitter(Task(problem, self.wide), None if settings.descends else settings.max_iter)
