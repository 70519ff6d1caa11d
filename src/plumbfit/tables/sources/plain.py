"""The columns of plain numbers in a text table, which need none of the care that other cells get."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plumbfit.tables.cells.integers import EXACT_BELOW, ZERO_PADDED
from plumbfit.tables.cells.missing import SPELLINGS
from plumbfit.tables.cells.numerals import parse_plain
from plumbfit.tables.cells.shapes import flattened
from plumbfit.tables.columns import ColumnFormat
from plumbfit.tables.names import folded, numbered
from plumbfit.tables.options import ReadOptions
from plumbfit.tables.sources.layout import Layout

_USUAL_NULLS = ("NA", "N/A", "null", "NULL", "?")


@dataclass(frozen=True)
class Types:
    """What to parse each column as, if its later cells are like its first."""

    dtypes: list[type[pl.DataType]]
    nulls: list[str]
    """The spellings of missing to expect among numbers."""
    mark: str = "."
    whole: tuple[int, ...] = ()
    """The columns that start with whole numbers, and so may be labels such as 1 and 01."""

    @classmethod
    def of(
        cls, layout: Layout, labels: list[str], options: ReadOptions, like: Sequence[ColumnFormat]
    ) -> Self:
        """Numeric types for the columns that start with plain numbers which cannot be read another way."""
        cells = flattened([record.cells for record in layout.body], len(labels))
        is_null = cells.str.to_lowercase().is_in(list(SPELLINGS))
        shown = set(layout.marks.values())
        mark = "," if shown == {","} and options.decimal != "." else "."

        def throughout(flags: pl.Series) -> NDArray[np.bool_]:
            return np.asarray(flags.to_numpy().reshape(-1, len(labels)).all(axis=0))

        is_number = throughout(is_null | parse_plain(cells, mark).is_not_null()) & ~throughout(is_null)
        is_whole = throughout(is_null | cells.str.contains("^-?[0-9]+$"))
        is_long = ~throughout(~cells.str.contains("^-?[0-9]{16,}$"))
        # Whether 1.234 in any column of this file is a fraction beyond doubt.
        has_dots = shown == {"."} and all(known.decimal != "," for known in like)
        has_dots = options.decimal == "." if options.decimal else has_dots
        as_text = {folded(name) for name in options.categorical}
        as_text |= {folded(known.name) for known in like if known.kind in ("text", "date")}

        def dtype(position: int) -> type[pl.DataType]:
            is_wanted = not as_text or folded(labels[position] or numbered(position)) not in as_text
            if not (is_wanted and is_number[position]) or is_long[position]:
                return pl.String
            if has_dots or layout.marks.get(position) == mark:
                return pl.Float64
            return pl.Int64 if is_whole[position] else pl.String

        dtypes = [dtype(position) for position in range(len(labels))]
        nulls = {*_USUAL_NULLS, *cells.filter(is_null).unique()} - {""}
        whole = () if like else np.flatnonzero(is_whole & is_number).tolist()
        return cls(dtypes, sorted(nulls), mark, tuple(whole))

    def applied(self, text: pl.DataFrame) -> pl.DataFrame:
        """Each column in its type, or still as text if some cell needs a closer look."""
        return pl.DataFrame([self._applied(position, cells) for position, cells in enumerate(text)])

    def _applied(self, position: int, cells: pl.Series) -> pl.Series:
        dtype = self.dtypes[position]
        if dtype == pl.String or (position in self.whole and cells.str.contains(ZERO_PADDED).any()):
            return cells
        numbers = parse_plain(cells, self.mark) if dtype == pl.Float64 else cells.cast(dtype, strict=False)
        is_read = numbers.null_count() == cells.null_count() or (
            cells.filter(numbers.is_null()).is_in(self.nulls).all()
        )
        return numbers if is_read and not may_be_rounded(numbers) else cells


def may_be_rounded(numbers: pl.Series) -> bool:
    """Whether a whole number among these floats may have lost digits, as only its text can tell."""
    if numbers.dtype != pl.Float64:
        return False
    low, high = numbers.min(), numbers.max()
    return isinstance(low, float) and isinstance(high, float) and max(-low, high) >= EXACT_BELOW
