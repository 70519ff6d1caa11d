"""What some rows say of a column, in a form that merges: its gaps, its mean, or its levels."""

from __future__ import annotations

import math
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
    origin: float = 0.0
    """A value of the column. Measuring from it rounds the mean just once, and keeps a constant as it is."""
    half: float = 0.0
    """Half of the way from there to the mean; the whole could overflow."""

    @property
    def mean(self) -> float:
        whole = 2 * self.half
        return self.origin + whole if math.isfinite(whole) else self.origin + self.half + self.half

    @classmethod
    def of(cls, values: Floats, shares: Floats | None, total: float) -> NumberTally:
        """`shares` of the `total` weight. Without them, only the gaps are counted."""
        gaps = np.isnan(values)
        missing = int(np.count_nonzero(gaps))
        if shares is None or missing == len(values):
            return cls(missing)
        first, present = float(values[gaps.argmin()]), shares * ~gaps
        moved, share = values / 2 - first / 2, float(present.sum())
        np.putmask(moved, gaps, 0.0)
        half = float(moved.dot(present)) / share if share else 0.0
        return cls(missing, share * total, first, half)

    def merge(self, other: NumberTally) -> NumberTally:
        heavier, lighter = (self, other) if self.weight >= other.weight else (other, self)
        weight = self.weight + other.weight
        gap = (lighter.origin / 2 - heavier.origin / 2) + lighter.half - heavier.half
        half = heavier.half + gap * (lighter.weight / weight) if lighter.weight else heavier.half
        return NumberTally(self.missing + other.missing, weight, heavier.origin, half)


@dataclass(frozen=True)
class LevelTally:
    missing: int
    levels: dict[str, tuple[int, float]] | None
    """The count and the weight of each level that occurs, or None if there are too many."""

    @classmethod
    def of(cls, column: TextColumn, rows: Rows, weights: Floats) -> LevelTally:
        codes = rows.pick(column.codes) + np.intp(1)
        counts, totals = np.bincount(codes), np.bincount(codes, weights)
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

    def work(part: Rows) -> dict[str, Tally]:
        sheet: Sheet = part.origin
        weights = part.own_weights()
        total = float(weights.sum())
        shares = weights / total if means else None
        return {
            name: LevelTally.of(column, part, weights)
            if isinstance(column, TextColumn)
            else NumberTally.of(part.pick(column.values), shares, total)
            for name, column in zip(names, sheet.sources_of(names), strict=True)
        }

    return rows.reduce(work, merge_tallies) if names else {}


def merge_tallies(first: dict[str, Tally], second: dict[str, Tally]) -> dict[str, Tally]:
    return {name: tally.merge(second[name]) for name, tally in first.items()}  # type: ignore[arg-type]
