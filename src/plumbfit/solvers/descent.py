"""Full-batch gradient descent from zeros. Each step comes from the summary, so none costs a pass."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from plumbfit.findings import Finding, fitting
from plumbfit.rows import Flags, Floats
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.check import check
from plumbfit.solvers.landscape import Landscape
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.redundancy import redundancy_findings
from plumbfit.solvers.solution import VERIFIED_WITHIN, Descent, Solution

NAME = "gd"
DEFAULT_MAX_ITER = 100_000
# The check adds its own rounding to the error that the summary foresees.
_AIM = VERIFIED_WITHIN / 2
# A diverging run is followed this far, to show its cost curve, and dropped long before it overflows.
_BLOWN_UP = 1e12


@dataclass(frozen=True, eq=False)
class _Run:
    rate: float
    theta: Floats
    mean_squares: Floats
    ending: Literal["stopped", "exhausted", "diverged"]


def estimate(problem: Problem, alpha: float) -> Predictor | None:
    """Where the descent ends, unchecked, or None if it diverges."""
    landscape = Landscape(problem, alpha)
    run = _descend(landscape)
    return None if run.ending == "diverged" else landscape.predictor(run.theta)


def solve(problem: Problem, alpha: float) -> Solution:
    landscape = Landscape(problem, alpha)
    run, spectrum = _descend(landscape), landscape.spectrum
    predictor = landscape.predictor(run.theta)
    enclosure, bound = check(landscape.curvature, predictor)
    findings = redundancy_findings(landscape.curvature)
    if run.ending == "diverged":
        # Such a run may have been cut short near the answer, but no answer can be expected of it.
        bound = max(bound, 1.0)
    if bound > VERIFIED_WITHIN:
        findings += (_failure(landscape, run, bound),)
    history = problem.cost(np.append(run.mean_squares[:-1], enclosure.residuals.mean_square))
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
        findings=findings,
        cost_history=history,
        descent=descent,
        residual_spread=enclosure.residuals.mean_square**0.5 * problem.target_unit,
    )


def _descend(landscape: Landscape) -> _Run:
    settings, spectrum = landscape.problem.settings, landscape.spectrum
    rate = spectrum.best_learning_rate if settings.learning_rate == "auto" else float(settings.learning_rate)
    unstable = rate > spectrum.critical_learning_rate
    left = (settings.max_iter or DEFAULT_MAX_ITER) + 1
    history: list[Floats] = []
    with np.errstate(over="ignore", invalid="ignore"):
        for points in landscape.trajectory(rate):
            points = points[:left]
            squares = landscape.mean_squares(points)
            if unstable:
                ends = ~(squares <= _BLOWN_UP * (history[0] if history else squares)[0])
            else:
                ends = _meets_stopping_rule(landscape, points)
            # The first point to end the run is kept, unless it is past all bounds.
            count = int(ends.argmax()) + (not unstable) if ends.any() else len(points)
            history.append(squares[:count])
            if count:
                theta = points[count - 1]
            left -= count
            if ends.any() or not left:
                break
    squares = np.concatenate(history)
    return _Run(rate, theta, squares, "diverged" if unstable else "stopped" if ends.any() else "exhausted")


def _meets_stopping_rule(landscape: Landscape, points: Floats) -> Flags:
    tol = landscape.problem.settings.tol
    if tol is None:
        return landscape.expected_error(points - landscape.bottom) <= _AIM
    return _below_tol(landscape, landscape.gradient(points), tol)


def _below_tol(landscape: Landscape, gradient: Floats, tol: float) -> Flags:
    return np.asarray(np.abs(gradient).max(axis=-1, initial=0.0) * landscape.gradient_unit < tol)


def _failure(landscape: Landscape, run: _Run, bound: float) -> Finding:
    settings, spectrum = landscape.problem.settings, landscape.spectrum
    tol, gap = settings.tol, run.theta - landscape.bottom
    if run.ending == "diverged":
        critical, best = spectrum.critical_learning_rate, spectrum.best_learning_rate
        return fitting.diverged(run.rate, critical, best, scaled=settings.scaler != "none")
    if landscape.expected_error(gap) <= _AIM:
        return fitting.unverified(bound)
    if run.ending == "stopped" and tol:
        return fitting.stopped_early(tol, bound)

    def is_done(error: Floats) -> bool:
        if tol:
            return bool(_below_tol(landscape, error.dot(landscape.hessian), tol))
        return bool(landscape.expected_error(error) <= _AIM)

    more = spectrum.updates_until(is_done, gap, run.rate)
    return fitting.out_of_updates(
        len(run.mean_squares) - 1, more, bound, well_scaled=settings.scaler == "zscore"
    )
