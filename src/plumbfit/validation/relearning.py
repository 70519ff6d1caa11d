"""Folds whose features are learned too: fill values and levels come from each split's training rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from weakref import WeakKeyDictionary

from plumbfit.rows import Rows
from plumbfit.summary import Sample
from plumbfit.validation.folds import Folds, Split


class View:
    """The table under one encoding. Splits that arrive at the same encoding share it, and its summaries."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self._samples: WeakKeyDictionary[Sample, Sample] = WeakKeyDictionary()

    def __call__(self, sample: Sample) -> Sample:
        if sample not in self._samples:
            pieces = [self(piece) for piece in sample.pieces]
            self._samples[sample] = Sample(pieces or replace(self.rows, selection=sample.rows.selection))
        return self._samples[sample]


class Relearned:
    def __init__(self, folds: Folds, learn: Callable[[Sample], View]) -> None:
        self._folds, self._learn = folds, learn

    @cached_property
    def sample(self) -> Sample:
        return self._learn(self._folds.sample)(self._folds.sample)

    def __len__(self) -> int:
        return len(self._folds)

    def __iter__(self) -> Iterator[Split]:
        return map(self._relearned, self._folds)

    def _relearned(self, split: Split) -> Split:
        view = self._learn(split.train)
        return Split(view(split.train), view(split.test), lambda: Relearned(split.inner(), self._learn))
