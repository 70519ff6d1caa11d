"""Folds whose features are learned too: fill values and levels come from each split's training rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from weakref import WeakKeyDictionary

from plumbfit.rows import Rows, RowSet
from plumbfit.summary import Sample
from plumbfit.summary.sample import Shortcut
from plumbfit.validation.folds import Folds, Split

Encode = Callable[[Rows], Rows]


class View:
    """The table under one encoding. Splits that arrive at the same encoding share it, and its summaries."""

    def __init__(
        self,
        encode: Encode,
        for_fitting: Callable[[RowSet], RowSet],
        shortcuts: Callable[[Sample], Shortcut | None] = lambda _: None,
    ) -> None:
        """`for_fitting` gives some rows the features that `encode` would, in the form for many passes."""
        self.encode, self._for_fitting = encode, for_fitting
        self._shortcuts, self._samples = shortcuts, WeakKeyDictionary[Sample, Sample]()

    def __call__(self, sample: Sample) -> Sample:
        if sample not in self._samples:
            self._samples[sample] = (
                Sample([*map(self, sample.pieces)])
                if sample.pieces
                else Sample(self._for_fitting(sample.rows), self._shortcuts(sample))
            )
        return self._samples[sample]


class Relearned:
    def __init__(self, folds: Folds, learn: Callable[[Sample], View]) -> None:
        self.plain, self.learn = folds, learn
        """The folds before any encoding, and the way to learn one from training rows."""

    @cached_property
    def sample(self) -> Sample:
        return self.learn(self.plain.sample)(self.plain.sample)

    def __len__(self) -> int:
        return len(self.plain)

    def __iter__(self) -> Iterator[Split]:
        return (self.encoded(split, self.learn(split.train)) for split in self.plain)

    def encoded(self, split: Split, view: View) -> Split:
        return Split(view(split.train), view(split.test), lambda: Relearned(split.inner(), self.learn))
