"""Fewer rows that stand in for many."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plumbfit.rows import Floats, Index, Rows
from plumbfit.solvers.logistic.design import Design, stream
from plumbfit.solvers.logistic.task import Task

# The Hessian of r rows for each coefficient is off by about 1 / sqrt(r), and each pass gains that factor.
_ROWS_FOR_A_COEFFICIENT = 40
_FEWEST_ROWS = 2048
_THINNING, _LEAST_THINNING = 16, 4
_GOLDEN = (5**0.5 - 1) / 2
# As a prior, this gives a standard coefficient a deviation of 3.
_PRIOR_PRECISION = 0.1


@dataclass(frozen=True, eq=False)
class Subsample:
    """Some of a task's rows, with shares that give each class the weight that it has in the whole."""

    task: Task
    positions: Index | None
    shares: Floats

    @classmethod
    def of_all(cls, task: Task) -> Subsample:
        return cls(task, None, task.shares)

    @cached_property
    def design(self) -> Design:
        return self.task.design if self.positions is None else self._streamed(self.shares)

    @property
    def own_terms(self) -> Design:
        """These rows at the shares that they have in the whole, so their Hessian is a lower bound on its."""
        return self._streamed(self.task.shares[self.positions])

    @property
    def prior(self) -> Floats:
        """A weak ridge, since a subsample may be separated, or miss a rare column, where the whole is not."""
        ridge = np.zeros(self.task.shape[1])
        ridge[: self.task.columns] = (_PRIOR_PRECISION / len(self.shares)) ** 0.5
        return ridge

    @cached_property
    def thinned(self) -> Subsample | None:
        """None where there are too few rows to gain by it."""
        task, count = self.task, len(self.shares)
        wanted = max(
            count // _THINNING, _ROWS_FOR_A_COEFFICIENT * task.shape[0] * task.shape[1], _FEWEST_ROWS
        )
        return self._thin(wanted) if wanted * _LEAST_THINNING <= count else None

    def _thin(self, wanted: int) -> Subsample:
        task = self.task
        labels = task.labels if self.positions is None else task.labels[self.positions]
        # Rare classes carry most of the curvature, so each class gets the same number of rows.
        each = wanted // len(task.present) + 1
        chosen = np.sort(np.concatenate([_spread(np.flatnonzero(labels == k), each) for k in task.present]))
        shares, labels = self.shares[chosen], labels[chosen]
        shares = shares / np.bincount(labels, shares)[labels] * task.class_shares[labels]
        return Subsample(task, chosen if self.positions is None else self.positions[chosen], shares)

    @cached_property
    def _rows(self) -> Rows:
        return self.task.rows.select(self.task.rows.index[self.positions])

    def _streamed(self, shares: Floats) -> Design:
        task = self.task
        return stream(task.problem, self._rows, task.classes, shares)


def _spread(members: Index, count: int) -> Index:
    """One from each of `count` equal runs, at places that no period in the order of the rows can match."""
    if len(members) <= count:
        return members
    edges = np.arange(count + 1) * len(members) // count
    places = np.arange(count) * _GOLDEN % 1 * np.diff(edges)
    return np.asarray(members[edges[:-1] + places.astype(np.intp)])
