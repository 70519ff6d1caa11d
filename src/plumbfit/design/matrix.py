"""The features of a table's rows, filled and spread into levels a block at a time."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import numpy as np

from plumbfit.design.encoding import Variable
from plumbfit.design.sheet import Sheet
from plumbfit.design.writers import Category, Entries, Gaps, Key, Number, Writer
from plumbfit.rows import Floats, Matrix, Rows
from plumbfit.summary.patched import Patched
from plumbfit.tables import NumberColumn

_CELLS_AT_ONCE = 2**17


@dataclass(frozen=True)
class Encoder:
    """Gives rows their features, from the sheet that they came from."""

    variables: tuple[Variable, ...]
    filled: tuple[bool, ...] | None = None
    """Which variables can meet a row that needs their fill value; by default, all."""
    marks_gaps: bool = False
    """Whether to add, for each of those, a last feature that is 1 in such rows."""

    @property
    def identity(self) -> Hashable:
        """Equal for two encoders that give the same numbers."""
        return tuple(each if filled else each.unfilled for each, filled in self._pairs())

    def __call__(self, rows: Rows) -> Rows:
        return replace(rows, x=self.features(rows.origin))

    def sparse(self, rows: Rows) -> Rows:
        return replace(rows, x=self.features(rows.origin).sparse())

    def features(self, sheet: Sheet) -> "Features":
        columns = sheet.sources_of([variable.name for variable in self.variables])
        writers = [
            Number(variable, column, filled)
            if isinstance(column, NumberColumn)
            else Category(variable, column, filled)
            for (variable, filled), column in zip(self._pairs(), columns, strict=True)
        ]
        marks = [Gaps(writer) for writer in writers if writer.filled and self.marks_gaps]
        return Features([*writers, *marks], sheet.table.n_rows)

    def _pairs(self) -> list[tuple[Variable, bool]]:
        return list(zip(self.variables, self.filled or [True] * len(self.variables), strict=True))


class Features:
    def __init__(self, writers: Sequence[Writer], rows: int) -> None:
        self._writers, self._starts = writers, [0, *accumulate(writer.width for writer in writers)]
        self.shape = (rows, self._starts[-1])

    def __getitem__(self, key: Any) -> Floats:
        """Some rows, by slice or by index; or those and a run of columns."""
        rows, columns = key if isinstance(key, tuple) else (key, slice(None))
        starts, (left, right, _) = self._starts, columns.indices(self.shape[1])
        block = np.empty((right - left, self._count(rows)))
        for at in range(bisect_right(starts, left) - 1, bisect_left(starts, right)):
            own = block[max(starts[at] - left, 0) : starts[at + 1] - left]
            self._writers[at].write(rows, own, max(left - starts[at], 0))
        return block.T

    def times(self, rows: Key, origin: Floats, slopes: Floats) -> Floats:
        """`(self[rows] - origin) @ slopes`, at the cost of one column for each category."""
        placed = list(zip(self._writers, self._starts, strict=False))
        numbers = {start: writer for writer, start in placed if not isinstance(writer, Category)}
        count, starts = self._count(rows), [*numbers]
        product = np.zeros((count, *slopes.shape[1:]))
        # A few columns at a time stay in the cache. With fewer than the product has, adding would cost more.
        step = max(_CELLS_AT_ONCE, product.size) // max(count, 1)
        for own in (starts[at : at + step] for at in range(0, len(starts), step)):
            block = Features([numbers[start] for start in own], self.shape[0])[rows]
            if origin[own].any():
                block -= origin[own]
            product += block.dot(slopes[own])
        for writer, start in placed:
            if isinstance(writer, Category):
                here = slice(start, start + writer.width)
                product += writer.times(rows, origin[here], slopes[here])
        return product

    def sparse(self) -> Matrix:
        placed = zip(self._writers, self._starts, strict=False)
        gappy = {
            start: each for each, start in placed if isinstance(each, Category) and each.filled and each.width
        }
        marked = Features([*self._writers, *map(Gaps, gappy.values())], self.shape[0])
        stored: Matrix = _compressed(
            [each.entries() for each in marked._writers], marked._starts, marked.shape
        )
        if not gappy:
            return stored
        fills = [
            (each.fills, np.full(each.width, at), np.arange(each.width))
            for at, each in enumerate(gappy.values())
        ]
        return Patched(stored, _compressed(fills, [*gappy], (len(gappy), self.shape[1])))

    def _count(self, rows: Key) -> int:
        return len(range(self.shape[0])[rows] if isinstance(rows, slice) else rows)


def _compressed(parts: Sequence[Entries], starts: Sequence[int], shape: tuple[int, int]) -> Any:
    """A CSR matrix, in which each part's columns count from its start."""
    from scipy import sparse

    values, rows, columns = zip(*parts, strict=True)
    moved = [own + start for own, start in zip(columns, starts, strict=False)]
    index = sparse.get_index_dtype(maxval=max(shape))
    places = np.concatenate(rows, dtype=index), np.concatenate(moved, dtype=index)
    return sparse.csr_array((np.concatenate(values), places), shape)
