"""Weighted quantiles of each column, skipping NaN.

A row of weight `w` stands for `w` rows, and a quantile is numpy's linear one over those rows. When the
lightest row weighs under 1 it counts as one row, and the others in proportion. So whole-number weights equal
repeating rows, equal weights of 1 or less equal no weights, and the answer is continuous in between.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from plumbfit.rows import Floats, Index, Rows, RowSet, spread_over_cores
from plumbfit.summary.compressed import canonical
from plumbfit.summary.narrowing import narrowed_neighbours
from plumbfit.summary.patched import Patched
from plumbfit.summary.selection import ranked_values

_CELLS_IN_GROUP = 2**17
_CELLS_IN_CACHE_LINE = 8
_FEWEST_GROUPS = 8
_ROWS_IN_TILE = 2**14
# Keeps the sum of any number of counts inside float64.
_LARGEST_COUNT = 2.0**900


def column_quantiles(x: Any, levels: Sequence[float], weights: Floats | None = None) -> Floats:
    """A row for each level in [0, 1], of a numpy array or a sparse matrix with positive `weights`.

    A column with nothing but NaN gives NaN.
    """
    if isinstance(x, np.ndarray):
        return _dense(x, slice(None), np.array(levels), _as_counts(weights))
    return _sparse(x, np.array(levels), _as_counts(weights))


def row_quantiles(rows: RowSet, levels: Sequence[float]) -> Floats:
    """`column_quantiles` of the selected rows' features."""
    if not isinstance(rows, Rows):
        least, most = rows.reduce(_weight_range, lambda a, b: (min(a[0], b[0]), max(a[1], b[1])))
        one_row = None if least == most <= 1 else _one_row(least, most)
        return _between(*narrowed_neighbours(rows, levels, one_row))
    weights = None if rows.weights is None else rows.pick(rows.weights)
    if rows.is_sparse:
        return column_quantiles(rows.gathered(), levels, weights)
    everything = isinstance(rows.selection, range) and rows.selection == range(rows.x.shape[0])
    return _dense(rows.x, slice(None) if everything else rows.index, np.array(levels), _as_counts(weights))


def _as_counts(weights: Floats | None) -> Floats | None:
    if weights is None:
        return None
    counts: Floats = np.maximum(weights / _one_row(weights.min(), weights.max()), 1.0)
    return counts


def _one_row(least: float, most: float) -> float:
    """The weight that counts as one row."""
    return max(min(least, 1.0), most / _LARGEST_COUNT)


def _weight_range(rows: Rows) -> tuple[float, float]:
    weights = rows.own_weights()
    return float(weights.min()), float(weights.max())


def _dense(x: Any, selection: slice | Index, levels: Floats, counts: Floats | None) -> Floats:
    # The rows of a C-ordered array are fetched a cache line at a time, however few columns are wanted.
    by_rows = isinstance(x, np.ndarray) and not x.flags.f_contiguous
    in_line = min(x.shape[1] // _FEWEST_GROUPS, _CELLS_IN_CACHE_LINE) * by_rows
    width = max(_CELLS_IN_GROUP // x.shape[0], in_line, 1)

    def work(start: int) -> Floats:
        return _of_lines(_transposed(x[selection, start : start + width]), levels, counts)

    groups = spread_over_cores(work, range(0, x.shape[1], width))
    return np.concatenate([np.empty((len(levels), 0)), *groups], axis=1)


def _transposed(columns: Any) -> Any:
    """A copy with one column a line, made a few rows at a time so that each is fetched only once."""
    lines = np.empty(columns.shape[::-1], np.float32 if columns.dtype == np.float32 else np.float64)
    step = _ROWS_IN_TILE
    for start in range(0, len(columns), step):
        lines[:, start : start + step] = columns[start : start + step].T
    return lines


def _sparse(x: Any, levels: Floats, counts: Floats | None) -> Floats:
    total = x.shape[0] if counts is None else counts.sum()
    if isinstance(x, Patched):
        x, counts, zeros = x.collapsed(np.ones(x.shape[0]) if counts is None else counts)
    else:
        x = canonical(x.tocsc())
        zeros = x.shape[0] - np.diff(x.indptr)
    quantiles = np.zeros((len(levels), x.shape[1]))

    def work(columns: Index) -> Floats:
        lines, line_counts = _packed(x, columns, counts, total, zeros[columns])
        return _of_lines(lines, levels, line_counts)

    groups = list(_groups_of_like_length(np.diff(x.indptr)))
    for columns, result in zip(groups, spread_over_cores(work, groups), strict=True):
        quantiles[:, columns] = result
    return quantiles


def _groups_of_like_length(lengths: Index) -> Iterator[Index]:
    """The columns that store anything, in groups that padding to one length at most doubles."""
    _, exponents = np.frexp(lengths)
    for exponent in np.unique(exponents[lengths > 0]).tolist():
        columns = np.flatnonzero(exponents == exponent)
        size = max(_CELLS_IN_GROUP >> exponent, 1)
        yield from (columns[start : start + size] for start in range(0, len(columns), size))


def _packed(
    x: Any, columns: Index, counts: Floats | None, total: float, zeros: Index
) -> tuple[Floats, Floats]:
    """Each column's stored values, padded with NaN, and one zero that counts for all its other rows."""
    starts = x.indptr[columns]
    lengths = x.indptr[columns + 1] - starts
    slots = np.arange(lengths.max() + 1)
    stored = slots < lengths[:, None]
    entries = (starts[:, None] + slots)[stored]
    lines, line_counts = np.full(stored.shape, np.nan), np.zeros(stored.shape)
    lines[stored] = x.data[entries]
    line_counts[stored] = 1.0 if counts is None else counts[x.indices[entries]]
    lines[zeros > 0, -1] = 0.0
    line_counts[:, -1] = np.maximum(total - line_counts.sum(axis=1), zeros)
    return lines, line_counts


def _of_lines(lines: Any, levels: Floats, counts: Floats | None) -> Floats:
    """The quantiles of each line, which this may reorder. `counts` broadcasts against the lines."""
    last = np.maximum(lines.shape[1] - np.isnan(lines).sum(axis=1) - 1, 0)
    if counts is None:
        fraction, whole = np.modf(levels[:, None] * last)
        rank = whole.astype(np.intp)
    else:
        order = lines.argsort()
        lines = np.take_along_axis(lines, order, axis=1)
        counts = np.take_along_axis(np.broadcast_to(counts, lines.shape), order, axis=1)
        rank, fraction = _weighted_ranks(counts.cumsum(axis=1), last, levels)
    ranks = np.array([rank, np.minimum(rank + 1, last)])
    values = ranked_values(lines, ranks) if counts is None else lines[np.arange(len(lines)), ranks]
    below, above = values.astype(np.float64)
    return _between(below, above, fraction)


def _weighted_ranks(ends: Floats, last: Index, levels: Floats) -> tuple[Index, Floats]:
    """For each level and line: the rank of the value below the quantile, and how far on the quantile is.

    A value holds the positions up to `end - 1`, and the line then climbs to the next value at `end`.
    """
    line = np.arange(len(ends))
    positions = levels[:, None] * (ends[line, last] - 1)
    rank = np.minimum([np.count_nonzero(ends <= at[:, None], axis=1) for at in positions], last)
    rank[levels == 1] = last  # Rounding in the counts must not hide the greatest value.
    return rank, np.clip(positions - (ends[line, rank] - 1), 0.0, 1.0)


def _between(below: Floats, above: Floats, fraction: Floats) -> Floats:
    """Interpolate from the nearer end, so that both ends are exact."""
    nearer, step = np.where(fraction < 0.5, [below, fraction], [above, fraction - 1])
    with np.errstate(over="ignore", invalid="ignore"):
        gap = above - below
        move = np.where(np.isfinite(gap), gap * step, above * step - below * step)
        between: Floats = np.where(step == 0, nearer, nearer + move)
    return between
