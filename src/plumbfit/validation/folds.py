"""Ways to split a sample into training and held-out rows, again and again."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from plumbfit.findings import InputError
from plumbfit.rows import Index, Rows
from plumbfit.summary import Sample
from plumbfit.validation.assignment import shuffled_folds, stratified_folds

DEFAULT_FOLDS = 5
# Up to this many folds, a training set is tuned on the very folds that it is made of.
_MOST_INNER_FOLDS = 10
_FEWEST_INNER_FOLDS = 3
# Past this many pieces, it is quicker to read their rows than to merge their summaries.
_MOST_MERGED = 16


@dataclass(frozen=True, eq=False)
class Split:
    train: Sample
    test: Sample
    inner: Callable[[], Folds]
    """Folds of the training rows alone, for choices that must not see the held-out ones."""


class Folds(Protocol):
    @property
    def sample(self) -> Sample:
        """All the rows, for the final model."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Split]: ...


class Partition:
    """Each piece is held out once, and the others train."""

    def __init__(self, pieces: Sequence[Sample], refold: Callable[[Rows], Folds]) -> None:
        self._pieces, self._refold = pieces, refold
        # With many folds, the pieces are gathered in a few bundles. A training set is then the other bundles
        # and the rest of its own, so it takes a few merges, and is never the total less the held-out part.
        count = len(pieces) if len(pieces) <= _MOST_INNER_FOLDS else DEFAULT_FOLDS
        self._bundles = [_joined(pieces[start::count]) for start in range(count)]
        self.sample = Sample(self._bundles)

    @classmethod
    def by_label(cls, rows: Rows, labels: Index, refold: Callable[[Rows], Folds]) -> Partition:
        return cls(cls.pieces(rows, labels), refold)

    @staticmethod
    def pieces(rows: Rows, labels: Index) -> list[Sample]:
        """One for each label that occurs."""
        order = labels.astype(np.min_scalar_type(labels.max())).argsort(kind="stable")
        pieces = np.split(rows.index[order], np.bincount(labels).cumsum()[:-1])
        return [Sample(rows.select(piece)) for piece in pieces if len(piece)]

    def __len__(self) -> int:
        return len(self._pieces)

    def __iter__(self) -> Iterator[Split]:
        return map(self.split, range(len(self)))

    def split(self, fold: int) -> Split:
        position, own = divmod(fold, len(self._bundles))
        training = self._bundles[:own] + self._bundles[own + 1 :]
        mates = self._pieces[own :: len(self._bundles)]
        if len(mates) > _MOST_MERGED:
            bundle = self._bundles[own].rows
            kept = np.delete(bundle.index, bundle.index.searchsorted(self._pieces[fold].rows.index))
            training.append(Sample(bundle.select(kept)))
        elif len(mates) > 1:
            training.append(Sample([*mates[:position], *mates[position + 1 :]]))
        train = Sample(training)

        def inner() -> Folds:
            enough = len(training) >= _FEWEST_INNER_FOLDS
            return Partition(training, self._refold) if enough else self._refold(train.rows)

        return Split(train, self._pieces[fold], inner)


def _joined(pieces: Sequence[Sample]) -> Sample:
    if len(pieces) == 1:
        return pieces[0]
    return Sample(pieces) if len(pieces) <= _MOST_MERGED else Sample(Sample(pieces).rows)


class Expanding:
    """Each piece but the first is held out once, and the pieces before it train."""

    def __init__(self, pieces: Sequence[Sample], refold: Callable[[Rows], Folds]) -> None:
        self._pieces, self._refold = pieces, refold
        self.sample = _joined(pieces)

    def __len__(self) -> int:
        return len(self._pieces) - 1

    def __iter__(self) -> Iterator[Split]:
        past = self._pieces[0]
        for count, piece in enumerate(self._pieces[1:], start=1):
            yield Split(past, piece, partial(self._refold, past.rows))
            # Starting afresh now and then keeps the chain of unions, and the summaries that it holds, short.
            past = Sample([past, piece])
            past = past if count % _MOST_MERGED else Sample(past.rows)


class Listed:
    """Any splits at all: they may overlap, repeat rows or leave some out. Each costs its own pass."""

    def __init__(
        self, rows: Rows, splits: Sequence[tuple[Index, Index]], refold: Callable[[Rows], Folds]
    ) -> None:
        self._splits, self._refold = splits, refold
        self.sample = Sample(rows)

    def __len__(self) -> int:
        return len(self._splits)

    def __iter__(self) -> Iterator[Split]:
        return (self._split(train, test) for train, test in self._splits)

    def _split(self, train: Index, test: Index) -> Split:
        training, held_out = self.sample.rows.select(train), self.sample.rows.select(test)
        return Split(Sample(training), Sample(held_out), lambda: self._refold(training))


def k_folds(rows: Rows, folds: int, seed: int, *, stratified: bool = False) -> Partition:
    """Shuffled folds of nearly equal size, or one for each row if there are fewer rows than folds."""
    if len(rows) < 2:
        raise InputError("There is only 1 sample to train on, which is too few to choose alpha. Give alpha.")
    if folds >= len(rows):
        # Sorting by class spreads each one over the bundles, which become the inner folds.
        labels = rows.pick(rows.y).argsort(kind="stable").argsort() if stratified else np.arange(len(rows))
    elif stratified:
        labels = stratified_folds(rows.pick(rows.y).astype(np.intp), folds, seed)
    else:
        labels = shuffled_folds(len(rows), folds, seed)
    return Partition.by_label(
        rows, labels, partial(k_folds, folds=DEFAULT_FOLDS, seed=seed, stratified=stratified)
    )


def given_folds(rows: Rows, splits: Sequence[tuple[Index, Index]], seed: int) -> Folds:
    """The user's splits of the whole table, less the rows that are not selected."""
    total = len(rows.y)
    counts = np.bincount(rows.index, minlength=total)
    kept = [(train[counts[train] > 0], test[counts[test] > 0]) for train, test in splits]
    kept = [(train, test) for train, test in kept if len(train) and len(test)]
    if not kept:
        raise InputError("No split in cv has both training rows and held-out rows.")

    def covers_once(parts: Sequence[Index]) -> bool:
        return np.array_equal(np.bincount(np.concatenate(parts), minlength=total), counts)

    refold = partial(k_folds, folds=DEFAULT_FOLDS, seed=seed)
    if covers_once([test for _, test in kept]) and all(map(covers_once, kept)):
        return Partition([Sample(rows.select(np.sort(test))) for _, test in kept], refold)
    return Listed(rows, kept, refold)
