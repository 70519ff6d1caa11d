"""A set of rows that remembers its summaries."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TypeVar, cast

import numpy as np

from plumbfit.rows import Rows, merge_pairwise, spread_over_cores
from plumbfit.summary.moments import Moments
from plumbfit.summary.sweep import summarise

Kind = TypeVar("Kind", bound=Moments)


class Sample:
    """Some rows, or the union of other samples, whose summaries it merges without reading a row again.

    A fold's training sample is the union of the other folds, so the held-out rows have no way into it.
    """

    def __init__(self, content: Rows | Sequence[Sample]) -> None:
        self._content = content
        self._pieces = () if isinstance(content, Rows) else content
        self._summaries: dict[type[Moments], Moments] = {}

    def __len__(self) -> int:
        return len(self._content) if isinstance(self._content, Rows) else sum(map(len, self._pieces))

    @property
    def table(self) -> Rows:
        """Some of the rows: the cheap way to the width, the names and the arrays."""
        return self._content if isinstance(self._content, Rows) else self._pieces[0].table

    @cached_property
    def rows(self) -> Rows:
        if isinstance(self._content, Rows):
            return self._content
        if len(self) == len(self.table.y):
            return self.table.select(range(len(self)))
        index = np.concatenate([leaf.rows.index for leaf in self._leaves()])
        return self.table.select(np.sort(index, kind="stable"))

    def summary(self, kind: type[Kind]) -> Kind:
        if kind not in self._summaries:
            _summarise_together(kind, [leaf for leaf in self._leaves() if kind not in leaf._summaries])
        if kind not in self._summaries:
            self._summaries[kind] = merge_pairwise(
                kind.merge, (piece.summary(kind) for piece in self._pieces)
            )
        return cast(Kind, self._summaries[kind])

    def _leaves(self) -> Iterator[Sample]:
        if not self._pieces:
            yield self
        for piece in self._pieces:
            yield from piece._leaves()


def _summarise_together(kind: type[Moments], samples: list[Sample]) -> None:
    """One pass, which reads each row once, for the summaries of all these samples."""
    parts = [sample.rows.parts() for sample in samples]
    work = [part for own in parts for part in own]
    cells = sum(len(part) * part.width for part in work)
    run = spread_over_cores if cells > _WORTH_THREADS else map
    summaries = run(lambda part: summarise(kind, part), work)
    for sample, own in zip(samples, parts, strict=True):
        sample._summaries[kind] = merge_pairwise(kind.merge, islice(summaries, len(own)))
    next(summaries, None)  # Running the pass to its end lets go of the threads.


_WORTH_THREADS = 2**18
