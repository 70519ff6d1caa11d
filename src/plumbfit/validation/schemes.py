"""The rules that keep held-out rows apart: at random, by group or by time."""

from __future__ import annotations

import heapq
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from plumbfit.findings import InputError
from plumbfit.findings.wording import counted
from plumbfit.rows import Floats, Index, Rows, RowSet
from plumbfit.rows.hashing import scramble
from plumbfit.summary import Sample
from plumbfit.summary.histogram import Histogram, Keys, ordered_keys
from plumbfit.validation.assignment import Places
from plumbfit.validation.folds import DEFAULT_FOLDS, Expanding, Folds, Partition

ALL_GROUPS = 2**62
# Past this many distinct times, neighbouring ones are treated as one when the folds are cut.
_MOST_TIMES = 2**16


@dataclass(frozen=True)
class Scheme(ABC):
    seed: int
    classes: int = 0
    unit: ClassVar[str]
    """What a fold must hold whole."""
    needs: ClassVar[str] = "Add rows."
    """What to say when the rows cannot be split at all."""
    fewest_folds: ClassVar[int] = 2

    @abstractmethod
    def most_folds(self, rows: RowSet) -> int: ...

    @abstractmethod
    def folds(self, rows: RowSet, count: int) -> Partition | Expanding: ...

    @abstractmethod
    def _split(self, rows: RowSet, share: int) -> list[RowSet]:
        """The rows for training and about `share` rows for testing, as labels 0 and 1."""

    def count_folds(self, rows: RowSet, wanted: int | str | None) -> int:
        """The usual number shrinks to fit a small table. One that the user asked for has to fit."""
        most = self.most_folds(rows)
        count = max(most if wanted == "loo" else int(wanted or min(DEFAULT_FOLDS, most)), self.fewest_folds)
        if count > most:
            advice = "Use fewer folds, or 'loo'." if most >= self.fewest_folds else self.needs
            raise InputError(f"{counted(most, self.unit)} cannot fill {counted(count, 'fold')}. {advice}")
        return count

    def split_off(self, rows: RowSet, fraction: float) -> tuple[RowSet, RowSet]:
        """The training rows and the test rows."""
        training, test = self._split(rows, min(max(round(fraction * len(rows)), 1), len(rows) - 1))
        if len(training) < 2:
            raise InputError(
                f"A test size of {fraction:g} leaves fewer than 2 of the {len(rows):,} rows to train on."
            )
        return training, test

    def refold(self, rows: RowSet) -> Folds:
        """Inner folds. These are all training rows, so where the rule cannot split them, a shuffle may."""
        count = min(DEFAULT_FOLDS, self.most_folds(rows))
        if count < self.fewest_folds:
            return AtRandom(self.seed, self.classes).folds(rows, DEFAULT_FOLDS)
        return self.folds(rows, count)


def _samples(sets: Sequence[RowSet]) -> list[Sample]:
    return [Sample(rows) for rows in sets if len(rows)]


class AtRandom(Scheme):
    """Shuffled, with each class shared out evenly."""

    unit = "row"

    def most_folds(self, rows: RowSet) -> int:
        return len(rows)

    def folds(self, rows: RowSet, count: int) -> Partition:
        """One for each row, if there are fewer rows than folds."""
        if len(rows) < 2:
            raise InputError(
                "There is only 1 sample to train on, which is too few to choose alpha. Give alpha."
            )
        count, seed = min(count, len(rows)), self.seed
        return Partition(_samples(self._divide(rows, lambda places: places.folds(count, seed))), self.refold)

    def _split(self, rows: RowSet, share: int) -> list[RowSet]:
        seed = self.seed
        return self._divide(rows, lambda places: places.held_out(share, seed).astype(np.intp))

    def _divide(self, rows: RowSet, label: Callable[[Places], Index]) -> list[Any]:
        count = self.classes

        def classes(shard: Rows) -> Index | None:
            return shard.pick(shard.y).astype(np.intp) if count else None

        def census(shard: Rows) -> Index:
            own = classes(shard)
            return np.array([len(shard)]) if own is None else np.bincount(own, minlength=count)

        counts = np.array(rows.survey(census))
        hints, totals = list(np.stack([counts, counts.cumsum(axis=0) - counts], axis=1)), counts.sum(axis=0)
        return rows.divide(lambda shard, hint: label(Places(classes(shard), hint[0], hint[1], totals)), hints)


def groups_of(rows: Rows) -> Keys:
    assert rows.groups is not None
    return rows.groups[rows.index]


def group_sizes(rows: RowSet) -> Histogram:
    return rows.reduce(lambda part: Histogram.of(groups_of(part), None, ALL_GROUPS), Histogram.merge)


def _by_lookup(rows: RowSet, groups: Keys, labels: Index) -> list[Any]:
    return rows.divide(lambda shard, _: labels[groups.searchsorted(groups_of(shard))])


class ByGroup(Scheme):
    unit = "group"
    needs = "Every training row is in the same group: check the column, or leave out --groups."

    def most_folds(self, rows: RowSet) -> int:
        return len(group_sizes(rows).keys)

    def folds(self, rows: RowSet, count: int) -> Partition:
        """The largest group goes first, each to the fold that is then the smallest."""
        groups = group_sizes(rows)
        order = np.lexsort((scramble(groups.keys, self.seed), -groups.totals))
        folds, loads = np.zeros(len(order), dtype=np.intp), [(0.0, fold) for fold in range(count)]
        for group, size in zip(order.tolist(), groups.totals[order].tolist(), strict=True):
            load, folds[group] = loads[0]
            heapq.heapreplace(loads, (load + size, loads[0][1]))
        return Partition(_samples(_by_lookup(rows, groups.keys, folds)), self.refold)

    def _split(self, rows: RowSet, share: int) -> list[RowSet]:
        """Whole groups, taken at random until they are as near to `share` rows as they get."""
        groups = group_sizes(rows)
        order, sides = (
            scramble(groups.keys, self.seed + 2).argsort(),
            np.zeros(len(groups.keys), dtype=np.intp),
        )
        sides[order[: np.abs(groups.totals[order].cumsum() - share).argmin() + 1]] = 1
        return _by_lookup(rows, groups.keys, sides)


def times_of(rows: Rows) -> Floats:
    assert rows.times is not None
    return rows.pick(rows.times)


def _times(rows: Rows) -> Keys:
    return ordered_keys(times_of(rows))


@dataclass(frozen=True)
class ByTime(Scheme):
    """Rows with the same time stay together. With groups too, a held-out row's group never trains."""

    grouped: bool = False
    unit = "later time"
    needs = "Every training row has the same time: check the column, or leave out --time."
    fewest_folds = 1

    def most_folds(self, rows: RowSet) -> int:
        return len(self._timeline(rows).keys) - 1

    def folds(self, rows: RowSet, count: int) -> Expanding:
        """`count + 1` stretches of about as many rows."""
        timeline, steps = self._timeline(rows), np.arange(1, count + 1)
        middles: Floats = timeline.totals.cumsum() - timeline.totals / 2
        starts = middles.searchsorted(steps * len(rows) / (count + 1))
        # No stretch may be empty, however unevenly the rows are spread over the times.
        starts = np.maximum.accumulate(np.clip(starts - steps, 0, len(middles) - 1 - count)) + steps
        pieces = _samples(self._cut(rows, timeline.keys[starts]))
        return Expanding(pieces, ByTime(self.seed, self.classes).refold, _unrelated if self.grouped else None)

    def _split(self, rows: RowSet, share: int) -> list[RowSet]:
        timeline = self._timeline(rows)
        start = timeline.totals.cumsum().searchsorted(len(rows) - share, side="right")
        past, future = self._cut(rows, timeline.keys[[start]])
        return [_unrelated(past, future) if self.grouped and len(past) else past, future]

    @staticmethod
    def _timeline(rows: RowSet) -> Histogram:
        return rows.reduce(lambda part: Histogram.of(_times(part), None, _MOST_TIMES), Histogram.merge)

    @staticmethod
    def _cut(rows: RowSet, starts: Keys) -> list[Any]:
        return rows.divide(lambda shard, _: starts.searchsorted(_times(shard), side="right"))


def _unrelated(past: RowSet, future: RowSet) -> RowSet:
    later = group_sizes(future).keys
    kept = past.divide(lambda shard, _: np.isin(groups_of(shard), later).astype(np.intp))[0]
    if not len(kept):
        raise InputError("Every group has later rows that are held out, so none can train. Use --time alone.")
    return kept
