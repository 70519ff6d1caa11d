"""The rule that keeps held-out rows apart: at random, by class, by group or by time."""

from __future__ import annotations

import heapq
from dataclasses import dataclass, replace

import numpy as np

from plumbfit.findings import InputError
from plumbfit.findings.wording import counted
from plumbfit.rows import Flags, Floats, Index, Rows
from plumbfit.summary import Sample
from plumbfit.validation.assignment import held_out, scramble, stratified_held_out
from plumbfit.validation.folds import DEFAULT_FOLDS, Expanding, Folds, Listed, Partition, k_folds


@dataclass(frozen=True, eq=False)
class Scheme:
    """`groups` and `times` have an entry for each row of the whole table."""

    seed: int
    stratified: bool = False
    groups: Index | None = None
    times: Floats | None = None

    @property
    def unit(self) -> str:
        """What a fold must hold whole."""
        return "later time" if self.times is not None else "group" if self.groups is not None else "row"

    def most_folds(self, rows: Rows) -> int:
        if self.times is not None:
            return len(np.unique(self.times[rows.index])) - 1
        return (
            len(rows) if self.groups is None else int(np.count_nonzero(np.bincount(self.groups[rows.index])))
        )

    def count_folds(self, rows: Rows, wanted: int | str | None) -> int:
        """The usual number shrinks to fit a small table. One that the user asked for has to fit."""
        most, fewest = self.most_folds(rows), 1 if self.times is not None else 2
        count = max(most if wanted == "loo" else int(wanted or min(DEFAULT_FOLDS, most)), fewest)
        if count > most:
            advice = " Use fewer folds, or 'loo'." if most >= fewest else ""
            raise InputError(f"{counted(most, self.unit)} cannot fill {counted(count, 'fold')}.{advice}")
        return count

    def folds(self, rows: Rows, count: int) -> Folds:
        if self.times is not None:
            return self._by_time(rows, self.times[rows.index], count)
        if self.groups is not None:
            return Partition.by_label(rows, self._by_group(self.groups[rows.index], count), self._refold)
        return k_folds(rows, count, self.seed, stratified=self.stratified)

    def split_off(self, rows: Rows, fraction: float) -> tuple[Rows, Rows]:
        """The training rows and the test rows."""
        index, share = rows.index, min(max(round(fraction * len(rows)), 1), len(rows) - 1)
        if self.times is not None:
            test = self.times[index] >= np.sort(self.times[index])[-share]
        elif self.groups is not None:
            test = self._some_groups(self.groups[index], share)
        elif self.stratified:
            test = stratified_held_out(rows.pick(rows.y).astype(np.intp), share, self.seed)
        else:
            test = held_out(len(rows), share, self.seed)
        training = self._unrelated(index[~test], index[test])
        if len(training) < 2:
            raise InputError(
                f"A test size of {fraction:g} leaves fewer than 2 of the {len(rows):,} rows to train on."
            )
        return rows.select(training), rows.select(index[test])

    def _refold(self, rows: Rows) -> Folds:
        """Inner folds. These are all training rows, so where the rule cannot split them, a shuffle may."""
        count = min(DEFAULT_FOLDS, self.most_folds(rows))
        if count < (1 if self.times is not None else 2):
            return k_folds(rows, DEFAULT_FOLDS, self.seed, stratified=self.stratified)
        return (self if self.times is None else replace(self, groups=None)).folds(rows, count)

    def _by_group(self, groups: Index, count: int) -> Index:
        """The largest group goes first, each to the fold that is then the smallest."""
        sizes = np.bincount(groups)
        order = np.lexsort((scramble(np.arange(len(sizes)), self.seed), -sizes))
        folds, loads = np.zeros(len(sizes), dtype=np.intp), [(0, fold) for fold in range(count)]
        for group, size in zip(order.tolist(), sizes[order].tolist(), strict=True):
            load, folds[group] = loads[0]
            heapq.heapreplace(loads, (load + size, loads[0][1]))
        return folds[groups]

    def _some_groups(self, groups: Index, share: int) -> Flags:
        """Whole groups, taken at random until they are as near to `share` rows as they get."""
        present, sizes = np.unique(groups, return_counts=True)
        order = scramble(present, self.seed + 2).argsort()
        return np.isin(groups, present[order[: np.abs(sizes[order].cumsum() - share).argmin() + 1]])

    def _by_time(self, rows: Rows, times: Floats, count: int) -> Folds:
        """`count + 1` stretches of about as many rows. Rows with the same time stay together."""
        _, moments, sizes = np.unique(times, return_inverse=True, return_counts=True)
        steps = np.arange(1, count + 1)
        starts = (sizes.cumsum() - sizes / 2).searchsorted(steps * len(rows) / (count + 1))
        # No stretch may be empty, however unevenly the rows are spread over the times.
        starts = np.maximum.accumulate(np.clip(starts - steps, 0, len(sizes) - 1 - count)) + steps
        pieces = Partition.pieces(rows, starts.searchsorted(moments, side="right"))
        if self.groups is None:
            return Expanding(pieces, self._refold)
        splits = [(Sample(pieces[:step]).rows.index, pieces[step].rows.index) for step in steps]
        splits = [(self._unrelated(past, future), future) for past, future in splits]
        if not all(len(past) for past, _ in splits):
            raise InputError(
                "Every group has rows in a later fold, so none is left to train on. Use --time alone."
            )
        return Listed(rows, splits, self._refold)

    def _unrelated(self, training: Index, test: Index) -> Index:
        groups = self.groups
        return training if groups is None else training[~np.isin(groups[training], groups[test])]
