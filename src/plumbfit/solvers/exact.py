"""Least squares and ridge, solved directly and then refined against the rows."""

import math

import numpy as np

from plumbfit.findings import fitting
from plumbfit.rows import Floats
from plumbfit.rows.arrays import ROUNDOFF, is_extreme, norm
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.check import Enclosure, enclose, refuse_underflow
from plumbfit.solvers.curvature import factorise, minimiser
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.redundancy import redundancy_findings
from plumbfit.solvers.residuals import starts_precise
from plumbfit.solvers.solution import VERIFIED_WITHIN, Solution

NAME = "exact"
_MOST_PASSES = 12
# An eigenvalue is good to a rounding of the largest, so this leaves seven digits at worst.
_MOST_CONDITION_ON_PATH = 1e9


def estimate(problem: Problem, alpha: float) -> Predictor:
    """The answer from the summary alone: what a fold needs."""
    return problem.predictor(minimiser(problem, problem.ridge(alpha)))


def path(problem: Problem, alphas: Floats) -> list[Predictor]:
    """The answers for many alphas, from one eigendecomposition wherever that is accurate."""
    betas = np.zeros((len(alphas), len(problem.active)))
    stretch, easy = problem.stretch, np.zeros(len(alphas), dtype=bool)
    if len(stretch) and not is_extreme(stretch):
        values, vectors = np.linalg.eigh(problem.products[:-1, :-1] / stretch / stretch[:, None])
        easy = (values[0] + alphas) * _MOST_CONDITION_ON_PATH > values[-1]
        along = (problem.products[-1, :-1] / stretch).dot(vectors)
        betas[easy] = (along / (values + alphas[easy, None])).dot(vectors.T) / stretch
    for position in np.flatnonzero(~easy):
        betas[position] = minimiser(problem, problem.ridge(alphas[position]))
    return [problem.predictor(betas)]


def solve(problem: Problem, alpha: float) -> Solution:
    """Each pass both checks the answer and corrects it, so most fits need only one."""
    curvature = factorise(problem, problem.ridge(alpha))
    predictor, precise = problem.predictor(curvature.minimiser), starts_precise(problem)
    passes, last_step = 0, math.inf
    while True:
        enclosure = enclose(curvature, predictor, precise=precise)
        predictor, intercept = enclosure.best()
        check, passes = enclosure.check(predictor), passes + 1
        done = _settled(enclosure, last_step) if precise else check.error_bound <= VERIFIED_WITHIN / 2
        if done or passes == _MOST_PASSES:
            break
        precise, last_step = True, norm(enclosure.step) if precise else math.inf
    findings = redundancy_findings(curvature)
    if not check.verified:
        refuse_underflow(problem, alpha)
        findings += (fitting.unverified(check.error_bound),)
    cost = float(problem.cost(enclosure.residuals.mean_square))
    spread = enclosure.residuals.mean_square**0.5 * problem.target_unit
    return Solution(
        NAME, predictor, intercept, cost, check, passes, findings, residual_spread=spread, curvature=curvature
    )


def _settled(enclosure: Enclosure, last_step: float) -> bool:
    """Whether another precise pass could still change a digit, even of a small coefficient."""
    curvature, step, size = enclosure.curvature, norm(enclosure.step), norm(enclosure.region.centre)
    left_over = curvature.slack * norm(curvature.whitener) * norm(curvature.root.dot(enclosure.step))
    return left_over <= ROUNDOFF * size / 2**16 or step <= 2 * ROUNDOFF * size or step > last_step / 2
