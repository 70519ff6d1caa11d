"""Columns that give the target away."""

from collections.abc import Sequence

import numpy as np

from plumbfit.design.encoding import Source
from plumbfit.design.target import Target
from plumbfit.findings import Finding, columns
from plumbfit.rows import Floats, Index
from plumbfit.rows.arrays import power_of_two
from plumbfit.tables import NumberColumn
from plumbfit.validation.assignment import scramble

_NEAR_COPY = 0.99
# Fewer rows agree this closely by chance, and more would not change the verdict.
_FEWEST_ROWS, _MOST_ROWS = 20, 4000
_FEWEST_ROWS_A_LEVEL = 5


def target_copies(target: Target, y: Floats, sources: Sequence[Source], index: Index) -> list[Finding]:
    if len(index) > _MOST_ROWS:
        index = index[np.unique(scramble(np.arange(_MOST_ROWS), 0) % np.uint64(len(index)))]
    y = y[index]
    ranks = y if target.classes else _ranks(y)
    shares = {column.name: _share(column, index, y, ranks, bool(target.classes)) for column in sources}
    return [
        columns.target_copy(name, target.name, share) for name, share in shares.items() if share >= _NEAR_COPY
    ]


def _share(column: Source, index: Index, y: Floats, ranks: Floats, classes: bool) -> float:
    """How much of the target's variation goes with this column's."""
    values: np.ndarray = column.values[index] if isinstance(column, NumberColumn) else column.codes[index]
    present = ~np.isnan(values) if isinstance(column, NumberColumn) else values >= 0
    if present.sum() < max(_FEWEST_ROWS, len(index) / 2):
        return 0.0
    values, y = values[present], y[present]
    if not isinstance(column, NumberColumn):
        levels = np.unique(values, return_inverse=True)[1]
        if (levels.max() + 1) * _FEWEST_ROWS_A_LEVEL > len(levels):
            return 0.0
        return _between_groups(y[:, None] == np.unique(y) if classes else y[:, None], levels)
    if classes:
        return _between_groups(values[:, None], np.unique(y, return_inverse=True)[1])
    # Ranks catch a copy in another form, such as the target's logarithm.
    ranks = ranks if present.all() else _ranks(y)
    return max(_squared_correlation(values, y), _squared_correlation(_ranks(values), ranks))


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
