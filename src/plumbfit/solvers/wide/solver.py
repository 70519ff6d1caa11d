"""Wide least squares and ridge as a `Solver`, with the exact one to fall back on where that is affordable."""

from collections.abc import Iterator
from dataclasses import replace

from plumbfit.rows import Floats, single_threaded_blas
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers import exact
from plumbfit.solvers.check import refuse_underflow
from plumbfit.solvers.columns import StandardColumns
from plumbfit.solvers.grids import ridge_grid
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.solution import Solution
from plumbfit.solvers.solver import Solver
from plumbfit.solvers.wide.ridge import AIM, DEFAULT_MAX_ITER, prepare, refine
from plumbfit.summary import CrossProducts, Moments

# Where the exact solver is affordable, it is quicker than any more iterations than this.
_ITERATIONS_BEFORE_FALLING_BACK = 500
# The weakest alphas of a grid take the most iterations by far, and seldom win.
_ITERATIONS_ON_PATH = 1000


class Wide:
    """BLAS is held to one thread: the passes use the cores, and no bit may depend on their number."""

    def __init__(self, settings: Settings, *, falls_back: bool) -> None:
        self._descends, self._falls_back = settings.descends, falls_back
        given = None if settings.descends else settings.max_iter  # Or else it counts the descent's updates.
        given = given or (_ITERATIONS_BEFORE_FALLING_BACK if falls_back else None)
        self._limit, self._path_limit = given or DEFAULT_MAX_ITER, given or _ITERATIONS_ON_PATH

    def as_solver(self) -> Solver:
        return Solver(Moments, self.solve, self.estimate, self.path, ridge_grid)

    def solve(self, problem: Problem, alpha: float) -> Solution:
        with single_threaded_blas():
            if self._descends:
                from plumbfit.solvers.wide import descent

                solution = descent.solve(problem, alpha)
            else:
                solution = refine(StandardColumns(problem), alpha, self._limit).solution()
        if not solution.check.verified:
            refuse_underflow(problem, alpha)
            if self._falls_back:
                solution = exact.solve(_with_products(problem), alpha)
        return solution

    def estimate(self, problem: Problem, alpha: float) -> Predictor | None:
        if not self._descends:
            return self._estimate(problem, alpha)
        from plumbfit.solvers.wide import descent

        with single_threaded_blas():
            return descent.estimate(problem, alpha)

    def path(self, problem: Problem, alphas: Floats) -> Iterator[Predictor]:
        yield from self._penalised_path(problem, alphas[alphas > 0]) if alphas.any() else ()
        for _ in alphas[alphas == 0]:
            single = self._estimate(problem, 0.0)
            yield replace(single, slopes=single.slopes[:, None])

    def _estimate(self, problem: Problem, alpha: float) -> Predictor:
        with single_threaded_blas():
            system, method = prepare(StandardColumns(problem), penalised=alpha > 0)
            answer, iterations = method.improved(None, alpha, AIM, self._limit)
            if iterations < self._limit or not self._falls_back:
                problem.note_unfinished(alpha, iterations >= self._limit)
                return system.predictor(answer.b)
        return exact.estimate(_with_products(problem), alpha)

    def _penalised_path(self, problem: Problem, alphas: Floats) -> Iterator[Predictor]:
        with single_threaded_blas():
            system, method = prepare(StandardColumns(problem), penalised=True)
            batches, unfinished = method.path(alphas, self._path_limit)
            if not (len(unfinished) and self._falls_back):
                problem.note_unfinished(unfinished.max(initial=0.0), len(unfinished) > 0)
                yield from map(system.predictor, batches)
                return
        yield from exact.path(_with_products(problem), alphas)


def _with_products(problem: Problem) -> Problem:
    return Problem(problem.sample, problem.settings, CrossProducts)
