"""Full-batch gradient descent from zeros. Each step comes from the summary, so none costs a pass."""

from dataclasses import replace

import numpy as np

from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.check import check, refuse_underflow
from plumbfit.solvers.landscape import Landscape
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.redundancy import redundancy_findings
from plumbfit.solvers.solution import Descent, Solution
from plumbfit.solvers.stepping import NAME, descend, serves_a_fold, verdict


def estimate(problem: Problem, alpha: float) -> Predictor | None:
    """Where the descent ends, unchecked, or None if it diverges."""
    landscape = Landscape(problem, alpha)
    run = descend(landscape)
    return landscape.predictor(run.theta) if serves_a_fold(landscape, run, alpha) else None


def solve(problem: Problem, alpha: float) -> Solution:
    landscape = Landscape(problem, alpha)
    run, spectrum = descend(landscape), landscape.spectrum
    predictor = landscape.predictor(run.theta)
    enclosure, bound = check(landscape.curvature, predictor)
    bound, failures = verdict(landscape, run, bound)
    if failures:
        refuse_underflow(problem, alpha)
    history = problem.cost(np.append(run.costs[:-1], enclosure.residuals.mean_square))
    descent = Descent(
        run.rate, spectrum.critical_learning_rate, spectrum.condition_number, landscape.distance(run.theta)
    )
    return Solution(
        solver=NAME,
        predictor=predictor,
        intercept=float(predictor.intercept),
        cost=float(history[-1]),
        check=replace(enclosure.check(predictor), error_bound=bound),
        iterations=len(history) - 1,
        findings=redundancy_findings(landscape.curvature) + failures,
        cost_history=history,
        descent=descent,
        residual_spread=enclosure.residuals.mean_square**0.5 * problem.target_unit,
    )
