"""Exact quantiles of rows that cannot be gathered: each pass narrows the bin that holds each one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plumbfit.rows import Floats, Rows, RowSet
from plumbfit.summary.histogram import Histogram, key_values, merge_each, ordered_keys

_BINS = 4096


@dataclass(frozen=True)
class _Window:
    """The keys of a column that agree with `key` in all but the last `coarseness` bits."""

    column: int
    key: int = 0
    coarseness: int = 64
    before: float = 0.0
    """The count of the rows below the window."""

    @cached_property
    def span(self) -> tuple[float, float]:
        """Its least value, and the least above it. The outermost keys are those of NaN."""
        ends = [self.key, min(self.key + 2**self.coarseness, 2**64 - 1)]
        low, high = key_values(np.array(ends, dtype=np.uint64)).tolist()
        return -math.inf if math.isnan(low) else low, math.inf if math.isnan(high) else high


def narrowed_neighbours(rows: RowSet, levels: Sequence[float], one_row: float | None) -> tuple[Floats, ...]:
    """For each level and column: the values below and above the quantile, and how far on it is. Skips NaN.

    `one_row` is the weight that counts as one row.
    """
    windows = [_Window(column) for column in range(rows.width)]
    histograms = dict(zip(windows, _histograms(rows, windows, one_row), strict=True))
    last = np.array([histograms[window].totals.sum() for window in windows]) - 1
    positions = np.array(levels)[:, None] * last
    sought = np.stack([positions, np.minimum(positions + 1, last)])
    values, ends = np.full(sought.shape, np.nan), np.zeros(sought.shape)
    open_ones = {place: windows[place[-1]] for place in np.ndindex(sought.shape) if last[place[-1]] >= 0}
    while open_ones:
        for place, window in list(open_ones.items()):
            histogram = histograms[window]
            running = window.before + histogram.totals.cumsum()
            found = min(int(running.searchsorted(sought[place], side="right")), len(running) - 1)
            found = len(running) - 1 if levels[place[1]] == 1 else found
            if histogram.coarseness:
                before = float(running[found - 1]) if found else window.before
                open_ones[place] = _Window(
                    window.column, int(histogram.keys[found]), histogram.coarseness, before
                )
            else:
                values[place], ends[place] = key_values(histogram.keys[found : found + 1])[0], running[found]
                del open_ones[place]
        if windows := list(dict.fromkeys(open_ones.values())):
            histograms = dict(zip(windows, _histograms(rows, windows, one_row), strict=True))
    return values[0], values[1], np.clip(positions - (ends[0] - 1), 0.0, 1.0)


def _histograms(rows: RowSet, windows: list[_Window], one_row: float | None) -> list[Histogram]:
    def work(part: Rows) -> list[Histogram]:
        x, _, weights = part.read()
        counts = None if weights is None or one_row is None else np.maximum(weights / one_row, 1.0)
        histograms = []
        for window in windows:
            values, (low, high) = x[:, window.column], window.span
            inside = (values >= low) & (values < high)
            keys = ordered_keys(values[inside])
            histograms.append(Histogram.of(keys, None if counts is None else counts[inside], _BINS))
        return histograms

    return rows.reduce(work, merge_each)
