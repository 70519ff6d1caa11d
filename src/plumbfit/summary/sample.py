"""A set of rows that remembers its summaries."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from typing import Any, TypeVar, cast

import numpy as np

from plumbfit.rows import Rows, merge_pairwise, spread_over_cores
from plumbfit.summary.compressed import along_longer_side
from plumbfit.summary.moments import CrossProducts, Factor, Moments
from plumbfit.summary.sweep import summarise

Kind = TypeVar("Kind", bound=Moments)

_WORTH_THREADS = 2**18
# BLAS multiplies filled-in blocks as quickly as a loop does the entries, once 1 cell in this many is stored.
_CELLS_PER_ENTRY = 8
# From here, on a table large enough to repay loading numba, centred blocks no longer stay in the cache.
_WIDE, _WORTH_COMPILING = 2**10, 2**22


class Sample:
    """Some rows, or the union of other samples, whose summaries it merges without reading a row again.

    A fold's training sample is the union of the other folds, so the held-out rows have no way into it.
    """

    def __init__(self, content: Rows | Sequence[Sample]) -> None:
        self._content = content
        self.pieces: Sequence[Sample] = () if isinstance(content, Rows) else content
        """The samples that this one is the union of, if any."""
        self._summaries: dict[type[Moments], Moments] = {}

    def __len__(self) -> int:
        return len(self._content) if isinstance(self._content, Rows) else sum(map(len, self.pieces))

    @property
    def table(self) -> Rows:
        """Some of the rows: the cheap way to the width, the names and the arrays."""
        return self._content if isinstance(self._content, Rows) else self.pieces[0].table

    @cached_property
    def rows(self) -> Rows:
        if isinstance(self._content, Rows):
            return self._content
        if len(self) == len(self.table.y):
            return self.table.select(range(len(self)))
        index = np.concatenate([leaf.rows.index for leaf in self._leaves()])
        return self.table.select(np.sort(index, kind="stable"))

    @cached_property
    def compressed(self) -> Any:
        """Sparse rows as one float64 CSR or CSC matrix, which their summary and their solver share."""
        return along_longer_side(self.rows)

    def summary(self, kind: type[Kind]) -> Kind:
        if kind not in self._summaries:
            _summarise_together(kind, [leaf for leaf in self._leaves() if kind not in leaf._summaries])
        if kind not in self._summaries:
            self._summaries[kind] = merge_pairwise(kind.merge, (piece.summary(kind) for piece in self.pieces))
        return cast(Kind, self._summaries[kind])

    def _leaves(self) -> Iterator[Sample]:
        if not self.pieces:
            yield self
        for piece in self.pieces:
            yield from piece._leaves()


def _summarise_together(kind: type[Moments], samples: list[Sample]) -> None:
    """One pass, which reads each row once, for the summaries of all these samples."""
    tasks = [_tasks(kind, sample) for sample in samples]
    cells = sum(len(sample) * sample.table.width for sample in samples)
    run = spread_over_cores if cells > _WORTH_THREADS else map
    summaries = run(lambda task: task(), [task for own in tasks for task in own])
    for sample, own in zip(samples, tasks, strict=True):
        sample._summaries[kind] = merge_pairwise(kind.merge, islice(summaries, len(own)))
    next(summaries, None)  # Running the pass to its end lets go of the threads.


def _tasks(kind: type[Moments], sample: Sample) -> list[Callable[[], Moments]]:
    """Pieces of work whose results merge into the sample's summary."""
    rows, x = sample.rows, sample.rows.x
    if rows.is_sparse and kind is not Factor and _is_mostly_zeros(rows):
        from plumbfit.summary.columnwise import cross_products_of, moments_of

        work = cross_products_of if kind is CrossProducts else moments_of
        return [lambda: work(rows, sample.compressed)]
    large = isinstance(x, np.ndarray) and x.size >= _WORTH_COMPILING and x.dtype in (np.float64, np.float32)
    if kind is Moments and large and rows.width >= _WIDE:
        from plumbfit.summary.columnwise import moments_of

        return [partial(lambda part: moments_of(part, part.gathered()), part) for part in rows.parts()]
    return [partial(summarise, kind, part) for part in rows.parts()]


def _is_mostly_zeros(rows: Rows) -> bool:
    """Judged on these rows alone, so that no others can change how they are rounded."""
    x: Any = rows.x
    entries = rows.pick(np.diff(x.indptr)).sum() if x.format == "csr" else rows.gathered().nnz
    return bool(entries * _CELLS_PER_ENTRY < len(rows) * rows.width)
