"""Newton steps by conjugate gradients, for a smooth objective whose Hessian is too large to hold."""

from collections.abc import Callable
from itertools import islice

import numpy as np

from plumbfit.rows import Floats
from plumbfit.rows.arrays import ROUNDOFF
from plumbfit.solvers.logistic.loss import chances, curving
from plumbfit.solvers.logistic.penalty import Penalty
from plumbfit.solvers.logistic.search import Aim, Outcome, run, search
from plumbfit.solvers.logistic.task import Task
from plumbfit.solvers.wide.krylov import conjugate_gradients

# A step need only be as accurate as Newton's own progress, which the last step shows.
_LOOSEST, _TIGHTEST = 0.1, 1e-3
# A step that is cut short still descends, and the search counts it against `max_iter`.
_MOST_PRODUCTS = 500


def hessian_product(task: Task, scores: Floats) -> Callable[[Floats], Floats]:
    """Multiplies a direction by the cost's Hessian, for a design of one piece that has these scores."""
    design, curve = task.design, curving(scores)

    def product(direction: Floats) -> Floats:
        change = design.scorer(direction)
        return design.pulled(lambda piece: curve(change(piece)) * piece.shares)

    return product


class ConjugateSteps:
    def __init__(self, task: Task, penalty: Penalty) -> None:
        self._task, self._penalty, self._last = task, penalty, 0.0

    def __call__(self, theta: Floats, gradient: Floats, last_length: float) -> Floats:
        scores = self._task.design.scores(theta)
        product = hessian_product(self._task, scores)
        steepness = float(np.vdot(gradient, gradient)) ** 0.5
        share = min(max(steepness / self._last, _TIGHTEST), _LOOSEST) if self._last else _LOOSEST
        self._last = steepness

        def curved(flat: Floats) -> Floats:
            direction = flat.reshape(theta.shape)
            return (product(direction) + self._penalty.pull(direction)).ravel()

        # Rounding leaves a little of the shift that all classes share, along which the cost is flat.
        downhill = (gradient.mean(axis=0) - gradient if len(theta) > 1 else -gradient).ravel()
        diagonal = np.tile(self._preconditioner(scores), len(theta))
        enough = share * share * downhill.dot(downhill / diagonal)
        for step, residual in islice(conjugate_gradients(curved, downhill, 0.0, diagonal), _MOST_PRODUCTS):
            if residual.dot(residual / diagonal) <= enough:
                return step.reshape(theta.shape)
        return step.reshape(theta.shape)

    def _preconditioner(self, scores: Floats) -> Floats:
        """One diagonal for all the equations, which keeps their sum at 0."""
        task, p = self._task, chances(scores)
        weights = (p * (1 - p)).mean(axis=0) * task.shares
        level, squares = max(float(weights.sum()), ROUNDOFF), self._penalty.ridge[: task.columns] ** 2
        if task.columns < len(task.rows):
            diagonal = task.standard_columns.squares(weights) + squares + ROUNDOFF * level
        else:
            # In this metric the steps stay in the span of the rows, away from the many directions that only
            # the penalty curves. The multiple brings that span's curvature near the intercept's.
            squares = squares if squares.all() else np.ones(task.columns)
            diagonal = squares * (1 + level * (1 / squares).sum() / len(task.rows))
        return np.append(diagonal, level)[: task.shape[1]]


def resume(task: Task, theta: Floats, penalty: Penalty, aim: Aim) -> Outcome:
    return run(task.design, [search(theta, penalty, ConjugateSteps(task, penalty), aim, task.columns)])[0]
