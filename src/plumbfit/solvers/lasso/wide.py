"""The lasso for wide rows, dense or sparse."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from plumbfit.findings import Finding, lasso
from plumbfit.rows import Floats, Index, Rows, single_threaded_blas
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.check import refuse_underflow
from plumbfit.solvers.columns import StandardColumns
from plumbfit.solvers.grids import lasso_grid
from plumbfit.solvers.lasso import tall
from plumbfit.solvers.lasso.evidence import Evidence
from plumbfit.solvers.lasso.quadratic import Minimum
from plumbfit.solvers.lasso.sparse import MOST_FACTORED
from plumbfit.solvers.lasso.ties import twins
from plumbfit.solvers.lasso.working_sets import follow
from plumbfit.solvers.penalty import Penalty
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.solution import Solution
from plumbfit.solvers.solver import Solver
from plumbfit.summary import Moments, Sample

NAME = "working sets"
# Nearly redundant columns take a QR pass, which fills in each block of rows. This is some seconds of it.
_MOST_QR_WORK = 2**36


def grid(problem: Problem) -> Floats:
    columns = StandardColumns(problem)
    return lasso_grid(problem, columns.transposed_times(columns.shares * columns.target))


def path(problem: Problem, alphas: Floats) -> Iterator[Predictor]:
    done = 0
    for batch in follow(StandardColumns(problem), alphas, None, exact=False):
        problem.note_unfinished(alphas[done], not batch.found.converged)
        done += len(batch.found.point)
        yield problem.predictor(batch.betas(len(problem.active)))


def estimate(problem: Problem, alpha: float) -> Predictor:
    found = _minimum(StandardColumns(problem), alpha, exact=False)
    problem.note_unfinished(alpha, not found.converged)
    return problem.predictor(found.point)


@single_threaded_blas()  # Its threads would change the rounding.
def solve(problem: Problem, alpha: float) -> Solution:
    """Checked in the cheapest way that bounds the coefficients, or failing all, a lasso's fitted values."""
    columns = StandardColumns(problem)
    found = _minimum(columns, alpha, exact=True)
    predictor = problem.predictor(found.point)
    evidence = Evidence(columns, Penalty.of(problem, alpha), predictor)
    check = evidence.check_coefficients()
    if not check.verified:
        if problem.settings.l1_share == 1 or not alpha:
            check = min(check, evidence.check_fitted_values(), key=lambda each: each.error_bound)
        worth = _worth_factoring(evidence, needed=not check.verified)
        solution = _as_tall(evidence, alpha, found) if found.converged and worth else None
        if solution and (solution.check.verified or solution.check.error_bound < check.error_bound):
            return solution
    findings, iterations = _twins(evidence) if found.converged else (), max(found.iterations, 1)
    if not check.verified:
        refuse_underflow(problem, alpha)
        findings += (lasso.unverified(check.error_bound, iterations, not found.converged),)
    cost, spread = float(problem.cost(evidence.mean_square)), evidence.mean_square**0.5 * problem.target_unit
    intercept = float(predictor.intercept)
    return Solution(NAME, predictor, intercept, cost, check, iterations, findings, residual_spread=spread)


def _minimum(columns: StandardColumns, alpha: float, *, exact: bool) -> Minimum:
    (batch,) = follow(columns, np.array([alpha]), columns.problem.settings.max_iter, exact=exact)
    return replace(batch.found, point=batch.betas(columns.shape[1])[0])


def _worth_factoring(evidence: Evidence, *, needed: bool) -> bool:
    height, width = evidence.matrix.shape
    affordable = not evidence.columns.rows.is_sparse or height * width**2 <= _MOST_QR_WORK
    return bool(0 < width <= MOST_FACTORED and (affordable or needed))


def _as_tall(evidence: Evidence, alpha: float, found: Minimum) -> Solution | None:
    """Finish on a table of the near columns alone. None if the answer moves so far that others matter."""
    whole = evidence.problem
    features = whole.active[evidence.near]
    part = tall.SOLVER.pose(Sample(_only(whole.sample, features)), whole.settings)
    ratio = part.target_unit / whole.target_unit
    solution, enclosure = tall.finish(part, alpha, replace(found, point=evidence.beta / ratio))
    moved = enclosure.residuals.slopes * part.spread * ratio - evidence.beta
    if 2 * (evidence.spread_of(evidence.matrix @ moved) + enclosure.radius * ratio) >= evidence.clearance:
        return None
    origin, slopes = np.zeros((2, whole.width))
    origin[features], slopes[features] = solution.predictor.origin, solution.predictor.slopes
    return replace(solution, solver=NAME, predictor=Predictor(origin, slopes, solution.predictor.level))


def _only(sample: Sample, features: Index) -> Rows:
    rows = sample.held
    x = (
        sample.compressed[:, features].tocsr()
        if rows.is_sparse
        else rows.map(lambda block: block.x[:, features])
    )
    weights = None if rows.weights is None else rows.pick(rows.weights)
    return Rows.of(x, rows.pick(rows.y), weights, [rows.names[j] for j in features])


def _twins(evidence: Evidence) -> tuple[Finding, ...]:
    problem = evidence.problem
    labels = twins(evidence.matrix, evidence.means, evidence.penalty.thresholds)
    features = problem.active[evidence.near[(np.bincount(labels)[labels] > 1) & (evidence.beta != 0)]]
    return (lasso.tied_columns([problem.sample.table.names[j] for j in features]),) if len(features) else ()


SOLVER = Solver(Moments, solve, estimate, path, grid)
