"""Fewer rows that stand in for many."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plumbfit.rows import Flags, Floats, Index, Rows, RowSet
from plumbfit.rows.hashing import drawn
from plumbfit.solvers.classes import class_counts, class_weights
from plumbfit.solvers.logistic.design import Design, stream
from plumbfit.solvers.logistic.task import Task

# The Hessian of r rows for each coefficient is off by about 1 / sqrt(r), and each pass gains that factor.
_ROWS_FOR_A_COEFFICIENT = 40
_FEWEST_ROWS = 2048
_THINNING, _LEAST_THINNING = 16, 4
# As a prior, this gives a standard coefficient a deviation of 3.
_PRIOR_PRECISION = 0.1


@dataclass(frozen=True, eq=False)
class Subsample:
    """Some of a task's rows, with shares that give each class the weight that it has in the whole."""

    task: Task
    rows: RowSet
    depth: int = 0
    """How many times the rows have been thinned."""

    @classmethod
    def of_all(cls, task: Task) -> Subsample:
        return cls(task, task.rows)

    @cached_property
    def design(self) -> Design:
        task = self.task
        if not self.depth:
            return task.design
        own = class_weights(self.rows, task.settings.classes)
        return stream(task.problem, self.rows, task.classes, task.class_shares / np.where(own > 0, own, 1.0))

    @property
    def own_terms(self) -> Design:
        """These rows at the shares that they have in the whole, so their Hessian is a lower bound on its."""
        return stream(self.task.problem, self.rows, self.task.classes, self.task.share_per_weight)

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

    def _thin(self, wanted: int) -> Subsample:
        classes, depth = self.task.settings.classes, self.depth + 1
        counts = class_counts(self.rows, classes)
        # Rare classes carry most of the curvature, so each class gets the same number of rows.
        chances = wanted / len(self.task.present) / np.maximum(counts, 1)

        def marks(part: Rows) -> Flags:
            return drawn(part, chances[_labels(part)], depth)

        # Part by part, the hashes stay in the cache and use every core.
        *_, rows = self.rows.divide(lambda shard, _: shard.reduce(marks, np.append).view(np.int8))
        return Subsample(self.task, rows, depth)


def _labels(rows: Rows) -> Index:
    return rows.pick(rows.y).astype(np.intp)
