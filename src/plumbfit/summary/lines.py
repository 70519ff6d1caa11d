"""Products with a CSR or CSC matrix, on all cores. A *line* is a row of the one, or a column of the other."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from plumbfit.rows import Floats, merge_pairwise, spread_over_cores
from plumbfit.summary.compiled import Array, compiled, inlined, prefetch

# A part should outweigh starting a thread, and do more work on its entries than on its own totals.
_FEWEST_ENTRIES_IN_PART = 2**18
_ENTRIES_PER_TOTAL = 8
# Memory sets the pace long before this many cores do.
_MOST_PARTS = 16
_ENTRIES_AHEAD, _STAYS_IN_CACHE = 64, 2**15
_KAHAN_ROUNDINGS = 3

Arrays = tuple[Floats, Array, Array]


@dataclass(frozen=True, eq=False)
class Lines:
    """The lines `a_i` of a float64 matrix whose indices are sorted, with no cell stored twice.

    With `careful`, a sum's rounding does not grow with its length. With `squared`, each entry is squared.
    """

    arrays: Arrays
    length: int

    @classmethod
    def of(cls, x: Any) -> Lines:
        arrays = tuple(np.require(array, requirements=["C", "W"]) for array in (x.data, x.indices, x.indptr))
        return cls((arrays[0], arrays[1], arrays[2]), x.shape[x.format == "csr"])

    def __len__(self) -> int:
        return len(self.arrays[2]) - 1

    def roundings(self, careful: bool) -> tuple[int, int]:
        """How many a sum can gather: in `dots`, and in `combined`."""
        if careful:
            return _KAHAN_ROUNDINGS, _KAHAN_ROUNDINGS + len(self._cuts(self.length)).bit_length()
        return int(np.diff(self.arrays[2]).max(initial=0)), len(self)

    def dots(self, vector: Floats, *, careful: bool = False, squared: bool = False) -> Floats:
        """Each `a_i @ vector`."""
        out, vector = np.empty(len(self)), np.ascontiguousarray(vector)
        list(
            spread_over_cores(
                lambda cut: _dots(*self.arrays, *cut, vector, careful, squared, out), self._cuts(0)
            )
        )
        return out

    def combined(self, weights: Floats, *, careful: bool = False, squared: bool = False) -> Floats:
        """The sum of `weights[i] * a_i`."""
        return self._total(_combine, (self.length,), np.ascontiguousarray(weights), careful, squared)

    def there_and_back(self, vector: Floats, shift: float, weights: Floats) -> Floats:
        """The sum of `weights[i] * (a_i @ vector - shift) * a_i`, reading each line from memory once."""
        return self._total(_there_and_back, (self.length,), vector, shift, weights)

    def outer(self, weights: Floats, *, careful: bool = False, spare: int = 0) -> Floats:
        """The sum of `weights[i] * outer(a_i, a_i)`, with `spare` more rows and columns to be filled in."""
        side = self.length + spare
        triangle = self._total(_outer, (side * (side + 1) // 2, 2), weights, careful)
        square = np.zeros((side, side))
        _unpack(triangle, square)
        return square

    def _total(self, loop: Callable[..., None], shape: tuple[int, ...], *arguments: Any) -> Floats:
        def work(cut: tuple[int, int]) -> Floats:
            total = np.zeros(shape)
            loop(*self.arrays, *cut, *arguments, total)
            return total

        # An outer product does a line's worth of work on each entry, which repays that many more totals.
        cuts = self._cuts(self.length if len(shape) == 1 else self.length**2 // _ENTRIES_PER_TOTAL)
        total: Floats = merge_pairwise(operator.iadd, spread_over_cores(work, cuts))
        return total

    def _cuts(self, totals: int) -> list[tuple[int, int]]:
        """Runs of lines with equal entries: a power of two of them, whatever the number of cores."""
        starts = self.arrays[2]
        entries = int(starts[-1])
        repaid = entries // max(_FEWEST_ENTRIES_IN_PART, _ENTRIES_PER_TOTAL * totals)
        count = min(1 << (repaid | 1).bit_length() - 1, _MOST_PARTS)
        inner = starts.searchsorted((np.arange(1, count) * (entries // count)).astype(starts.dtype))
        return list(pairwise([0, *inner.tolist(), len(self)]))


@inlined
def _fetch_ahead(values: Floats, indices: Array, entry: Any) -> None:
    """The processor cannot guess past the end of a short line. Telling it can save a third of a pass."""
    if len(values) > _STAYS_IN_CACHE:
        later = indices[min(entry + np.uintp(_ENTRIES_AHEAD), np.uintp(len(indices) - 1))]
        prefetch(np.intp(values.ctypes.data) + later * values.strides[0])


@inlined
def _compensated(total: float, excess: float, term: float) -> tuple[float, float]:
    """Kahan's step: the new total, and how much more than the term it gained."""
    term -= excess
    return total + term, ((total + term) - total) - term


@compiled
def _dots(
    data: Floats,
    indices: Array,
    starts: Array,
    first: int,
    last: int,
    vector: Floats,
    careful: bool,
    squared: bool,
    out: Floats,
) -> None:
    for line in range(first, last):
        total, excess = 0.0, 0.0
        for entry in range(np.uintp(starts[line]), np.uintp(starts[line + 1])):
            _fetch_ahead(vector, indices, entry)
            term = data[entry] * vector[np.uintp(indices[entry])] * (data[entry] if squared else 1.0)
            if careful:
                total, excess = _compensated(total, excess, term)
            else:
                total += term
        out[line] = total


@compiled
def _combine(
    data: Floats,
    indices: Array,
    starts: Array,
    first: int,
    last: int,
    weights: Floats,
    careful: bool,
    squared: bool,
    total: Floats,
) -> None:
    sums = np.zeros((len(total), 2))  # Each beside its excess, so that one trip to memory brings both.
    for line in range(first, last):
        weight = weights[line]
        if weight == 0:
            continue
        for entry in range(np.uintp(starts[line]), np.uintp(starts[line + 1])):
            _fetch_ahead(sums, indices, entry)
            at, term = np.uintp(indices[entry]), data[entry] * weight * (data[entry] if squared else 1.0)
            if careful:
                sums[at, 0], sums[at, 1] = _compensated(sums[at, 0], sums[at, 1], term)
            else:
                sums[at, 0] += term
    for place in range(len(total)):
        total[place] = sums[place, 0]


@compiled
def _there_and_back(
    data: Floats,
    indices: Array,
    starts: Array,
    first: int,
    last: int,
    vector: Floats,
    shift: float,
    weights: Floats,
    total: Floats,
) -> None:
    pairs = np.empty((len(total), 2))  # The way back then finds each sum in the cache.
    for at in range(len(total)):
        pairs[at, 0], pairs[at, 1] = vector[at], 0.0
    for line in range(first, last):
        start, stop, along = np.uintp(starts[line]), np.uintp(starts[line + 1]), -shift
        for entry in range(start, stop):
            _fetch_ahead(pairs, indices, entry)
            along += data[entry] * pairs[np.uintp(indices[entry]), 0]
        along *= weights[line]
        for entry in range(start, stop):
            pairs[np.uintp(indices[entry]), 1] += along * data[entry]
    for at in range(len(total)):
        total[at] = pairs[at, 1]


@compiled
def _outer(
    data: Floats,
    indices: Array,
    starts: Array,
    first: int,
    last: int,
    weights: Floats,
    careful: bool,
    sums: Floats,
) -> None:
    """`sums` has the lower triangle, row after row, with each cell beside its excess."""
    cells, one = sums.reshape(-1), np.uintp(1)
    for line in range(first, last):
        start = np.uintp(starts[line])
        for entry in range(start, np.uintp(starts[line + 1])):
            row, weighted = np.uintp(indices[entry]), data[entry] * weights[line]
            for other in range(start, entry + one):
                at, term = row * (row + one) + (np.uintp(indices[other]) << one), weighted * data[other]
                if careful:
                    cells[at], cells[at + one] = _compensated(cells[at], cells[at + one], term)
                else:
                    cells[at] += term


@compiled
def _unpack(sums: Floats, square: Floats) -> None:
    """Most cells are 0, and writing down a column is slow."""
    for row in range(len(square)):
        for column in range(row + 1):
            total = sums[row * (row + 1) // 2 + column, 0]
            if total:
                square[row, column] = square[column, row] = total
