"""Newton steps for a penalty with corners: each one solves the lasso problem of a quadratic model."""

from dataclasses import replace

import numpy as np

from plumbfit.rows import Floats, Index
from plumbfit.solvers.lasso.quadratic import minimise
from plumbfit.solvers.logistic.design import Design
from plumbfit.solvers.logistic.loss import chances, curving, losses_and_residuals
from plumbfit.solvers.logistic.newton import ENTRIES_FOR_A_PASS, GOOD_PROGRESS
from plumbfit.solvers.logistic.search import Aim, Outcome, Steps, minimised
from plumbfit.solvers.logistic.task import Task
from plumbfit.solvers.logistic.whitener import pin_shifts
from plumbfit.solvers.penalty import Penalty, least_subgradient

# Beyond this many coefficients, sweeps over sparse columns are quicker than their Hessian.
_WORTH_SWEEPS = 500
_FEWEST_ADMITTED = 32
# A column this near its threshold is likely to cross it once the others have moved.
_NEARLY = 0.9
_ROUGH_TOLERANCE = _STEP_ACCURACY = 0.01
_CLASS_SWEEPS = 3


class CostHessian:
    """The cost's Hessian, kept from one step and one alpha to the next, and corrected by BFGS meanwhile."""

    def __init__(self, design: Design) -> None:
        self._design, self._age = design, 0
        self._matrix: Floats | None = None

    def measured(self, theta: Floats) -> Floats:
        design, matrix = self._design, self._design.hessian(theta)
        if design.equations > 1 and design.intercept:
            pin_shifts(matrix.reshape(2 * design.shape), np.array([design.columns]))
        self._matrix, self._age = matrix, 0
        return matrix

    def kept(self, theta: Floats) -> Floats:
        return self.measured(theta) if self._matrix is None else self._matrix

    def after(self, theta: Floats, step: Floats, change: Floats) -> Floats:
        """At `theta`, given the step that led there and the change that it made in the gradient."""
        matrix, self._age = self.kept(theta), self._age + 1
        foreseen = matrix.dot(step)
        expected, actual = float(step.dot(foreseen)), float(step.dot(change))
        surprise = change - foreseen
        slow = surprise.dot(surprise) > (GOOD_PROGRESS / 2) ** 2 * foreseen.dot(foreseen)
        if not 0 < expected / 4 < actual < 4 * expected or (
            slow and self._age * ENTRIES_FOR_A_PASS >= len(step)
        ):
            return self.measured(theta)
        matrix += np.outer(change, change / actual) - np.outer(foreseen, foreseen / expected)
        return matrix


class _DenseSteps:
    def __init__(self, hessian: CostHessian, penalty: Penalty) -> None:
        self._hessian, self._penalty = hessian, penalty
        self._last: tuple[Floats, Floats] | None = None

    def __call__(self, theta: Floats, gradient: Floats, last_length: float) -> Floats:
        point, slope = theta.ravel(), (gradient - self._penalty.pull(theta)).ravel()
        if last_length < 1:
            hessian = self._hessian.measured(theta)
        elif self._last is None:
            hessian = self._hessian.kept(theta)
        else:
            hessian = self._hessian.after(theta, point - self._last[0], slope - self._last[1])
        self._last = point, slope
        ridge, thresholds = (
            np.tile(each, len(theta)) for each in (self._penalty.ridge, self._penalty.thresholds)
        )
        found = minimise(hessian + np.diag(ridge * ridge), hessian.dot(point) - slope, thresholds, point)
        return found.point.reshape(theta.shape) - theta


class _SparseSteps:
    """The quadratic model is minimised over one equation at a time."""

    def __init__(self, design: Design, penalty: Penalty) -> None:
        self._design, self._penalty = design, penalty
        (self._piece,) = design.parts[0]()

    def __call__(self, theta: Floats, gradient: Floats, last_length: float) -> Floats:
        from plumbfit.solvers.lasso.sparse import SparseQuadratic  # A small fit does without scipy and numba.

        design, piece, penalty = self._design, self._piece, self._penalty[np.arange(self._design.columns)]
        scores, step = design.scores(theta), np.zeros_like(theta)
        p, curve = chances(scores), curving(scores)
        residuals = losses_and_residuals(scores, piece.marks)[1]
        tolerance = _STEP_ACCURACY * float(
            np.abs(least_subgradient(gradient, self._penalty.thresholds, theta)).max()
        )
        for own in list(range(len(theta))) * (1 if len(theta) == 1 else _CLASS_SWEEPS):
            pull = (residuals + curve(design.scores(step)))[own] * piece.shares
            weights = p[own] * np.delete(p, own, axis=0).sum(axis=0) * piece.shares
            start = (theta + step)[own, : design.columns]
            model = SparseQuadratic(piece.x, weights, pull, start, design.intercept)
            slopes = model.minimise(penalty.ridge**2, penalty.thresholds, tolerance=tolerance).point
            step[own, : design.columns] = slopes - theta[own, : design.columns]
            step[own, design.columns :] += model.shift(slopes) + design.mean.dot(slopes - start)
        return step


class Proximal:
    """Fits one task at any penalties, and carries what it has learned from each to the next."""

    def __init__(self, task: Task) -> None:
        self._task, self._hessian = task, CostHessian(task.design)
        self._gradient: Floats | None = None

    def resume(self, theta: Floats, penalty: Penalty, aim: Aim) -> Outcome:
        task = self._task
        if task.wide:
            return self._on_working_sets(theta, penalty, aim)
        return minimised(task.design, theta, penalty, _DenseSteps(self._hessian, penalty), aim)

    def _on_working_sets(self, theta: Floats, penalty: Penalty, aim: Aim) -> Outcome:
        """Solve on a copy of the likeliest columns, and widen it until no other wants to join."""
        done, pressure = 0, self._pressure(theta, penalty, fresh=self._gradient is None)
        while True:
            columns = _working_set(theta[:, : self._task.columns], pressure)
            # A set that is known to be too small is not worth solving well.
            whole = not _any_left_out(pressure, columns)
            own = Aim(aim.tolerance if whole else _ROUGH_TOLERANCE, aim.max_iter - done)
            outcome = self._on_columns(columns, theta, penalty, own)
            theta, done = outcome.theta, done + outcome.iterations
            pressure = self._pressure(theta, penalty, fresh=True)
            if whole and outcome.ending == "converged" and not _any_left_out(pressure, columns):
                return Outcome(theta, done, "converged")
            if done >= aim.max_iter:
                return Outcome(theta, done, "exhausted")

    def _pressure(self, theta: Floats, penalty: Penalty, *, fresh: bool) -> Floats:
        """Each column's steepest gradient, over its threshold."""
        if fresh or self._gradient is None:
            self._gradient = self._task.design.evaluate(theta[None])[1][0]
        slopes = slice(self._task.columns)
        return np.asarray(np.abs(self._gradient[:, slopes]).max(axis=0) / penalty.thresholds[slopes])

    def _on_columns(self, columns: Index, theta: Floats, penalty: Penalty, aim: Aim) -> Outcome:
        task = self._task
        entries = task.entries(columns)
        design, own = task.taken(columns), penalty[entries]
        swept = task.rows.is_sparse and len(columns) * len(theta) > _WORTH_SWEEPS
        steps: Steps = _SparseSteps(design, own) if swept else _DenseSteps(CostHessian(design), own)
        outcome = minimised(design, theta[:, entries], own, steps, aim)
        whole = np.zeros_like(theta)
        whole[:, entries] = outcome.theta
        return replace(outcome, theta=whole)


def _working_set(slopes: Floats, pressure: Floats) -> Index:
    """The columns in use, and as many again of those under the most pressure. It is never empty."""
    used = np.asarray(slopes.any(axis=0))
    room = max(int(used.sum()), _FEWEST_ADMITTED)
    others = np.flatnonzero(~used & (pressure >= min(_NEARLY, pressure.max())))
    used[others[np.argsort(-pressure[others], kind="stable")[:room]]] = True
    return np.flatnonzero(used)


def _any_left_out(pressure: Floats, columns: Index) -> bool:
    return bool((np.delete(pressure, columns) > 1).any())
