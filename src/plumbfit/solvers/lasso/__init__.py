"""The lasso and the elastic net: from the cross-products, or where those are too many, on working sets."""

from collections.abc import Iterator
from dataclasses import replace

from plumbfit.rows import Floats, RowSet
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.auto import choose_solver
from plumbfit.solvers.lasso import tall
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.solver import Solver
from plumbfit.solvers.wide.shape import is_wide


def choose(settings: Settings, rows: RowSet) -> Solver:
    unpenalised = choose_solver(replace(settings, penalty="none", solver="auto"), rows)
    if not is_wide(rows):
        return _down_to_zero(tall.SOLVER, unpenalised)
    from plumbfit.solvers.lasso import wide  # It needs scipy and numba, which a small fit does without.

    return _down_to_zero(wide.SOLVER, unpenalised)


def _down_to_zero(penalised: Solver, unpenalised: Solver) -> Solver:
    """An alpha of 0 leaves least squares, which has solvers of its own."""

    def path(problem: Problem, alphas: Floats) -> Iterator[Predictor]:
        for solver, own in (penalised, alphas[alphas > 0]), (unpenalised, alphas[alphas == 0]):
            if len(own):
                yield from solver.path(problem, own)

    return replace(
        penalised,
        solve=lambda problem, alpha: (penalised if alpha else unpenalised).solve(problem, alpha),
        estimate=lambda problem, alpha: (penalised if alpha else unpenalised).estimate(problem, alpha),
        path=path,
        uncertainty=unpenalised.uncertainty,
    )
