"""The identity of rows. Each row of each table gets a number when the table is first seen."""

from bisect import bisect_right
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Ids: TypeAlias = NDArray[np.int64]

NO_IDS: Ids = np.empty(0, np.int64)
FEWEST_ROWS = 6
"""Anything shorter is more likely a list of settings or coefficients than a table."""
_PROBES = 6


def probe(ids: Ids) -> list[int]:
    """A few evenly spaced rows, to stand for all where a whole pass would cost too much."""
    chosen: list[int] = ids[:: max(1, len(ids) // _PROBES)].tolist()
    return chosen


def are_same(a: Ids, b: Ids) -> bool:
    return a is b or (len(a) == len(b) and (not len(a) or a[0] == b[0]) and bool((a == b).all()))


class Origins:
    """Hands out row numbers in runs, and learns which runs number the same rows, as `X` and `y` do."""

    def __init__(self) -> None:
        self._starts = [0]
        self._merged_into: dict[int, int] = {}

    @property
    def next_id(self) -> int:
        return self._starts[-1]

    def mint(self, count: int) -> Ids:
        start = self.next_id
        self._starts.append(start + count)
        return np.arange(start, start + count, dtype=np.int64)

    def size(self, row: int) -> int:
        """How many rows the table that this one came from had."""
        run = bisect_right(self._starts, row) - 1
        return self._starts[run + 1] - self._starts[run]

    def locate(self, row: int) -> tuple[int, int]:
        """A row's table, and its position there."""
        run = bisect_right(self._starts, row) - 1
        return self._root(run), row - self._starts[run]

    def pair(self, a: int, b: int) -> bool:
        """Whether two rows that met are one row. Equal positions in tables of equal size are."""
        if a == b:
            return True
        (run_a, position_a), (run_b, position_b) = self.locate(a), self.locate(b)
        if position_a != position_b or self.size(a) != self.size(b):
            return False
        if run_a != run_b:
            self._merged_into[max(run_a, run_b)] = min(run_a, run_b)
        return True

    def align(self, a: Ids, b: Ids) -> Ids:
        """The rows of a value made position by position from two values of equal length."""
        if a is b:
            return a
        probes = probe(a), probe(b)
        places_a, places_b = ([self.locate(row) for row in each] for each in probes)
        lags = {there[1] - here[1] for here, there in zip(places_a, places_b, strict=True)}
        if lags == {0} and all(map(self.pair, *probes)):
            return a
        if len(lags) == 1 and places_a[0][0] == places_b[0][0]:
            # A series beside its own past belongs to the later moment.
            return b if lags.pop() > 0 else a
        return b if self._breadth(probes[1]) > self._breadth(probes[0]) else a

    def canonical(self, ids: Ids) -> Ids:
        """With one number for each row, however many runs have numbered it."""
        if not len(ids):
            return ids
        first, last = (bisect_right(self._starts, int(row)) - 1 for row in (ids.min(), ids.max()))
        starts = np.array(self._starts[first : last + 1])
        shifts = np.array([self._starts[self._root(run)] for run in range(first, last + 1)]) - starts
        shifted: Ids = ids + shifts[0 if first == last else np.searchsorted(starts, ids, "right") - 1]
        return shifted

    def _root(self, run: int) -> int:
        while run in self._merged_into:
            run = self._merged_into[run]
        return run

    def _breadth(self, rows: list[int]) -> tuple[int, int]:
        """Data is drawn from larger tables than the noise or the lookup that it is combined with."""
        sizes = {self.locate(row)[0]: self.size(row) for row in rows}
        return sum(sizes.values()), len(sizes)


class RowSet:
    """A set of rows that may grow. It is a mask over a range, built only once it is needed."""

    def __init__(self, ids: Ids = NO_IDS) -> None:
        self.latest = ids
        self.has_grown = False
        self._start = 0
        self._mask: NDArray[np.bool_] | None = None

    def add(self, ids: Ids) -> bool:
        """Returns whether any row was new."""
        if ids is self.latest or not len(ids) or (len(ids) == 1 and int(ids[0]) in self):
            return False
        if not len(self.latest):
            self.latest, self._mask = ids, None
            return True
        mask = self._covering(int(ids.min()), int(ids.max()))
        offsets = ids - self._start
        grew = not mask[offsets].all()
        mask[offsets] = True
        self.has_grown |= grew
        self.latest = ids if self.has_grown else self.latest
        return grew

    def __contains__(self, row: int) -> bool:
        mask = self._built()
        return 0 <= row - self._start < len(mask) and bool(mask[row - self._start])

    def holds(self, ids: Ids) -> NDArray[np.bool_]:
        mask = self._built()
        offsets = ids - self._start
        inside = (offsets >= 0) & (offsets < len(mask))
        inside[inside] = mask[offsets[inside]]
        return inside

    def ids(self) -> Ids:
        return np.flatnonzero(self._built()) + self._start

    def _built(self) -> NDArray[np.bool_]:
        if self._mask is None:
            self._start = int(self.latest.min()) if len(self.latest) else 0
            self._mask = np.zeros(int(self.latest.max(initial=-1)) + 1 - self._start, bool)
            self._mask[self.latest - self._start] = True
        return self._mask

    def _covering(self, low: int, high: int) -> NDArray[np.bool_]:
        mask = self._built()
        before, after = max(0, self._start - low), max(0, high + 1 - self._start - len(mask))
        if before or after:
            # With room to spare, so that growing batch by batch takes linear time.
            before, after = (size and max(size, len(mask)) for size in (before, after))
            self._start -= before
            mask = self._mask = np.pad(mask, (before, after))
        return mask
