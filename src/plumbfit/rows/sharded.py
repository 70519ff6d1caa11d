"""Rows that stay in the shards of a table, with whichever runner holds them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from plumbfit.rows.arrays import Index
from plumbfit.rows.runner import Runner
from plumbfit.rows.source import Rows, Shape

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class ShardedRows(Shape):
    """The rows whose label is among `chosen`. Labels are made once a division, and stay by the rows."""

    runner: Runner
    shards: Sequence[Sequence[Any]]
    """Columns of handles, from whose values `build` makes a shard's rows."""
    build: Callable[..., Rows]
    names: Sequence[str]
    labels: Sequence[Any]
    """A handle for each shard to its rows' labels, or None where all have the label 0."""
    counts: Index
    """How many rows have each label."""
    chosen: tuple[int, ...] = (0,)
    changes: tuple[Callable[[Rows], Rows], ...] = ()

    @classmethod
    def of(
        cls, runner: Runner, build: Callable[..., Rows], names: Sequence[str], *shards: Sequence[Any]
    ) -> ShardedRows:
        count = sum(runner.each(lambda *values: len(build(*values)), *shards))
        return cls(runner, shards, build, names, [None] * len(shards[0]), np.array([count]))

    def __len__(self) -> int:
        return int(self.counts[list(self.chosen)].sum())

    def __reduce__(self) -> tuple[Any, ...]:
        """Work that mentions these rows takes only their shape to the workers, and not the handles."""
        return ShardedRows, (None, (), None, self.names, (), self.counts, self.chosen)

    @property
    def width(self) -> int:
        return len(self.names)

    @property
    def is_remote(self) -> bool:
        return self.runner.is_remote

    def reduce(self, work: Callable[[Rows], Result], merge: Callable[[Result, Result], Result]) -> Result:
        return self.reduce_each([self], [work], merge)[0]

    def reduce_each(
        self,
        sets: Sequence[ShardedRows],
        works: Sequence[Callable[[Rows], Result]],
        merge: Callable[[Result, Result], Result],
    ) -> list[Result]:
        select, choices = self._selector(), [each.chosen for each in sets]

        def of_shard(*values: Any) -> list[Result | None]:
            selections = zip(select(choices, *values), works, strict=True)
            return [rows.reduce(work, merge) if len(rows) else None for rows, work in selections]

        def merged(first: list[Any], second: list[Any]) -> list[Any]:
            pairs = zip(first, second, strict=True)
            return [b if a is None else a if b is None else merge(a, b) for a, b in pairs]

        results: list[Any] = self.runner.reduce(of_shard, merged, self.labels, *self.shards)
        return results

    def survey(self, work: Callable[[Rows], Result]) -> list[Result]:
        select, choices = self._selector(), [self.chosen]
        return self.runner.each(lambda *values: work(*select(choices, *values)), self.labels, *self.shards)

    def divide(
        self, label: Callable[[Rows, Any], np.ndarray], hints: Sequence[Any] | None = None
    ) -> list[ShardedRows]:
        select, choices = self._selector(), [self.chosen]

        def labelled(hint: Any, *values: Any) -> np.ndarray:
            (rows,) = select(choices, *values)
            own = label(rows, hint) if len(rows) else np.empty(0, dtype=np.intp)
            labels = np.full(len(rows.y), -1, dtype=np.min_scalar_type(-1 - own.max(initial=0)))
            labels[rows.index] = own
            return labels

        labels = self.runner.keep(labelled, hints or [None] * len(self.labels), self.labels, *self.shards)
        counts = self.runner.reduce(lambda own: np.bincount(own[own >= 0]), add_counts, labels)
        return [replace(self, labels=labels, counts=counts, chosen=(each,)) for each in range(len(counts))]

    def joined(self, others: Sequence[ShardedRows]) -> ShardedRows:
        return replace(self, chosen=tuple(label for each in (self, *others) for label in each.chosen))

    def without(self, others: ShardedRows) -> ShardedRows:
        return replace(self, chosen=tuple(label for label in self.chosen if label not in others.chosen))

    def transformed(self, change: Callable[[Rows], Rows], names: Sequence[str]) -> ShardedRows:
        return replace(self, changes=(*self.changes, change), names=names)

    def _selector(self) -> Callable[..., list[Rows]]:
        return partial(_selections, self.build, self.changes, len(self.counts))


def _selections(
    build: Callable[..., Rows],
    changes: Sequence[Callable[[Rows], Rows]],
    count: int,
    choices: Sequence[tuple[int, ...]],
    labels: np.ndarray | None,
    *values: Any,
) -> list[Rows]:
    rows = build(*values)
    for change in changes:
        rows = change(rows)
    if labels is None:
        return [rows]
    selections = []
    for chosen in choices:
        is_chosen = np.zeros(count + 1, dtype=bool)
        is_chosen[list(chosen)] = True
        selections.append(rows.where(is_chosen[labels]))
    return selections


def add_counts(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Merges the results of `np.bincount`, which are as long as their largest label."""
    shorter, longer = sorted((first, second), key=len)
    return np.concatenate([longer[: len(shorter)] + shorter, longer[len(shorter) :]])
