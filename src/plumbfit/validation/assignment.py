"""Which rows are held out, and in which fold.

Both follow from the seed and a row's place among the rows of its class; a regression has one class. So they
are the same however the table is cut into shards.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from plumbfit.rows import Flags, Index
from plumbfit.rows.hashing import scramble

_SHUFFLES = 256
_RUN_FOR_TEST = 256


@dataclass(frozen=True, eq=False)
class Places:
    """Where the rows of one shard stand among all the rows."""

    classes: Index | None
    """Of each row, or None for a regression."""
    own: Index
    """How many rows of each class the shard has."""
    before: Index
    """How many the earlier shards have."""
    totals: Index

    def folds(self, count: int, seed: int) -> Index:
        """Every run of `count` rows of a class is dealt one to each fold, in a shuffled order."""
        labels, dealt = np.empty(self.own.sum(), dtype=np.intp), np.cumsum(self.totals) - self.totals
        for label, members in self._members():
            order = self._shuffled(label, count, seed)
            # The rows left over go to the folds that the earlier classes left short.
            left_over = max(self.totals[label] // count * count - self.before[label], 0)
            order[left_over:] = (order[left_over:] + dealt[label]) % count
            labels[members] = order
        return labels

    def held_out(self, share: int, seed: int) -> Flags:
        """Marks `share` of all the rows, and of each class as near to its part as whole rows allow."""
        marks, ends = np.empty(self.own.sum(), dtype=bool), np.append(0, self.totals).cumsum()
        quotas = np.diff(np.round(ends * (share / ends[-1])))
        for label, members in self._members():
            places = np.arange(self.before[label], self.before[label] + self.own[label])
            places += self._shuffled(label, _RUN_FOR_TEST, seed + 2) - places % _RUN_FOR_TEST
            quota, total = int(quotas[label]), int(self.totals[label])
            marks[members] = (places + 1) * quota // total > places * quota // total
        return marks

    def _members(self) -> Iterator[tuple[int, Flags | slice]]:
        for label in np.flatnonzero(self.own).tolist():
            yield label, slice(None) if self.classes is None else self.classes == label

    def _shuffled(self, label: int, run: int, seed: int) -> Index:
        """Each row's place within its run, once each run is shuffled. The last run may be short."""
        start, total, seed = int(self.before[label]), int(self.totals[label]), seed + 3 * label
        stop, whole = start + int(self.own[label]), total // run
        shuffles = scramble(np.arange(min(whole, _SHUFFLES) * run), seed).reshape(-1, run).argsort(axis=1)
        runs = np.arange(start // run, min(-(-stop // run), whole))
        late = runs >= _SHUFFLES
        runs[late] = scramble(runs[late], seed + 1) % np.uint64(_SHUFFLES)
        short = scramble(np.arange(whole * run, total), seed).argsort()
        return np.concatenate([shuffles.take(runs, axis=0).ravel(), short])[start % run :][: stop - start]
