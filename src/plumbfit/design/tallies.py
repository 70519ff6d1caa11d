"""What some rows say of a column, in a form that merges: its gaps, its mean, or its levels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plumbfit.design.sheet import Sheet
from plumbfit.rows import Floats, Rows, RowSet
from plumbfit.tables import TextColumn

# With more distinct values than this a column is no category, and counting them would fill the memory.
MOST_DISTINCT = 100_000


@dataclass(frozen=True)
class NumberTally:
    missing: int
    weight: float = 0.0
    mean: float = 0.0

    @classmethod
    def of(cls, values: Floats, weights: Floats | None) -> NumberTally:
        """Without weights, only the gaps are counted."""
        gaps = np.isnan(values)
        missing = int(np.count_nonzero(gaps))
        if weights is None or missing == len(values):
            return cls(missing)
        values, weights = values[~gaps], weights[~gaps]
        # Measured from a value of the column, so that filling a constant column leaves it constant.
        half = float(((values / 2 - values[0] / 2) * (weights / weights.sum())).sum())
        return cls(missing, float(weights.sum()), float(values[0]) + half + half)

    def merge(self, other: NumberTally) -> NumberTally:
        heavier, lighter = (self, other) if self.weight >= other.weight else (other, self)
        weight = self.weight + other.weight
        step = (
            (lighter.mean / 2 - heavier.mean / 2) * (2 * lighter.weight / weight) if lighter.weight else 0.0
        )
        return NumberTally(self.missing + other.missing, weight, heavier.mean + step)


@dataclass(frozen=True)
class LevelTally:
    missing: int
    levels: dict[str, tuple[int, float]] | None
    """The count and the weight of each level that occurs, or None if there are too many."""

    @classmethod
    def of(cls, column: TextColumn, rows: Rows) -> LevelTally:
        codes = column.codes[rows.index] + 1
        counts, totals = np.bincount(codes), np.bincount(codes, rows.own_weights())
        seen = np.flatnonzero(counts[1:])
        if len(seen) > MOST_DISTINCT:
            return cls(int(counts[0]), None)
        figures = zip(counts[seen + 1].tolist(), totals[seen + 1].tolist(), strict=True)
        return cls(
            int(counts[0]), dict(zip([column.levels[code] for code in seen.tolist()], figures, strict=True))
        )

    def merge(self, other: LevelTally) -> LevelTally:
        missing = self.missing + other.missing
        if self.levels is None or other.levels is None:
            return LevelTally(missing, None)
        levels = self.levels | other.levels
        for level in self.levels.keys() & other.levels.keys():
            (count, weight), (more, heavier) = self.levels[level], other.levels[level]
            levels[level] = count + more, weight + heavier
        return LevelTally(missing, levels if len(levels) <= MOST_DISTINCT else None)


Tally = NumberTally | LevelTally


def tally_columns(rows: RowSet, names: Sequence[str], *, means: bool) -> dict[str, Tally]:
    """One pass over columns of numbers or of text."""

    def work(part: Rows) -> list[Tally]:
        sheet: Sheet = part.origin
        weights = part.own_weights() if means else None
        return [
            LevelTally.of(column, part)
            if isinstance(column, TextColumn)
            else NumberTally.of(part.pick(column.values), weights)
            for column in sheet.sources_of(names)
        ]

    def merge(first: list[Tally], second: list[Tally]) -> list[Tally]:
        return [a.merge(b) for a, b in zip(first, second, strict=True)]  # type: ignore[arg-type]

    return dict(zip(names, rows.reduce(work, merge), strict=True)) if names else {}
