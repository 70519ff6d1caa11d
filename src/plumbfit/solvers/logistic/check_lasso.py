"""The check on some of the coefficients: those that are not 0, and those that are nearly ready to leave it.

With the others held at 0, `check.py` locates the minimum. If no held coefficient's gradient can reach its
threshold anywhere in that region, this is the minimum over all of them.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from plumbfit.rows import Flags, Floats, Index
from plumbfit.rows.arrays import ROUNDOFF, SMALLEST, norm
from plumbfit.solvers.logistic.check import UNPROVEN, Region, fitted_size, shift_of, slack_of, subgradient
from plumbfit.solvers.logistic.design import Design
from plumbfit.solvers.logistic.evidence import Evidence
from plumbfit.solvers.logistic.task import Task
from plumbfit.solvers.logistic.whitener import MOST_FORMED, Whitener, pin_shifts
from plumbfit.solvers.penalty import Penalty
from plumbfit.solvers.redundancy import involved
from plumbfit.solvers.solution import Check

# How much further than the gradient's size the answer is first assumed to lie.
_FIRST_GUESS = 2.0**8
# What rounding leaves of a zero eigenvalue, for each entry, beside a unit diagonal.
_EIGENVALUE_NOISE = 64 * ROUNDOFF
# A twin held at 0 hides the gradient that the solver left on the other. Sharing the effect levels the two.
_NEARLY_LEVEL = 1e-4


@dataclass(frozen=True, eq=False)
class Ties:
    """A lasso's answer is one of many."""

    columns: Index
    """Those that can be computed from each other."""
    smallest: Floats
    """The answer of least norm."""


def check_support(task: Task, evidence: Evidence, penalty: Penalty) -> tuple[Check, Ties | None]:
    gradient, error = subgradient(task, evidence, penalty)
    room = np.where(evidence.theta == 0, penalty.thresholds - np.abs(evidence.gradient) - error, 0.0)
    margin = _FIRST_GUESS * norm((np.abs(gradient) + error)[room <= 0])
    for _ in range(2):
        free = room <= margin
        if not free.any():
            return Check(0.0), None
        if task.wide and np.count_nonzero(free.any(axis=0)) * len(free) > MOST_FORMED:
            break
        radius, check, ties = _Support(task, evidence, penalty, free).located()
        # A standard column's gradient changes by less than the Hessian norm of the move.
        if radius < room[~free].min(initial=math.inf):
            return check, ties
        if math.isinf(radius):
            return UNPROVEN, ties
        margin = 2 * radius
    return UNPROVEN, None


class _Support:
    def __init__(self, task: Task, evidence: Evidence, penalty: Penalty, free: Flags) -> None:
        self.task, self.evidence, self.penalty, self.free = task, evidence, penalty, free
        columns = (
            np.flatnonzero(free[:, : task.columns].any(axis=0)) if task.wide else np.arange(task.columns)
        )
        self.design: Design = task.taken(columns) if task.wide else task.design
        self.entries: Index = task.entries(columns)
        self.shared = penalty.thresholds == 0
        """The entries in which the equations sum to 0."""

    def located(self) -> tuple[float, Check, Ties | None]:
        """The region's radius, and what follows if the held coefficients belong at 0."""
        task, theta = self.task, self.evidence.theta
        whitener = Whitener(self._hessian(theta))
        slack = slack_of(task, whitener, self.free, whitener.hessian)
        region = Region(task, self.evidence, self.penalty, self.free, whitener, slack)
        if slack < 1 / 2:
            return region.radius, region.in_coefficients(shift_of(theta) * self.shared), None
        return self._with_ties(region)

    def _with_ties(self, region: Region) -> tuple[float, Check, Ties | None]:
        """Some directions may change no probability. If the penalty is level along them, to within its
        rounding, there are many answers, and all have the same fitted values."""
        task, hessian, theta = self.task, region.whitener.hessian, self.evidence.theta
        basis, flat = self._directions()
        gradient, error = (each[self.free] for each in subgradient(task, self.evidence, self.penalty))
        tilt = np.abs(gradient.dot(flat)) - (error + self.evidence.score_error).dot(np.abs(flat))
        if not (flat.size and tilt.max() <= _NEARLY_LEVEL * self.penalty.thresholds.max()):
            return math.inf, UNPROVEN, None
        moves = np.zeros((flat.shape[1], *self.design.shape))
        moves[:, self.free[:, self.entries]] = flat.T
        if tilt.max() > 0:
            return math.inf, UNPROVEN, self._ties(flat, moves)
        whitener = Whitener(basis.T.dot(hessian.dot(basis)), basis)
        region = replace(region, whitener=whitener, slack=slack_of(task, whitener, self.free, hessian))
        # The directions are flat only to within rounding, and no answer lies further along them than this.
        sway = 2 * fitted_size(self.design, moves) * float(np.abs(theta).sum())
        return region.radius, region.in_fitted_values(sway), self._ties(flat, moves)

    def _ties(self, flat: Floats, moves: Floats) -> Ties:
        least = self.evidence.theta.copy()
        if self.penalty.has_corners:
            from plumbfit.solvers.lasso.ties import smallest

            signs = np.sign(np.where(least == 0, -self.evidence.gradient, least))
            least[self.free] = smallest(least[self.free], signs[self.free], flat)
        # Shifting all the classes alike ties no column to another.
        moves = moves - moves.mean(axis=1, keepdims=True) if len(least) > 1 else moves
        columns = self.design.columns
        return Ties(self.entries[:columns][involved(moves[..., :columns].reshape(-1, columns).T)], least)

    def _directions(self) -> tuple[Floats, Floats]:
        """Those that change the scores by a mean square of 1, and those of length 1 that change nothing."""
        even = self._hessian(np.zeros(self.free.shape)) * (4 if len(self.free) == 1 else len(self.free))
        length = np.sqrt(np.maximum(even.diagonal(), SMALLEST))[:, None]
        values, vectors = np.linalg.eigh(even / length / length.T)
        # Sums that were centred afterwards keep the rounding of what cancelled.
        felt = values > _EIGENVALUE_NOISE * (len(values) + len(self.free) * norm(self.design.mean) ** 2)
        return vectors[:, felt] / np.sqrt(values[felt]) / length, np.linalg.qr(vectors[:, ~felt] / length)[0]

    def _hessian(self, theta: Floats) -> Floats:
        hessian, entries = self.design.hessian(theta[:, self.entries]), self.entries
        if len(theta) > 1:
            pin_shifts(hessian.reshape(2 * self.design.shape), np.flatnonzero(self.shared[entries]))
        hessian.flat[:: len(hessian) + 1] += np.tile(self.penalty.ridge[entries] ** 2, len(theta))
        chosen = np.flatnonzero(self.free[:, entries])
        return hessian[np.ix_(chosen, chosen)]
