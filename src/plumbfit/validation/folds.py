"""Ways to split a sample into training and held-out rows, again and again."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from plumbfit.findings import InputError
from plumbfit.rows import Index, Rows, RowSet
from plumbfit.summary import Sample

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


Refold = Callable[[RowSet], Folds]


class Partition:
    """Each piece is held out once, and the others train."""

    def __init__(self, pieces: Sequence[Sample], refold: Refold) -> None:
        self.pieces, self._refold = pieces, refold
        # With many folds, the pieces are gathered in a few bundles. A training set is then the other bundles
        # and the rest of its own, so it takes a few merges, and is never the total less the held-out part.
        count = len(pieces) if len(pieces) <= _MOST_INNER_FOLDS else DEFAULT_FOLDS
        self._bundles = [_joined(pieces[start::count]) for start in range(count)]
        self.sample = Sample(self._bundles)

    def __len__(self) -> int:
        return len(self.pieces)

    def __iter__(self) -> Iterator[Split]:
        return map(self.split, range(len(self)))

    def split(self, fold: int) -> Split:
        position, own = divmod(fold, len(self._bundles))
        training = self._bundles[:own] + self._bundles[own + 1 :]
        mates = self.pieces[own :: len(self._bundles)]
        if len(mates) > _MOST_MERGED:
            training.append(Sample(self._bundles[own].rows.without(self.pieces[fold].rows)))
        elif len(mates) > 1:
            training.append(Sample([*mates[:position], *mates[position + 1 :]]))
        train = Sample(training)

        def inner() -> Folds:
            enough = len(training) >= _FEWEST_INNER_FOLDS
            return Partition(training, self._refold) if enough else self._refold(train.rows)

        return Split(train, self.pieces[fold], inner)


def _joined(pieces: Sequence[Sample]) -> Sample:
    if len(pieces) == 1:
        return pieces[0]
    return Sample(pieces) if len(pieces) <= _MOST_MERGED else Sample(Sample(pieces).rows)


class Expanding:
    """Each piece but the first is held out once, and the pieces before it train, less what `trim` removes."""

    def __init__(
        self, pieces: Sequence[Sample], refold: Refold, trim: Callable[[RowSet, RowSet], RowSet] | None
    ) -> None:
        self.pieces, self._refold, self._trim = pieces, refold, trim
        self.sample = _joined(pieces)

    def __len__(self) -> int:
        return len(self.pieces) - 1

    def __iter__(self) -> Iterator[Split]:
        past = self.pieces[0]
        for count, piece in enumerate(self.pieces[1:], start=1):
            train = Sample(self._trim(past.rows, piece.rows)) if self._trim else past
            yield Split(train, piece, partial(self._refold, train.rows))
            # Starting afresh now and then keeps the chain of unions, and the summaries that it holds, short.
            past = Sample([past, piece])
            past = past if count % _MOST_MERGED else Sample(past.rows)


class Listed:
    """Any splits at all: they may overlap, repeat rows or leave some out. Each costs its own pass."""

    def __init__(self, rows: Rows, splits: Sequence[tuple[Index, Index]], refold: Refold) -> None:
        self._rows, self._splits, self._refold = rows, splits, refold
        self.sample = Sample(rows)

    def __len__(self) -> int:
        return len(self._splits)

    def __iter__(self) -> Iterator[Split]:
        for train, test in self._splits:
            training = self._rows.select(train)
            yield Split(Sample(training), Sample(self._rows.select(test)), partial(self._refold, training))


def given_folds(rows: Rows, splits: Sequence[tuple[Index, Index]], refold: Refold) -> Folds:
    """The user's splits of the whole table, less the rows that are not selected."""
    total = len(rows.y)
    counts = np.bincount(rows.index, minlength=total)
    kept = [(train[counts[train] > 0], test[counts[test] > 0]) for train, test in splits]
    kept = [(train, test) for train, test in kept if len(train) and len(test)]
    if not kept:
        raise InputError("No split in cv has both training rows and held-out rows.")

    def covers_once(parts: Sequence[Index]) -> bool:
        return np.array_equal(np.bincount(np.concatenate(parts), minlength=total), counts)

    if covers_once([test for _, test in kept]) and all(map(covers_once, kept)):
        return Partition([Sample(rows.select(np.sort(test))) for _, test in kept], refold)
    return Listed(rows, kept, refold)
