"""Rows so far out that, beside them, rounding hides how the others differ.

If the answer for the other rows classifies them with huge margins, their loss and all its derivatives are far
under the smallest float64. That answer, with its bound, is then the answer for all the rows.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from plumbfit.rows import Floats, Rows, RowSet
from plumbfit.rows.arrays import norm
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.logistic.loss import extreme_margins
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.solution import VERIFIED_WITHIN
from plumbfit.summary import Moments, Sample

# Nearer rows cost the check too few digits to matter.
_FAR = 1e4
# Leaving out the rows beyond this share of the furthest must shrink a column's spread to that share.
_PEELED = 0.25
# `exp(-3000)` times any two float64 numbers, over a third, is lost beside any fourth.
_HUGE_MARGIN = 3000.0


@dataclass(frozen=True, eq=False)
class FarRows:
    near: Problem
    """The other rows, under the scaler of all."""
    share: float
    """Their share of the weight."""
    far: tuple[RowSet, ...]
    name: str
    """That of the column which the far rows stretch most."""

    @classmethod
    def of(cls, whole: Problem, most: float = math.inf) -> FarRows | None:
        """Only a column that `most` rows could dominate is worth a pass."""
        near, far = whole, list[RowSet]()
        while len(near.active):
            moments, active = near.moments, near.active
            reach = np.maximum(moments.high - moments.mean, moments.mean - moments.low)[active]
            spreads = reach / moments.std[active]
            column = int(active[spreads.argmax()])
            if spreads.max() ** 2 < max(moments.count / most, 1 / _PEELED):
                break
            rest, *beyond = _divided(near, column, _PEELED * reach[spreads.argmax()])
            if not (beyond and len(rest)):
                break
            near = Problem(Sample(rest), whole.settings, Moments)
            far += beyond
            spread = near.moments.std[column]
            if len(near.active) < len(active) or spread > _PEELED * moments.std[column]:
                break
            if spread < whole.moments.std[column] / _FAR:
                near.scaling = whole.scaling
                share = float(near.moments.weight / whole.moments.weight)
                return cls(near, share, tuple(far), rest.names[column])
        return None

    def are_settled(self, predictor: Predictor) -> bool:
        """Whether their margins are huge for every answer within what the check verifies of this one."""
        near, active = self.near, self.near.active
        slopes, centre = np.atleast_2d(predictor.slopes.T), near.moments.mean[:-1] * near.settings.intercept
        size = math.hypot(
            norm(slopes[:, active] * near.reach[active] * near.spread), norm(predictor(centre[None]))
        )
        # The slopes and the levels are each that near, and a margin is the difference of two scores.
        doubt = 4 * VERIFIED_WITHIN * max(size, 1.0)
        classes = np.arange(len(slopes)) if len(slopes) > 1 else np.ones(1)

        def least(x: Floats, y: Floats) -> float:
            with np.errstate(over="ignore", invalid="ignore"):
                margins = extreme_margins(predictor(x).reshape(len(y), -1).T, classes[:, None] == y)[0]
                return float((margins - doubt * (1 + np.abs(near.standardised(x)).sum(axis=1))).min())

        def settled(part: Rows) -> bool:
            return all(least(block.x, block.y) > _HUGE_MARGIN for block in part.blocks())

        return all(rows.reduce(settled, min) for rows in self.far)


def _divided(problem: Problem, column: int, distance: float) -> list[RowSet]:
    """The rows within `distance` of a column's mean, and the others."""
    deviation = Predictor(
        np.zeros(problem.width), (np.arange(problem.width) == column) * 1.0, -problem.moments.mean[column]
    )
    return problem.sample.rows.divide(
        lambda shard, _: (abs(deviation.predict(shard)) > distance).view(np.int8)
    )
