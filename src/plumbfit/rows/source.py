"""A selection of a table's rows, read in cache-sized blocks and never copied whole."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from plumbfit.rows.arrays import Flags, Floats, Index
from plumbfit.rows.threads import merge_pairwise, spread_over_cores

Result = TypeVar("Result")
Entry = TypeVar("Entry", bound=np.generic)

# A block and its centred copy should stay in a core's cache, yet outweigh the cost of a numpy call.
_CELLS_IN_BLOCK = 2**16
_FEWEST_ROWS_IN_BLOCK = 512
_MOST_ROWS_IN_BLOCK = 8192
_CELLS_IN_READ = 2**20
_BLOCKS_IN_PART, _FEWEST_PARTS = 32, 4
# Less work than this does not repay a thread. A row's target and weight cost about as much as four cells.
_CELLS_IN_PART, _CELLS_FOR_ROW = 2**19, 4
# Past this a table is too wide for cross-products, which are what needs many rows in a block.
_MOST_CELLS_IN_BLOCK = 2**23
# Each part of a pass costs a few vectors as long as a row, which sparse rows take this many to repay.
_COLUMNS_PER_SPARSE_ROW = 8
# Compiled loops halve a pass, but numba takes as long to load as thirty passes over this many cells.
_WORTH_COMPILING = 2**23
_FLOATS = (np.float64, np.float32)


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

    def own_weights(self) -> Floats:
        return np.ones(len(self.y)) if self.weights is None else self.weights


class Shape(ABC):
    """How rows of some width are cut up for a pass."""

    @property
    @abstractmethod
    def width(self) -> int: ...

    @property
    def is_sparse(self) -> bool:
        return False

    @property
    def is_remote(self) -> bool:
        return False

    @property
    def block_size(self) -> int:
        """How many rows are read, and filled in if they are sparse, at a time."""
        return _block_size(self.width)

    @property
    def part_size(self) -> int:
        size = self.block_size * _BLOCKS_IN_PART
        return (
            max(size, _MOST_ROWS_IN_BLOCK, self.width // _COLUMNS_PER_SPARSE_ROW) if self.is_sparse else size
        )


@dataclass(frozen=True, eq=False)
class Rows(Shape):
    """The rows `selection` of the features `x`, the target `y` and the positive `weights`."""

    x: Matrix
    y: Floats
    weights: Floats | None
    names: Sequence[str]
    selection: range | Index
    first: int = 0
    """Where the arrays are one shard of a table, the number of their first row in it."""
    groups: np.ndarray | None = None
    times: Floats | None = None
    origin: Any = None
    """The columns that the features are made from."""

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
        """The selected rows' places in the arrays."""
        rows = self.selection
        return np.arange(rows.start, rows.stop, rows.step) if isinstance(rows, range) else rows

    @property
    def key(self) -> slice | Index:
        """The quickest index for the selected rows."""
        return _as_key(self.selection)

    @property
    def is_sparse(self) -> bool:
        """Whether `x` is one of scipy's CSR or CSC matrices."""
        return hasattr(self.x, "indptr")

    @property
    def suits_compiled_loops(self) -> bool:
        """Judged on the whole array, so that each fold of it is rounded alike."""
        x = self.x
        return isinstance(x, np.ndarray) and x.size > _WORTH_COMPILING and x.flags.forc and x.dtype in _FLOATS

    def select(self, selection: range | Index) -> Rows:
        """Other rows of the same table."""
        return replace(self, selection=selection)

    def where(self, marks: Flags) -> Rows:
        """The rows of the arrays that are marked."""
        return self.select(range(len(marks)) if marks.all() else np.flatnonzero(marks))

    @property
    def numbers(self) -> Index:
        """The selected rows' numbers in the whole table."""
        return self.first + self.index

    def own_weights(self) -> Floats:
        return np.ones(len(self)) if self.weights is None else self.pick(self.weights)

    def pick(self, values: NDArray[Entry]) -> NDArray[Entry]:
        """The selected entries of a vector that has one for each row of the whole table."""
        return values[self.key]

    def read(self, positions: slice = slice(None)) -> Block:
        key = _as_key(self.selection[positions])
        return Block(_read(self.x, key), self.y[key], None if self.weights is None else self.weights[key])

    def gathered(self) -> Any:
        """The selected rows of `x` in its own type. Only if they are all of it is nothing copied."""
        everything = isinstance(self.selection, range) and self.selection == range(self.x.shape[0])
        return self.x if everything else self.x[self.key]

    def blocks(self) -> Iterator[Block]:
        span = size = self.block_size
        if not (isinstance(self.x, np.ndarray) or self.is_sparse):
            # A table hands out its rows with a call for each column, which only many rows repay.
            span *= max(min(_MOST_ROWS_IN_BLOCK, _rows_within(_CELLS_IN_READ, self.width)) // size, 1)
        for start in range(0, len(self), span):
            x, y, weights = self.read(slice(start, start + span))
            for top in range(0, len(y), size):
                here = slice(top, top + size)
                yield Block(x[here], y[here], None if weights is None else weights[here])

    def parts(self, size: int | None = None) -> list[Rows]:
        """Pieces of work for the runner. They do not depend on the number of cores."""
        total, size = len(self), size or (self.part_size if self.is_sparse else self._even_size())
        if total <= size:
            return [self]
        return [self.select(self.selection[start : start + size]) for start in range(0, total, size)]

    def _even_size(self) -> int:
        """Rows that would make one part are still worth a few cores, and equal parts end together."""
        total = len(self)
        few = min(_rows_within(total * (self.width + _CELLS_FOR_ROW), _CELLS_IN_PART), _FEWEST_PARTS)
        count = -(-total // self.part_size)
        return -(-total // (few if count <= few else count + count % 2))

    def reduce(self, work: Callable[[Rows], Result], merge: Callable[[Result, Result], Result]) -> Result:
        """One pass: `work` on each part, merged."""
        return merge_pairwise(merge, spread_over_cores(work, self.parts()))

    def reduce_each(
        self,
        sets: Sequence[Rows],
        works: Sequence[Callable[[Rows], Result]],
        merge: Callable[[Result, Result], Result],
    ) -> list[Result]:
        parts = [rows.parts() for rows in sets]
        tasks = [(work, part) for work, own in zip(works, parts, strict=True) for part in own]
        run = spread_over_cores if sum(map(len, sets)) > _MOST_ROWS_IN_BLOCK * len(sets) else map
        results = run(lambda task: task[0](task[1]), tasks)
        merged = [merge_pairwise(merge, islice(results, len(own))) for own in parts]
        next(results, None)  # Running the pass to its end lets go of the threads.
        return merged

    def survey(self, work: Callable[[Rows], Result]) -> list[Result]:
        return [work(self)]

    def divide(
        self, label: Callable[[Rows, Any], np.ndarray], hints: Sequence[Any] | None = None
    ) -> list[Rows]:
        labels = label(self, hints[0] if hints else None)
        order = labels.astype(np.min_scalar_type(labels.max())).argsort(kind="stable")
        return [self.select(own) for own in np.split(self.index[order], np.bincount(labels).cumsum()[:-1])]

    def joined(self, others: Sequence[Rows]) -> Rows:
        if sum(map(len, others)) + len(self) == len(self.y):
            return self.select(range(len(self.y)))
        return self.select(np.sort(np.concatenate([rows.index for rows in (self, *others)]), kind="stable"))

    def without(self, others: Rows) -> Rows:
        return self.select(np.delete(self.index, self.index.searchsorted(others.index)))

    def transformed(self, change: Callable[[Rows], Rows], names: Sequence[str]) -> Rows:
        return replace(change(self), names=names)

    def map(self, work: Callable[[Block], Floats]) -> Floats:
        """One pass that gives a result for each row, in order."""
        results = spread_over_cores(lambda part: [work(block) for block in part.blocks()], self.parts())
        return np.concatenate([result for part in results for result in part])


@lru_cache
def _block_size(width: int) -> int:
    cached, most = _rows_within(_CELLS_IN_BLOCK, width), _rows_within(_MOST_CELLS_IN_BLOCK, width)
    # Multiplying a block out fills a square matrix, which takes a few rows for each column to repay.
    size = min(max(cached, _FEWEST_ROWS_IN_BLOCK, 2 << width.bit_length()), _MOST_ROWS_IN_BLOCK, most)
    # Columns a power of two long would all compete for the same few places in the cache.
    return size - 8 if size >= _FEWEST_ROWS_IN_BLOCK else size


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
