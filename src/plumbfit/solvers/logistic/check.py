"""The check: from a gradient and a floor under the curvature, a bound on the distance to the exact answer.

Log loss has `|f'''| <= f''`, so a move that changes no row's log odds by more than `d` leaves at least
`exp(-d)` of the curvature. Let `g` be the gradient's norm in the inverse Hessian, and let a move of Hessian
norm 1 change no log odds by more than `k`. Along any ray the slope at distance `t` is then at least
`(1 - exp(-k t)) / k - g`. If `k g < 1` it turns upward, so a minimum exists, within `g / (1 - k g)`.

The Hessian of some of the rows is a lower bound on that of all, so it proves a looser bound for less work.
"""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from plumbfit.rows import Flags, Floats
from plumbfit.rows.arrays import ROUNDOFF, SMALLEST, norm
from plumbfit.solvers.check import held_by_ridge, in_both_norms, natural_size, relative
from plumbfit.solvers.logistic.design import Design
from plumbfit.solvers.logistic.evidence import Evidence, worst_score_error
from plumbfit.solvers.logistic.task import Task
from plumbfit.solvers.logistic.whitener import Hessian, Whitener
from plumbfit.solvers.penalty import Penalty
from plumbfit.solvers.solution import Check

# Past this the argument still holds for a while, but the bound is far from verifying anything.
_MOST_DRIFT = 0.25
_ROUNDINGS_IN_WEIGHT = 64

UNPROVEN = Check(math.inf)


def subgradient(task: Task, evidence: Evidence, penalty: Penalty) -> tuple[Floats, Floats]:
    """The objective's least, and a bound on its error."""
    # The penalty carries the scales' rounding.
    error = evidence.error + task.problem.rounding * penalty.size(evidence.theta)
    return penalty.subgradient(evidence.gradient, evidence.theta), error


@dataclass(frozen=True, eq=False)
class Region:
    """Where the minimum over the `free` entries lies. The whitener has a row for each of them."""

    task: Task
    evidence: Evidence
    penalty: Penalty
    free: Flags
    whitener: Whitener
    slack: float
    """A bound on `norm(W' H W - I)` for the true `H`."""

    @cached_property
    def _covariance(self) -> Floats:
        return np.asarray(self.whitener.matrix.dot(self.whitener.matrix.T) / (1 - self.slack))

    @cached_property
    def radius(self) -> float:
        """In the norm of the Hessian."""
        if not self.slack < 1:
            return math.inf
        task, evidence = self.task, self.evidence
        size = self._whitened_gradient() / math.sqrt(1 - self.slack)
        # An error in the scores reaches the gradient through each row's own Hessian, which is under 1/2.
        size += math.sqrt(len(evidence.theta)) * evidence.score_error
        drift = self._reach() * size + 4 * worst_score_error(task, evidence.theta)
        return size / (1 - drift) ** 2 if drift <= _MOST_DRIFT else math.inf

    @cached_property
    def _in_scores(self) -> float:
        """With a basis: a bound on the root mean square change in the scores, for a move of Hessian norm 1.

        A basis makes that the plain norm of the move, well within a factor of 2.
        """
        inner = self.whitener.inner
        return 2 * _root_of_norm(inner.dot(inner.T) / (1 - self.slack))

    def _reach(self) -> float:
        """A bound on the change in any row's log odds, for a move of Hessian norm 1."""
        reach = norm(self.task.extent[self.free.any(axis=0)]) * _root_of_norm(self._covariance)
        if self.whitener.basis is not None:
            reach = min(reach, self._in_scores / math.sqrt(max(self.task.least_share, SMALLEST)))
        return math.sqrt(2) * reach

    def _whitened_gradient(self) -> float:
        """A bound on `norm(W' g)` for the true `g`."""
        evidence, free, matrix = self.evidence, self.free, self.whitener.matrix
        used = free.any(axis=0)
        exposed = np.zeros((len(free), np.count_nonzero(used), matrix.shape[1]))
        exposed[free[:, used]] = matrix
        if len(free) > 1:
            # The cost's true gradient sums to 0 over the classes, so its error can be made to as well. Then
            # none of it falls along the shifts, which only the penalty curves, and perhaps very little.
            evidence = replace(evidence, gradient=evidence.gradient - evidence.gradient.mean(axis=0))
            exposed -= exposed.mean(axis=0)
        gradient = subgradient(self.task, evidence, self.penalty)[0]
        error = self.task.problem.rounding * self.penalty.size(evidence.theta)
        error += (len(matrix) + 4) * ROUNDOFF * np.abs(gradient)
        error += 2 * ROUNDOFF * np.abs(self.evidence.gradient).sum(axis=0)
        from_rows = norm(np.tensordot(evidence.error[:, used], np.abs(exposed)))
        return norm(gradient[free].dot(matrix)) + norm(error[free].dot(np.abs(matrix))) + from_rows

    def in_coefficients(self, shift: Floats) -> Check:
        """For a unique answer, when the point is a further `shift` away in each column."""
        if math.isinf(self.radius):
            return UNPROVEN
        columns = np.nonzero(self.free)[1]
        gradient, error = subgradient(self.task, self.evidence, self.penalty)
        # A standard column's gradient changes by less than the radius for the move, and again for rounding.
        limits = held_by_ridge(np.abs(gradient) + error + 2 * self.radius, self.penalty.ridge)[self.free]
        lengths = np.hypot.reduce(self.whitener.matrix, axis=1, initial=0.0) / math.sqrt(1 - self.slack)
        singly = np.minimum(self.radius * lengths + shift[columns], limits)

        def doubt(stretch: Floats) -> float:
            own = stretch[columns]
            jointly = self.radius * _root_of_norm(self._covariance * own * own[:, None])
            # The squares in the joint bound may underflow, but it is never under any one coefficient's.
            jointly = max(jointly, self.radius * float((lengths * own).max(initial=0.0)))
            return min(jointly + norm(shift * stretch), norm(singly * own))

        ridge = self.penalty.ridge[columns[columns < self.task.columns]]
        return Check(coefficient_bound(self.task, self.evidence.theta, doubt, ridge))

    def in_fitted_values(self, more: float = 0.0) -> Check:
        """For a whitener with a basis, when the scores may be off by `more` outside it."""
        if self.penalty.ridge.any():
            return UNPROVEN  # The ridge makes one answer right, but is too weak to show which.
        if math.isinf(self.radius):
            return Check(math.inf, "fitted values")
        doubt = self.radius * self._in_scores + more
        size = fitted_size(self.task.design, self.evidence.theta)
        return Check(
            float(relative(np.array(doubt), size, doubt, 1.0)) + self.task.problem.rounding, "fitted values"
        )


def check_smooth(
    task: Task, evidence: Evidence, penalty: Penalty, rows: Design, basis: Floats | None
) -> Check:
    """For a smooth penalty. `rows` are all the rows, or some at the shares that they have in all."""
    theta = evidence.theta
    whitener = Hessian(rows).whitener(theta, penalty.ridge, basis)
    free = np.ones(theta.shape, dtype=bool)
    slack = (
        slack_of(task, whitener, free, whitener.hessian)
        if basis is None
        else _slack_in_basis(task, whitener, basis)
    )
    region = Region(task, evidence, penalty, free, whitener, slack)
    if basis is not None and basis.shape[1] < task.columns:
        return region.in_fitted_values()
    return region.in_coefficients(shift_of(theta))


def shift_of(theta: Floats) -> Floats:
    """For each column, how far the equations are from summing to 0."""
    return np.asarray(np.abs(theta.sum(axis=0)) * (len(theta) > 1) / math.sqrt(len(theta)))


def slack_of(task: Task, whitener: Whitener, free: Flags, hessian: Floats) -> float:
    """For a Hessian of standard columns, which may have been summed before they were centred."""
    equations, columns = np.nonzero(free)
    roots = np.sqrt(np.abs(hessian.diagonal()))
    if task.settings.intercept:
        means = np.append(np.abs(task.problem.mean), 0.0)
        roots += 2 * means[columns] * roots[columns == task.columns][equations]
    return _residue(task, hessian, whitener.matrix, roots)


def _residue(task: Task, hessian: Floats, matrix: Floats, roots: Floats) -> float:
    """`norm(W' H W - I)`, where each entry of `H` is off by some roundings of the product of its `roots`."""
    size = len(hessian)
    rounding = (len(task.rows) + 2 * size + _ROUNDINGS_IN_WEIGHT) * ROUNDOFF + 2 * task.problem.rounding
    computed = matrix.T.dot(hessian.dot(matrix)) - np.eye(matrix.shape[1])
    with np.errstate(over="ignore"):
        return norm(computed) + float(rounding * np.square(norm(roots.dot(np.abs(matrix)))))


def _slack_in_basis(task: Task, whitener: Whitener, basis: Floats) -> float:
    """Turning a row into the basis loses digits in proportion to the basis, but not to its square."""
    lost = 2 * (task.columns + 4) * ROUNDOFF * (1 + np.abs(task.problem.mean)).dot(np.abs(basis))
    lost = np.tile(np.append(lost, np.zeros(int(task.settings.intercept))), task.shape[0])
    turning = min(norm(lost.dot(np.abs(whitener.inner))), 1.0)
    roots = np.sqrt(np.abs(whitener.hessian.diagonal()))
    return _residue(task, whitener.hessian, whitener.inner, roots) + turning * (2 + turning)


def coefficient_bound(task: Task, theta: Floats, doubt: Callable[[Floats], float], ridge: Floats) -> float:
    """The relative error, given a bound on `norm(stretch * error)` for any `stretch` of the columns.

    The intercept has to be right too. `ridge` is that of the columns whose coefficients are in doubt.
    """

    def measured(weights: Floats) -> tuple[Floats, float, float]:
        error = doubt(np.append(weights, 0.0)[: task.shape[1]])
        return np.array(error), norm(theta[:, : task.columns] * weights), error

    in_slopes = float(in_both_norms(measured, task.problem.stretch, natural_size(1.0, ridge)))
    in_levels = doubt(np.append(np.zeros(task.columns), 1.0)[: task.shape[1]])
    bound = max(in_slopes, in_levels / max(norm(theta), 1.0))
    # The scales carry the summary's rounding, and so does the arithmetic of this bound.
    return bound + task.problem.rounding * (1 + bound) if bound >= 0 else math.inf


def fitted_size(design: Design, theta: Floats) -> float:
    """The root mean square of the scores less their mean over the classes; for many points, its norm."""
    scores = design.scorer(theta - theta.mean(axis=-2, keepdims=True) if design.equations > 1 else theta)
    return math.sqrt(
        design.each(lambda piece: float((scores(piece) ** 2).dot(piece.shares).sum()), operator.add)
    )


def _root_of_norm(symmetric: Floats) -> float:
    """At least the root of the largest eigenvalue."""
    return math.sqrt(min(norm(symmetric), float(np.abs(symmetric).sum(axis=0).max(initial=0.0))))
