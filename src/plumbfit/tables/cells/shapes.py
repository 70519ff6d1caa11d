"""A quick look at the first rows of a file, to tell values from labels before any column is known."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plumbfit.tables.cells.dates import is_date
from plumbfit.tables.cells.missing import Missing
from plumbfit.tables.cells.numerals import is_numeral
from plumbfit.tables.cells.text import BOOLEANS


@dataclass(frozen=True)
class Shapes:
    """What each cell looks like. Every array has a row for each record, padded with blank cells."""

    is_value: NDArray[np.bool_]
    is_word: NDArray[np.bool_]
    needs_dot: NDArray[np.bool_]
    needs_comma: NDArray[np.bool_]

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], missing: Missing) -> Self:
        width = max(map(len, rows), default=0)
        cells = missing.blanked(flattened(rows, width))
        dot, comma = is_numeral(cells, "."), is_numeral(cells, ",")
        is_value = dot | comma | is_date(cells) | cells.str.to_lowercase().is_in(list(BOOLEANS))
        flags = (is_value, ~is_value, dot & ~comma, comma & ~dot)
        return cls(*(flag.fill_null(False).to_numpy().reshape(len(rows), width) for flag in flags))

    def marks(self, first_row: int) -> dict[int, str]:
        """The decimal mark of each column of values that can be read only one way."""
        is_typed = self.is_value[first_row:].sum(axis=0) > self.is_word[first_row:].sum(axis=0)
        dot, comma = self.needs_dot[first_row:].any(axis=0), self.needs_comma[first_row:].any(axis=0)
        marks = np.where(dot, ".", ",")
        return {int(column): str(marks[column]) for column in np.flatnonzero(is_typed & (dot != comma))}


def flattened(rows: Sequence[Sequence[str]], width: int) -> pl.Series:
    """The rows end to end, each cut or padded to `width`, so that one call can look at every cell."""
    cells = [cell for row in rows for cell in (*row[:width], *[""] * (width - len(row)))]
    return pl.Series(cells, dtype=pl.String)
