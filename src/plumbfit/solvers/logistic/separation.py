"""Proving that an unpenalised fit has no minimum, and finding the columns to blame.

The proof is a direction along which no row's class loses ground to another, and some row's gains. Newton's
steps come to point that way, give or take what the overlapping rows still have to settle. That part is
projected out, and what remains is tried on every row, so a merely strong effect raises no alarm.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from plumbfit.rows import Flags, Floats, Index
from plumbfit.rows.arrays import ROUNDOFF, SMALLEST, norm
from plumbfit.solvers.logistic import newton
from plumbfit.solvers.logistic.design import Design
from plumbfit.solvers.logistic.loss import Pairs, extreme_margins, margins, own_classes
from plumbfit.solvers.logistic.pieces import Piece
from plumbfit.solvers.logistic.search import Aim
from plumbfit.solvers.logistic.task import Task
from plumbfit.solvers.logistic.whitener import Hessian
from plumbfit.solvers.penalty import Penalty

# Steps towards a minimum soon shrink much faster than this. Those towards none do not shrink at all.
_PERSISTENT = 0.4
# A row counts as receding once a step gains it this many times what any row loses, and that is little.
_CLEAR_GAIN, _LITTLE_LOSS = 8.0, 0.03
_ROUNDINGS = 32
# A row that gains this many times the rounding is counted as separated.
_PLAINLY = 2.0**10
# At a margin of 37, a row's pull is lost in the rounding of another's.
_SETTLED_MARGINS = (10.0, 30.0)
_PROJECTIONS = 3
# A smaller entry of the direction is what the projection's rounding leaves.
_LEAST_SHARE = 1e-7
_TRIED_ALONE = (1, 2, 4, 8)
_SIDE_SEARCH = 100


@dataclass(frozen=True, eq=False)
class Separation:
    direction: Floats
    rows: int
    """How many gain on some other class along it."""
    complete: bool
    """Whether every row gains on every other class."""


class _Gains(NamedTuple):
    least: float
    most: float
    rows: int

    @classmethod
    def of(cls, scores: Callable[[Piece], Floats], clear: float, piece: Piece) -> "_Gains":
        least, most = extreme_margins(scores(piece), piece.marks)
        return cls(float(least.min()), float(most.max()), int(np.count_nonzero(most > clear)))

    def merge(self, other: "_Gains") -> "_Gains":
        return _Gains(min(self.least, other.least), max(self.most, other.most), self.rows + other.rows)


class Watch:
    """Looks at each step of a search, and keeps the latest proof."""

    def __init__(
        self, design: Design, extent: Floats, *, few: Design | None = None, wide: bool = False
    ) -> None:
        """`few` holds some of the rows, which refute most directions for less than a pass."""
        self._design, self._extent, self._wide = design, extent, wide
        self._trials = [design] if few is None else [few, design]
        self._sizes = [np.inf, np.inf]
        self.found: Separation | None = None

    def __call__(self, theta: Floats, step: Floats) -> bool:
        self._sizes.append(norm(step))
        if self._sizes[-1] < _PERSISTENT * max(self._sizes[-3:-1]):
            return False
        before, now = self.found, self._tried(theta) or (None if self._wide else self._from_step(step))
        self.found = now or before
        # Rows that seem to overlap may only be the last to part, so a partial proof has to repeat itself.
        return now is not None and (now.complete or (before is not None and before.rows == now.rows))

    def last_look(self, theta: Floats) -> Separation | None:
        """Rows fitted too well to steer the steps any more are missed by those, but show in the point."""
        directions = (_without_overlap(self._design, theta, margin) for margin in _SETTLED_MARGINS)
        return next(filter(None, map(self._tried, directions)), None)

    def _from_step(self, step: Floats) -> Separation | None:
        if (gains := self._gains(step, _LITTLE_LOSS)) is None:
            return None
        clear = _CLEAR_GAIN * max(-gains.least, self._rounding(step))
        return self._tried(_without_overlap(self._design, step, clear)) if gains.most > 2 * clear else None

    def _tried(self, direction: Floats) -> Separation | None:
        rounding = self._rounding(direction)
        if (gains := self._gains(direction, rounding)) is None or not gains.rows:
            return None
        return Separation(direction, gains.rows, gains.least > rounding)

    def _gains(self, direction: Floats, loss: float) -> _Gains | None:
        """None if some row loses more than `loss`."""
        clear = self._rounding(direction) * _PLAINLY
        for design in self._trials:
            gains = design.each(partial(_Gains.of, design.scorer(direction), clear), _Gains.merge)
            if gains.least < -loss:
                return None
        return gains

    def _rounding(self, direction: Floats) -> float:
        return _ROUNDINGS * ROUNDOFF * float(np.abs(direction).dot(self._extent).max())


def _without_overlap(design: Design, step: Floats, clear: float) -> Floats:
    """The part of a step that leaves alone every margin which it raises by less than `clear`."""
    stepped = design.scorer(step)

    def overlap(piece: Piece) -> Flags:
        return np.asarray(margins(stepped(piece), piece.marks) < clear)

    def pairs(piece: Piece) -> Pairs:
        own, near, shares = own_classes(piece.marks), overlap(piece), np.maximum(piece.shares, SMALLEST)
        for second in range(len(own)):
            for first in range(second):
                yield first, second, (own[first] & near[second] | own[second] & near[first]) / shares

    def disturbance(direction: Floats) -> Floats:
        scores = design.scorer(direction)

        def pulls(piece: Piece) -> Floats:
            moved = margins(scores(piece), piece.marks) * overlap(piece)
            return np.asarray(own_classes(piece.marks) * moved.sum(axis=0) - moved)[-design.equations :]

        return design.pulled(pulls).ravel()

    values, vectors = np.linalg.eigh(design.couple(pairs))
    felt = values > _ROUNDINGS * len(values) * ROUNDOFF * values[-1]
    if felt.all():
        return np.zeros_like(step)
    values, vectors, direction = values[felt], vectors[:, felt], step
    # Each repeat removes what the rounding of the one before left.
    for _ in range(_PROJECTIONS):
        direction = direction - vectors.dot(disturbance(direction).dot(vectors) / values).reshape(step.shape)
    return direction if norm(direction) > _LEAST_SHARE * norm(step) else np.zeros_like(step)


def culprits(task: Task, found: Separation) -> Index:
    """The columns along the direction, foremost first; or a few that separate as many rows alone."""
    sizes = np.abs(found.direction[:, : task.columns]).max(axis=0)
    columns = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes > _LEAST_SHARE * sizes.max())]
    for count in _TRIED_ALONE:
        few = columns[:count]
        if len(few) == len(columns) or _suffice(task, few, found):
            break
    else:
        return columns
    for column in few[::-1]:
        if len(few) > 1 and _suffice(task, few[few != column], found):
            few = few[few != column]
    return np.sort(few)


def _suffice(task: Task, columns: Index, found: Separation) -> bool:
    entries = task.entries(columns)
    design, nothing = task.taken(columns), np.zeros(len(entries))
    watch = Watch(design, task.extent[entries])
    aim = Aim(_LEAST_SHARE, _SIDE_SEARCH, is_endless=watch)
    newton.resume(Hessian(design), task.start[:, entries], Penalty(nothing, nothing), None, aim)
    own = watch.found
    return own is not None and own.rows >= found.rows and own.complete >= found.complete
