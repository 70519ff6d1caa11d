"""A selection of a table's rows, read in cache-sized blocks and never copied whole."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from plumbfit.rows.arrays import Floats, Index
from plumbfit.rows.threads import merge_pairwise, spread_over_cores

Result = TypeVar("Result")

# A block and its centred copy should stay in a core's cache, yet outweigh the cost of a numpy call.
_CELLS_IN_BLOCK = 2**17
_FEWEST_ROWS_IN_BLOCK = 512
_MOST_ROWS_IN_BLOCK = 8192
_BLOCKS_IN_PART = 16
# Past this a table is too wide for cross-products, which are what needs many rows in a block.
_MOST_CELLS_IN_BLOCK = 2**23
# Each part of a pass costs a few vectors as long as a row, which sparse rows take this many to repay.
_COLUMNS_PER_SPARSE_ROW = 8


class Matrix(Protocol):
    """A numpy array, a CSR matrix, or anything else that hands out rows by slice or by index."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, rows: Any, /) -> Any: ...


class Block(NamedTuple):
    """A few rows as float64. The arrays may be the user's own, so they are only ever read."""

    x: Floats
    y: Floats
    weights: Floats | None


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows `selection` of the features `x`, the target `y` and the positive `weights`."""

    x: Matrix
    y: Floats
    weights: Floats | None
    names: Sequence[str]
    selection: range | Index

    @classmethod
    def of(cls, x: Matrix, y: Floats, weights: Floats | None, names: Sequence[str]) -> Rows:
        """All the rows that count: a row of weight 0 is as good as absent."""
        everything = weights is None or weights.all()
        return cls(x, y, weights, names, range(len(y)) if everything else np.flatnonzero(np.asarray(weights)))

    def __len__(self) -> int:
        return len(self.selection)

    @property
    def width(self) -> int:
        return self.x.shape[1]

    @property
    def index(self) -> Index:
        """The selected rows' numbers in the whole table."""
        rows = self.selection
        return np.arange(rows.start, rows.stop, rows.step) if isinstance(rows, range) else rows

    @property
    def is_sparse(self) -> bool:
        """Whether `x` is one of scipy's CSR or CSC matrices."""
        return hasattr(self.x, "indptr")

    @property
    def block_size(self) -> int:
        """How many rows are read, and filled in if they are sparse, at a time."""
        cached, most = (_rows_within(cells, self.width) for cells in (_CELLS_IN_BLOCK, _MOST_CELLS_IN_BLOCK))
        return min(max(cached, _FEWEST_ROWS_IN_BLOCK), _MOST_ROWS_IN_BLOCK, most)

    @property
    def part_size(self) -> int:
        size = self.block_size * _BLOCKS_IN_PART
        return (
            max(size, _MOST_ROWS_IN_BLOCK, self.width // _COLUMNS_PER_SPARSE_ROW) if self.is_sparse else size
        )

    def select(self, selection: range | Index) -> Rows:
        """Other rows of the same table."""
        return replace(self, selection=selection)

    def pick(self, values: Floats) -> Floats:
        """The selected entries of a vector that has one for each row of the whole table."""
        return values[_as_key(self.selection)]

    def read(self, positions: slice = slice(None)) -> Block:
        key = _as_key(self.selection[positions])
        return Block(_read(self.x, key), self.y[key], None if self.weights is None else self.weights[key])

    def gathered(self) -> Any:
        """The selected rows of `x` in its own type. Only if they are all of it is nothing copied."""
        everything = isinstance(self.selection, range) and self.selection == range(self.x.shape[0])
        return self.x if everything else self.x[_as_key(self.selection)]

    def blocks(self) -> Iterator[Block]:
        size = self.block_size
        return (self.read(slice(start, start + size)) for start in range(0, len(self), size))

    def parts(self, size: int | None = None) -> list[Rows]:
        """Pieces of work for the runner. They do not depend on the number of cores."""
        size = size or self.part_size
        if len(self) <= size:
            return [self]
        return [self.select(self.selection[start : start + size]) for start in range(0, len(self), size)]

    def reduce(self, work: Callable[[Rows], Result], merge: Callable[[Result, Result], Result]) -> Result:
        """One pass: `work` on each part, merged."""
        return merge_pairwise(merge, spread_over_cores(work, self.parts()))

    def map(self, work: Callable[[Block], Floats]) -> Floats:
        """One pass that gives a result for each row, in order."""
        results = spread_over_cores(lambda part: [work(block) for block in part.blocks()], self.parts())
        return np.concatenate([result for part in results for result in part])


def _rows_within(cells: int, width: int) -> int:
    """A power of two, and at least 1."""
    return 1 << (cells // (width + 1) | 1).bit_length() - 1


def _as_key(rows: range | Index) -> slice | Index:
    return slice(rows.start, rows.stop, rows.step) if isinstance(rows, range) else rows


def _read(x: Matrix, key: slice | Index) -> Floats:
    if isinstance(key, slice) or not (isinstance(x, np.ndarray) and x.flags.forc):
        block = x[key]
    elif x.flags.c_contiguous:
        # `take` is the quickest gather, but it first copies any array that is not in C order.
        block = x.take(key, axis=0)
    else:
        block = x.T.take(key, axis=1).T
    return np.asarray(block if isinstance(block, np.ndarray) else block.toarray(), dtype=np.float64)
