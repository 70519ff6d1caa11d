"""Columns that give the target away."""

from collections.abc import Mapping

import numpy as np

from plumbfit.design.labelling import cell_keys
from plumbfit.design.target import Target
from plumbfit.findings import Finding, columns
from plumbfit.rows import Floats, Index, Rows, RowSet
from plumbfit.rows.arrays import power_of_two
from plumbfit.rows.hashing import about
from plumbfit.summary.histogram import Keys

_NEAR_COPY = 0.99
# Fewer rows agree this closely by chance, and more would not change the verdict.
_FEWEST_ROWS, _MOST_ROWS = 20, 2000
_FEWEST_ROWS_A_LEVEL = 5


def target_copies(target: Target, rows: RowSet, kinds: Mapping[str, str]) -> list[Finding]:
    names, share = list(kinds), _MOST_ROWS / len(rows)

    def some(part: Rows) -> Keys:
        index = about(part, share).index
        return np.array(
            [
                part.y[index].view(np.uint64),
                *(cell_keys(each, index) for each in part.origin.sources_of(names)),
            ]
        )

    keys, *cells = rows.reduce(some, lambda a, b: np.hstack([a, b]))
    y, classes = keys.view(np.float64), bool(target.classes)
    ranks = y if classes else _ranks(y)
    shares = {
        name: _share_of_levels(own, y, classes)
        if kinds[name] == "text"
        else _share(own.view(np.float64), y, ranks, classes)
        for name, own in zip(names, cells, strict=True)
    }
    return [
        columns.target_copy(name, target.name, share) for name, share in shares.items() if share >= _NEAR_COPY
    ]


def _share(values: Floats, y: Floats, ranks: Floats, classes: bool) -> float:
    """How much of the target's variation goes with this column's."""
    present = ~np.isnan(values)
    by_gaps = 0.0 if present.all() else _share_of_levels(present.astype(np.uint64), y, classes)
    if by_gaps >= _NEAR_COPY or present.sum() < max(_FEWEST_ROWS, len(y) / 2):
        return by_gaps
    values, y = values[present], y[present]
    if classes:
        return _between_groups(values[:, None], np.unique(y, return_inverse=True)[1])
    # Ranks catch a copy in another form, such as the target's logarithm.
    ranks = ranks if present.all() else _ranks(y)
    return max(_squared_correlation(values, y), _squared_correlation(_ranks(values), ranks))


def _share_of_levels(keys: Keys, y: Floats, classes: bool) -> float:
    """Being missing counts as a level: a cell that is filled in only afterwards gives the answer away too."""
    levels = np.unique(keys, return_inverse=True)[1]
    if len(y) < max(_FEWEST_ROWS, (levels.max() + 1) * _FEWEST_ROWS_A_LEVEL):
        return 0.0
    return _between_groups(y[:, None] == np.unique(y) if classes else y[:, None], levels)


def _centred(values: Floats) -> Floats:
    values = values / power_of_two(np.abs(values).max())
    values -= values[0]
    return np.asarray(values - values.mean(axis=0))


def _ranks(values: Floats) -> Floats:
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - counts / 2)[places])


def _squared_correlation(a: Floats, b: Floats) -> float:
    a, b = _centred(a), _centred(b)
    return float(a.dot(b) ** 2 / (a.dot(a) * b.dot(b) or np.inf))


def _between_groups(values: np.ndarray, groups: Index) -> float:
    """The share of the variance of some columns that lies between the groups' means."""
    centred = _centred(values.astype(np.float64))
    sums = np.array([np.bincount(groups, column) for column in centred.T])
    return float((sums**2 / np.bincount(groups)).sum() / ((centred**2).sum() or np.inf))
