"""Fewer rows that stand in for many."""

from __future__ import annotations

import operator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plumbfit.rows import Flags, Floats, Rows, RowSet
from plumbfit.rows.hashing import drawn
from plumbfit.solvers.logistic.design import Design, stream
from plumbfit.solvers.logistic.task import Task
from plumbfit.solvers.logistic.whitener import Hessian

# The Hessian of r rows for each coefficient is off by about 1 / sqrt(r), and each pass gains that factor.
_ROWS_FOR_A_COEFFICIENT = 40
_FEWEST_ROWS = 2048
_MOST_COPIED = 2**22
_THINNING, _LEAST_THINNING = 16, 4
# As a prior, this gives a standard coefficient a deviation of 3.
_PRIOR_PRECISION = 0.1


@dataclass(frozen=True, eq=False)
class Subsample:
    """Some of a task's rows, with shares that make up for those left out."""

    task: Task
    rows: RowSet
    chances: Floats
    """With which a row of each class was drawn."""
    depth: int = 0
    """How many times the rows have been thinned."""

    @classmethod
    def of_all(cls, task: Task) -> Subsample:
        return cls(task, task.rows, np.ones(task.settings.classes))

    @cached_property
    def hessian(self) -> Hessian:
        task = self.task
        return Hessian(self._design(task.share_per_weight / self.chances) if self.depth else task.design)

    @property
    def own_terms(self) -> Design:
        """These rows at the shares that they have in the whole, so their Hessian is a lower bound on its."""
        return self._design(self.task.share_per_weight)

    @property
    def prior(self) -> Floats:
        """A weak ridge, since a subsample may be separated, or miss a rare column, where the whole is not."""
        ridge = np.zeros(self.task.shape[1])
        ridge[: self.task.columns] = (_PRIOR_PRECISION / len(self.rows)) ** 0.5
        return ridge

    @cached_property
    def thinned(self) -> Subsample | None:
        """None where there are too few rows to gain by it."""
        task, count = self.task, len(self.rows)
        wanted = max(
            count // _THINNING, _ROWS_FOR_A_COEFFICIENT * task.shape[0] * task.shape[1], _FEWEST_ROWS
        )
        return self._thin(wanted) if wanted * _LEAST_THINNING <= count else None

    def _design(self, share_per_weight: Floats) -> Design:
        return stream(self.task.problem, self._at_hand, self.task.classes, share_per_weight)

    @cached_property
    def _at_hand(self) -> RowSet:
        """A copy of a small subsample, whose many passes would each have to search the whole table."""
        rows = self.rows
        if not self.depth or rows.is_remote or len(rows) * rows.width > _MOST_COPIED:
            return rows
        x, y, weights = zip(*rows.reduce(lambda part: [part.read()], operator.add), strict=True)
        own = None if weights[0] is None else np.concatenate(weights)
        return Rows.of(np.concatenate(x), np.concatenate(y), own, rows.names)

    def _thin(self, wanted: int) -> Subsample:
        task, depth = self.task, self.depth + 1
        # Rare classes carry most of the curvature, so each class gets the same number of rows.
        chances = np.minimum(wanted / len(task.present) / np.maximum(task.class_counts, 1), self.chances)
        kept = chances / self.chances

        def marks(part: Rows) -> Flags:
            return drawn(part, kept[part.pick(part.y).astype(np.intp)], depth)

        # Part by part, the hashes stay in the cache and use every core.
        *_, rows = self.rows.divide(lambda shard, _: shard.reduce(marks, np.append).view(np.int8))
        return Subsample(task, rows, chances, depth)
