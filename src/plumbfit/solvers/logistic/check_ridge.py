"""The check where no Hessian can be formed: a ridge term curves the objective by itself.

The intercept bears no penalty, so it is first moved to its best place. What is left is strongly convex in the
slopes, which puts `norm(ridge * error)` under `norm(gradient / ridge)`.
"""

import math

import numpy as np

from plumbfit.rows import Floats
from plumbfit.rows.arrays import ROUNDOFF, norm
from plumbfit.solvers.logistic.check import UNPROVEN, coefficient_bound, subgradient
from plumbfit.solvers.logistic.evidence import Evidence, of_scores
from plumbfit.solvers.logistic.loss import mean_curvature
from plumbfit.solvers.logistic.task import Task
from plumbfit.solvers.penalty import Penalty
from plumbfit.solvers.solution import Check

# Moves of the intercepts this small leave over half of the curvature.
_MOST_MOVE = 0.1


def check_ridge(task: Task, evidence: Evidence, penalty: Penalty) -> Check:
    ridge, theta, scores = penalty.ridge[: task.columns], evidence.theta, evidence.scores
    if scores is None or not ridge.all():
        return UNPROVEN
    level = left_over = 0.0
    if task.settings.intercept:
        values, vectors = mean_curvature(scores, task.shares)
        step = -vectors.dot(evidence.gradient[:, -1].dot(vectors) / values)
        if not norm(step) <= _MOST_MOVE:
            return UNPROVEN
        scores = scores + step[:, None]
        rounding = evidence.score_error + ROUNDOFF * float(np.abs(scores).max())
        evidence = of_scores(task, theta, scores, rounding)
        unmoved = 2 * norm(np.abs(evidence.gradient[:, -1]) + evidence.error[:, -1]) / float(values[0])
        if not unmoved <= _MOST_MOVE:
            return UNPROVEN
        # By Cauchy-Schwarz, the rest of the move changes a standard column's gradient by no more than this.
        level, left_over = norm(step) + unmoved, unmoved * math.sqrt(values[-1])

    gradient, error = subgradient(task, evidence, penalty)
    # A coefficient that its threshold holds at 0 with room to spare has a subgradient of exactly 0.
    spare = np.where(theta == 0, np.maximum(penalty.thresholds - np.abs(evidence.gradient), 0.0), 0.0)
    steepest = np.maximum(np.abs(gradient) + error + left_over - spare, 0.0)[:, : task.columns]
    # The scores' error moves no standard column's gradient by more than itself, which a strong ridge damps.
    radius = norm(steepest / ridge) + math.sqrt(len(theta)) * evidence.score_error * min(1.0, norm(1 / ridge))

    def doubt(stretch: Floats) -> float:
        in_slopes = radius * float((stretch[: task.columns] / ridge).max(initial=0.0))
        return in_slopes + (level if stretch[task.columns :].any() else 0.0)

    return Check(coefficient_bound(task, theta, doubt, ridge))
