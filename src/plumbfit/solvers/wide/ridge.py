"""Wide least squares and ridge: solve, check, and refine until the check is met or stops improving."""

import math
from dataclasses import dataclass

import numpy as np

from plumbfit.findings import Finding, fitting, wide
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.columns import StandardColumns
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.solution import VERIFIED_WITHIN, Check, Solution
from plumbfit.solvers.wide.certificate import Ball, around_fitted_values, around_ridge, measure
from plumbfit.solvers.wide.kernel import Kernel
from plumbfit.solvers.wide.method import Method
from plumbfit.solvers.wide.system import System

DEFAULT_MAX_ITER = 10_000
AIM = 1e-8
"""Well inside what is verified, so that a change of storage or of method shows in no digit that matters."""

# A first round that ends this near is held back by the check's own rounding, which no other would lessen.
_GOOD_ENOUGH = VERIFIED_WITHIN / 4
_MOST_ROUNDS = 6
# Up to this many rows, solving with their kernel is quicker than iterating; sparse passes cost much less.
_FEW_DENSE_ROWS, _FEW_SPARSE_ROWS = 2048, 512
# With no penalty only the kernel can verify an imperfect fit, which is worth a longer wait.
_FEW_UNPENALISED_ROWS = 4096


@dataclass(frozen=True, eq=False)
class Outcome:
    """An answer, and the ball around it that holds the exact one."""

    method: str
    predictor: Predictor
    ball: Ball
    check: Check
    iterations: int
    redundancy: tuple[Finding, ...]
    failure: tuple[Finding, ...]

    def solution(self) -> Solution:
        problem, mean_square = self.ball.system.problem, self.ball.centre.mean_square
        return Solution(
            self.method,
            self.predictor,
            float(self.predictor.intercept),
            float(problem.cost(mean_square)),
            self.check,
            self.iterations,
            self.redundancy + self.failure,
            residual_spread=mean_square**0.5 * problem.target_unit,
        )


def prepare(columns: StandardColumns, *, penalised: bool) -> tuple[System, Method]:
    system, rows = System(columns, penalised=penalised), columns.rows
    few = (_FEW_SPARSE_ROWS if rows.is_sparse else _FEW_DENSE_ROWS) if penalised else _FEW_UNPENALISED_ROWS
    if len(rows) <= min(few, rows.width) or columns.problem.settings.solver == "exact":
        return system, Kernel(system)
    from plumbfit.solvers.wide.iterative import Iterative  # It needs numba, which a small fit does without.

    return system, Iterative(system)


def refine(columns: StandardColumns, alpha: float, limit: int) -> Outcome:
    """Most problems need one round. Each further one starts from residuals taken afresh from the rows."""
    system, method = prepare(columns, penalised=alpha > 0)
    unreachable = np.empty((0, 0)) if alpha else method.unreachable()
    answer, iterations, last = None, 0, math.inf
    for _ in range(_MOST_ROUNDS):
        answer, taken = method.improved(answer, alpha, AIM, limit - iterations)
        predictor, iterations = system.predictor(answer.b), iterations + taken
        centre = measure(system, predictor)
        if alpha:
            ball = around_ridge(system, centre, alpha, answer.dual)
        else:
            ball = around_fitted_values(system, centre, unreachable)
        check = ball.check(centre)
        if check.error_bound <= _GOOD_ENOUGH or iterations >= limit or not ball.radius < last / 2:
            break
        last = ball.radius
    problem = system.problem
    redundancy = () if alpha else _redundancy(problem, unreachable.shape[1])
    failure = () if check.verified else (_failure(problem, alpha, check, iterations, limit),)
    return Outcome(method.name, predictor, ball, check, max(iterations, 1), redundancy, failure)


def _redundancy(problem: Problem, unreachable: int) -> tuple[Finding, ...]:
    rows, names = problem.moments.count, problem.sample.table.names
    spare = len(problem.active) - (rows - problem.settings.intercept - unreachable)
    if spare <= 0:
        return ()
    involved = [names[j] for j in problem.active.tolist()]
    return (fitting.redundant_columns(involved, spare, rows=rows, shared_by_penalty=False),)


def _failure(problem: Problem, alpha: float, check: Check, iterations: int, limit: int) -> Finding:
    well_scaled = problem.settings.scaler == "zscore" or not alpha
    if iterations >= limit:
        return wide.out_of_iterations(iterations, check.error_bound, well_scaled=well_scaled)
    return wide.weak_penalty(alpha, check.error_bound, well_scaled=well_scaled) if alpha else wide.no_proof()
