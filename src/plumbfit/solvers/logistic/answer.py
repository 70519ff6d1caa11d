"""The final answer: solved, checked, and if the check is not content, refined and checked with more care."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from plumbfit.findings import Finding, lasso, logistic, wide
from plumbfit.rows import Floats
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.check import refuse_underflow
from plumbfit.solvers.logistic.check import UNPROVEN, check_smooth
from plumbfit.solvers.logistic.check_lasso import Ties, check_support
from plumbfit.solvers.logistic.check_ridge import check_ridge
from plumbfit.solvers.logistic.evidence import measure
from plumbfit.solvers.logistic.far import FarRows
from plumbfit.solvers.logistic.fitting import Fitter
from plumbfit.solvers.logistic.search import Outcome
from plumbfit.solvers.logistic.separation import Watch, culprits
from plumbfit.solvers.logistic.task import Task
from plumbfit.solvers.logistic.whitener import MOST_FORMED
from plumbfit.solvers.redundancy import redundancy_findings
from plumbfit.solvers.solution import Check, Solution

# The check's bound can be a few hundred times the error, most of all when it rests on a subsample.
_FIRST_TOLERANCE, _LAST_TOLERANCE = 5e-9, 1e-15
# Below this many cells, the last digits and the careful check cost next to nothing.
_ALWAYS_CAREFUL_CELLS = 2**18
# The penalty goes by the square of a column's unit, so units this far apart span twelve digits.
_UNLIKE_UNITS = 1e6


@dataclass(frozen=True, eq=False)
class Verdict:
    predictor: Predictor
    cost: float
    check: Check
    ties: Ties | None = None


def solve(fitter: Fitter, alpha: float) -> Solution:
    outcome, verdict = _checked(fitter, alpha)
    findings = _redundancy(fitter, alpha, verdict)
    if not verdict.check.verified:
        refuse_underflow(fitter.task.problem, alpha)
        findings += (_failure(fitter, alpha, outcome, verdict.check.error_bound, redundant=bool(findings)),)
    return Solution(
        solver=_name(fitter.task, alpha),
        predictor=verdict.predictor,
        intercept=intercept_of(verdict.predictor),
        cost=verdict.cost,
        check=verdict.check,
        iterations=outcome.iterations,
        findings=findings,
    )


def _checked(fitter: Fitter, alpha: float) -> tuple[Outcome, Verdict]:
    task = fitter.task
    small = len(task.rows) * task.rows.width * task.shape[0] <= _ALWAYS_CAREFUL_CELLS
    # On a working set, the last digits cost less than a second check would.
    exact = small or (task.wide and task.penalty(alpha).has_corners)
    outcome = fitter.fit(alpha, _LAST_TOLERANCE if exact else _FIRST_TOLERANCE)
    verdict = judge(fitter, alpha, task.predictor(outcome.theta), careful=exact)
    if not (verdict.check.verified or exact or fitter.separation):
        if outcome.iterations < fitter.max_iter:
            more = fitter.resume(outcome.theta, alpha, _LAST_TOLERANCE, fitter.max_iter - outcome.iterations)
            outcome = replace(more, iterations=outcome.iterations + more.iterations)
        verdict = judge(fitter, alpha, task.predictor(outcome.theta), careful=True)
    if verdict.ties is not None:
        evened = judge(fitter, alpha, task.predictor(verdict.ties.smallest), careful=True)
        verdict = evened if evened.check.verified or math.isinf(verdict.check.error_bound) else verdict
    return outcome, verdict


def intercept_of(predictor: Predictor) -> Floats | float:
    return predictor.intercept if predictor.slopes.ndim > 1 else float(predictor.intercept)


def judge(fitter: Fitter, alpha: float, predictor: Predictor, *, careful: bool) -> Verdict:
    """Check any answer against the rows."""
    task, penalty = fitter.task, fitter.task.penalty(alpha)
    evidence, ties = measure(task, predictor, careful=careful), None
    if task.is_trivial:
        check = Check(0.0)
    elif fitter.separation:
        check = UNPROVEN
    elif task.wide or penalty.has_corners:
        check = check_ridge(task, evidence, penalty)
        if not check.verified and (careful or penalty.has_corners):
            other, ties = check_support(task, evidence, penalty)
            check = min(check, other, key=lambda each: each.error_bound)
    else:
        thinned = None if careful else fitter.sample.thinned
        against = partial(check_smooth, task, evidence, penalty, basis=fitter.basis(alpha))
        check = UNPROVEN if thinned is None else against(thinned.own_terms)
        check = check if check.verified else against(task.design)
    return Verdict(predictor, evidence.cost, check, ties)


def _name(task: Task, alpha: float) -> str:
    if task.penalty(alpha).has_corners:
        return "proximal newton"
    return "newton cg" if task.wide else "newton"


def _redundancy(fitter: Fitter, alpha: float, verdict: Verdict) -> tuple[Finding, ...]:
    task = fitter.task
    if verdict.ties is not None and len(verdict.ties.columns):
        return (lasso.tied_columns(_names(task, verdict.ties.columns)),)
    if not task.has_products or (alpha and task.settings.l1_share == 1):
        return ()
    curvature = fitter.curvature(alpha)
    return () if curvature is None else redundancy_findings(curvature)


def _failure(fitter: Fitter, alpha: float, outcome: Outcome, bound: float, *, redundant: bool) -> Finding:
    task, found = fitter.task, fitter.separation
    well_scaled = task.settings.scaler == "zscore"
    if not (found or alpha or task.wide):
        found = Watch(task.design, task.extent).last_look(outcome.theta)
    if found:
        names = _names(task, culprits(task, found))
        return logistic.separation(names, found.rows, complete=found.complete)
    if outcome.ending == "exhausted":
        return wide.out_of_iterations(outcome.iterations, bound, well_scaled=well_scaled)
    used = int(outcome.theta.any(axis=0).sum()) * len(outcome.theta)
    if task.wide and used > MOST_FORMED:
        if alpha and task.settings.l1_share == 1:
            return logistic.too_many_to_check(used, MOST_FORMED)
        return wide.weak_penalty(alpha, bound, well_scaled=well_scaled) if alpha else wide.no_proof()
    if far := FarRows.of(task.problem):
        return logistic.far_rows(far.name, bound)
    stretch = task.problem.stretch
    if alpha and task.columns and not redundant and stretch.max() / _UNLIKE_UNITS > stretch.min():
        return logistic.unlike_units(_names(task, np.array([stretch.argmin(), stretch.argmax()])), bound)
    return logistic.too_flat(bound)


def _names(task: Task, columns: np.ndarray) -> list[str]:
    names = task.rows.names
    return [names[feature] for feature in task.problem.active[columns].tolist()]
