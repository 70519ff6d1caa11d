"""Rows that are in both files."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from plumbfit.audit.files.pair import Pair
from plumbfit.findings import audit
from plumbfit.tables import Column, DateColumn, NumberColumn, TextColumn


def check(pair: Pair) -> Iterator[audit.Located]:
    # A test file often has the target's column, with nothing in it.
    filled = [(train, test) for train, test in pair.columns if train.count and test.count]
    if not filled:
        return
    rows = pl.DataFrame(
        [_cells(pair, *columns).alias(str(at)) for at, columns in enumerate(filled)]
    ).hash_rows()
    train, test = rows[: pair.train.n_rows], rows[pair.train.n_rows :]
    if len(shared := np.flatnonzero(test.is_in(train.implode()).to_numpy())):
        # With few distinct rows, different cases look alike, as often within a file as across the two.
        by_chance = train.is_duplicated().sum() / len(train) >= 0.5 * max(len(shared) / len(test), 0.5)
        first = pair.test.where(int(shared[0]))
        yield audit.shared_rows(pair.test_path, len(shared), len(test), first, by_chance=by_chance)


def _cells(pair: Pair, train: Column, test: Column) -> pl.Series:
    """By their values, however each file spells them; as written, if the files disagree on the kind."""
    match train, test:
        case NumberColumn(), NumberColumn():
            return pl.Series(np.concatenate([train.values, test.values]))
        case DateColumn(doubt=None), DateColumn(doubt=None):
            return pl.Series(np.concatenate([train.values, test.values]))
        case TextColumn(), TextColumn():
            return pl.concat(
                [pl.Series([*each.levels, None], dtype=pl.String)[each.codes] for each in (train, test)]
            )
    written = pair.train.frame[train.name], pair.test.frame[test.name]
    return pl.concat([each.cast(pl.String) for each in written])
