"""Features with so many levels that they are nearly all zeros: when to keep them sparse, and where."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import numpy as np

from plumbfit.design.encoding import fewest_rows_for_a_level
from plumbfit.design.tallies import LevelTally, Tally
from plumbfit.rows import Rows, RowSet
from plumbfit.summary.patched import Patched

# From this many operations for one summary, sparse features repay the time that scipy and numba take to load.
_WORTH_SPARSE, _CELLS_PER_ENTRY = 2**34, 16
# Up to this many entries for each cross-product, the rows take less memory than the shards' summaries would.
_ENTRIES_PER_PRODUCT = 8


@dataclass(frozen=True)
class Sparsity:
    """About how large the features of a table are."""

    rows: int
    width: int
    entries: int

    @classmethod
    def of(cls, tallies: Collection[Tally], *, writes_gaps: bool) -> Self:
        """With `writes_gaps`, a missing level takes an entry in every one of its column's features."""
        rows = width = in_gaps = 0
        for tally in tallies:
            levels = (tally.levels or {}) if isinstance(tally, LevelTally) else {}
            counts = [count for count, _ in levels.values()]
            rows = max(rows, sum(counts) + tally.missing)
            own = sum(count >= fewest_rows_for_a_level(rows) for count in counts) or 1
            width, in_gaps = width + own, in_gaps + (own - 1) * tally.missing
        return cls(rows, width, rows * len(tallies) + in_gaps * writes_gaps)

    @property
    def pays(self) -> bool:
        cells = self.rows * self.width
        return cells * self.width > _WORTH_SPARSE and self.entries * _CELLS_PER_ENTRY < cells

    @property
    def suits_memory(self) -> bool:
        """Whether a streamed table's features are better gathered."""
        return self.entries <= _ENTRIES_PER_PRODUCT * self.width**2


def gather(rows: RowSet) -> Rows:
    """The whole table that these sparse rows are from, selected or not, in memory."""
    from scipy import sparse

    x, y, weights = zip(*rows.survey(lambda shard: (shard.x, shard.y, shard.weights)), strict=True)
    every_weight = None if weights[0] is None else np.concatenate(weights)
    if isinstance(x[0], Patched):
        matrix = Patched(sparse.vstack([each.stored for each in x], format="csr"), x[0].patches)
    else:
        matrix = sparse.vstack(x, format="csr")
    return Rows.of(matrix, np.concatenate(y), every_weight, rows.names)


def among(gathered: Rows, rows: RowSet) -> Rows:
    """The same rows of the gathered table."""
    marks = np.zeros(len(gathered.y), dtype=bool)
    marks[np.concatenate(rows.survey(lambda shard: shard.numbers))] = True
    return gathered.where(marks)
