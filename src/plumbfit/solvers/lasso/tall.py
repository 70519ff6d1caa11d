"""The lasso from the cross-products, corrected and checked against the rows."""

from dataclasses import replace

import numpy as np

from plumbfit.findings import Finding, lasso
from plumbfit.rows import Floats
from plumbfit.rows.arrays import ROUNDOFF
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.check import Enclosure, refuse_underflow
from plumbfit.solvers.curvature import Curvature
from plumbfit.solvers.grids import lasso_grid
from plumbfit.solvers.lasso.optimality import Optimality
from plumbfit.solvers.lasso.quadratic import Minimum, minimise_along
from plumbfit.solvers.lasso.ties import smallest
from plumbfit.solvers.penalty import Penalty
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.redundancy import involved, redundancy_findings
from plumbfit.solvers.residuals import measure, starts_precise
from plumbfit.solvers.solution import VERIFIED_WITHIN, Solution
from plumbfit.solvers.solver import Solver
from plumbfit.summary import CrossProducts

NAME = "active set"
# A pass with the right signs settles the answer. Only nearly redundant columns need more to find them.
_MOST_PASSES = 20


def grid(problem: Problem) -> Floats:
    return lasso_grid(problem, problem.products[-1, :-1])


def path(problem: Problem, alphas: Floats) -> list[Predictor]:
    return [problem.predictor(_unchecked(problem, alphas, None))]


def estimate(problem: Problem, alpha: float) -> Predictor:
    return problem.predictor(_unchecked(problem, np.array([alpha]), problem.settings.max_iter)[0])


def _unchecked(problem: Problem, alphas: Floats, max_iter: int | None) -> Floats:
    found = _follow(problem, Penalty.of(problem, alphas).breaking_ties(), max_iter)
    problem.note_unfinished(alphas[0], not found.converged)
    return found.point


def solve(problem: Problem, alpha: float) -> Solution:
    found = _follow(problem, Penalty.of(problem, np.array([alpha])), problem.settings.max_iter)
    return finish(problem, alpha, replace(found, point=found.point[0]))[0]


def _follow(problem: Problem, penalty: Penalty, max_iter: int | None) -> Minimum:
    hessian, linear = problem.products[:-1, :-1], problem.products[-1, :-1]
    return minimise_along(
        hessian, linear, penalty.diagonal, penalty.thresholds, np.zeros(len(linear)), max_iter
    )


def finish(problem: Problem, alpha: float, found: Minimum) -> tuple[Solution, Enclosure]:
    """Each pass both checks the answer and corrects it. Any after the first counts as an iteration."""
    optimality, limit = Optimality(problem, Penalty.of(problem, alpha)), problem.settings.max_iter
    predictor = problem.predictor(_tidied(optimality, found.point) if found.converged else found.point)
    precise, iterations, settled = starts_precise(problem), max(found.iterations, 1), False
    for _ in range(_MOST_PASSES):
        residuals = measure(problem, predictor, precise=precise)
        enclosure, beta = optimality.enclose(residuals), residuals.slopes * problem.spread
        step = optimality.correction(residuals) if found.converged else np.zeros(len(beta))
        predictor, intercept = _corrected(enclosure, step)
        check = enclosure.check(predictor)
        # After one precise step that changes no sign, a second has only rounding to work on.
        steady = precise and np.array_equal(np.sign(beta - step), np.sign(beta))
        stuck, settled = steady and settled, steady
        if check.error_bound <= VERIFIED_WITHIN / 2 or stuck or iterations == limit or not found.converged:
            break
        precise, iterations = True, iterations + 1
    findings = _ties(enclosure.curvature) if found.converged else ()
    if not check.verified:
        refuse_underflow(problem, alpha)
        findings += (
            lasso.unverified(check.error_bound, iterations, not found.converged or iterations == limit),
        )
    cost, spread = problem.cost(residuals.mean_square), residuals.mean_square**0.5 * problem.target_unit
    solution = Solution(
        NAME, predictor, intercept, float(cost), check, iterations, findings, residual_spread=spread
    )
    return solution, enclosure


def _tidied(optimality: Optimality, beta: Floats) -> Floats:
    """The smallest of the answers as good as this one."""
    problem, thresholds = optimality.problem, optimality.penalty.thresholds
    size = float(np.abs(beta).sum())
    noise = (problem.rounding + len(beta) * ROUNDOFF) * (problem.target_spread + size)
    pull = problem.products[-1, :-1] - problem.products[:-1, :-1].dot(beta)
    if (np.abs(problem.products[-1, :-1]) <= thresholds + noise).all():
        return np.zeros(len(beta))
    tied = (beta != 0) | (np.abs(pull) >= thresholds - np.minimum(noise, thresholds / 2))
    curvature = optimality.curvature(tied)
    if curvature.unique:
        return beta
    least = beta.copy()
    least[tied] = smallest(beta[tied], np.sign(np.where(beta != 0, beta, pull))[tied], curvature.redundant)
    return least


def _corrected(enclosure: Enclosure, step: Floats) -> tuple[Predictor, float]:
    """The measured point less the step, and its intercept."""
    problem, residuals = enclosure.curvature.problem, enclosure.residuals
    predictor, intercept = replace(enclosure, step=step[enclosure.curvature.columns], radius=0.0).best()
    # Changing the unit would leave a rounding in place of each 0 that the step arrives at.
    predictor.slopes[problem.active[step == residuals.slopes * problem.spread]] = 0.0
    return predictor, intercept


def _ties(curvature: Curvature) -> tuple[Finding, ...]:
    if curvature.unique:
        return redundancy_findings(curvature)
    problem = curvature.problem
    features = problem.active[curvature.columns[involved(curvature.redundant)]]
    return (lasso.tied_columns([problem.sample.table.names[j] for j in features]),)


SOLVER = Solver(CrossProducts, solve, estimate, path, grid)
