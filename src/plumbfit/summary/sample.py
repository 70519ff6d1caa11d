"""A set of rows that remembers its summaries."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from typing import Any, TypeVar, cast

import numpy as np

from plumbfit.rows import Floats, Rows, RowSet, merge_pairwise, spread_over_cores
from plumbfit.summary.compressed import CELLS_PER_ENTRY, along_longer_side
from plumbfit.summary.moments import CrossProducts, Factor, Moments
from plumbfit.summary.sweep import summarise

Kind = TypeVar("Kind", bound=Moments)
Shortcut = Callable[[], CrossProducts]
"""Gives the cross-products of some rows more quickly than a pass would."""

_WORTH_THREADS = 2**18
# The cost of reading an entry, and of merging a cell a few times, counted in products of two entries.
_PAIRS_PER_ENTRY, _PAIRS_PER_CELL = 20, 24
# From here, on a table large enough to repay loading numba, centred blocks no longer stay in the cache.
_WIDE, _WORTH_COMPILING = 2**10, 2**22


class Sample:
    """Some rows, or the union of other samples, whose summaries it merges without reading a row again.

    A fold's training sample is the union of the other folds, so the held-out rows have no way into it.
    """

    def __init__(self, content: RowSet | Sequence[Sample], shortcut: Shortcut | None = None) -> None:
        self._shortcut = shortcut
        self._rows = None if isinstance(content, Sequence) else content
        self.pieces: Sequence[Sample] = content if isinstance(content, Sequence) else ()
        """The samples that this one is the union of, if any."""
        self._summaries: dict[type[Moments], Moments] = {}

    def __len__(self) -> int:
        return sum(map(len, self.pieces)) if self._rows is None else len(self._rows)

    def __reduce__(self) -> tuple[Any, ...]:
        """Work that mentions a sample does not take its summaries to the workers."""
        return Sample, (self.rows,)

    @property
    def table(self) -> RowSet:
        """Some of the rows: the cheap way to the width and the names."""
        return self.pieces[0].table if self._rows is None else self._rows

    @cached_property
    def rows(self) -> RowSet:
        if self._rows is not None:
            return self._rows
        first, *others = (leaf.rows for leaf in self._leaves())
        return first.joined(others)

    @property
    def held(self) -> Rows:
        """The rows, for the wide solvers, which are chosen only for rows that are in memory."""
        assert isinstance(self.rows, Rows)
        return self.rows

    @cached_property
    def compressed(self) -> Any:
        """Sparse rows as one float64 CSR or CSC matrix, which their summary and their solver share."""
        return along_longer_side(self.held)

    @cached_property
    def is_lighter_than_products(self) -> bool:
        """Whether these rows are so sparse that reading them costs less than merging a few cross-products."""
        if not self.table.is_sparse:
            return False
        entries = _entries(self.held)
        return bool(entries.dot(entries + _PAIRS_PER_ENTRY) < _PAIRS_PER_CELL * self.table.width**2)

    def summary(self, kind: type[Kind]) -> Kind:
        if (
            kind not in self._summaries
            and kind is CrossProducts
            and self.pieces
            and self.is_lighter_than_products
        ):
            _summarise_together(kind, [self])
        if kind not in self._summaries:
            for leaf in self._leaves():
                if kind is CrossProducts and leaf._shortcut and kind not in leaf._summaries:
                    leaf._summaries[kind] = leaf._shortcut()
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
    if samples and not isinstance(first := samples[0].rows, Rows):
        sets, works = [sample.rows for sample in samples], [partial(_of_part, kind)] * len(samples)
        for sample, summary in zip(samples, first.reduce_each(sets, works, kind.merge), strict=True):
            sample._summaries[kind] = summary
        return
    tasks = [_tasks(kind, sample) for sample in samples]
    cells = sum(len(sample) * sample.table.width for sample in samples)
    run = spread_over_cores if cells > _WORTH_THREADS else map
    summaries = run(lambda task: task(), [task for own in tasks for task in own])
    for sample, own in zip(samples, tasks, strict=True):
        sample._summaries[kind] = merge_pairwise(kind.merge, islice(summaries, len(own)))
    next(summaries, None)  # Running the pass to its end lets go of the threads.


def _of_part(kind: type[Moments], part: Rows) -> Moments:
    return Sample(part).summary(kind) if part.is_sparse else summarise(kind, part)


def _tasks(kind: type[Moments], sample: Sample) -> list[Callable[[], Moments]]:
    """Pieces of work whose results merge into the sample's summary."""
    rows, x = sample.held, sample.held.x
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
    return bool(_entries(rows).sum() * CELLS_PER_ENTRY < len(rows) * rows.width)


def _entries(rows: Rows) -> Floats:
    """How many each of some sparse rows holds."""
    x: Any = rows.x
    counts = np.diff(x.indptr) if x.format == "csr" else np.bincount(x.indices, minlength=x.shape[0])
    return rows.pick(counts).astype(np.float64)
