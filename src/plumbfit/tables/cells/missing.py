"""The ways in which people write that a value is missing."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plumbfit.rows import Floats
from plumbfit.tables.cells.numerals import parse_numerals

_SPREADSHEET_ERRORS = ("#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!")
_DASHES = ("-", "--", "---", "\N{EN DASH}", "\N{EM DASH}")
SPELLINGS = frozenset(
    ("", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "null", "(null)", "\\n", "?", ".", "..")
).union(_SPREADSHEET_ERRORS, _DASHES)
# Among words these can be a true answer ("None" for a garage) or a name, so they count only among values.
_ONLY_AMONG_VALUES = {"none", "missing", "nil", "nat"}


@dataclass(frozen=True)
class Missing:
    """The usual spellings, in any letter case, and the user's own."""

    extra: tuple[str, ...] = ()

    @cached_property
    def among_words(self) -> frozenset[str]:
        """In lower case."""
        return SPELLINGS.union(str(spelling).strip().lower() for spelling in self.extra)

    @cached_property
    def among_values(self) -> frozenset[str]:
        return self.among_words | _ONLY_AMONG_VALUES

    def blanked(self, cells: pl.Series) -> pl.Series:
        """The stripped cells of a column of values, with null for each that is missing."""
        return cells.to_frame("cell").select(self._blanked).to_series()

    @cached_property
    def _blanked(self) -> pl.Expr:
        cell = pl.col("cell").str.strip_chars()
        spellings = "|".join(map(pl.escape_regex, sorted(self.among_values)))
        return pl.when(~cell.str.contains(f"(?i)^(?:{spellings})$")).then(cell)

    def floats(self, numbers: NDArray[Any]) -> Floats:
        """The numbers as float64, with NaN for a code such as -9999. They are copied only if need be."""
        values = numbers.astype(np.float64, copy=False)
        if not self.codes.size:
            return values
        with np.errstate(over="ignore"):  # A float32 cell equals -999.9 only in its own precision.
            codes = self.codes.astype(numbers.dtype) if numbers.dtype.kind == "f" else self.codes
        return np.where(np.isin(numbers, codes), np.nan, values)

    @cached_property
    def codes(self) -> Floats:
        """The user's spellings that are numbers."""
        if not self.extra:
            return np.empty(0)
        spellings = pl.Series([str(spelling).strip() for spelling in self.extra])
        dot, comma = (parse_numerals(spellings, mark).values for mark in ".,")
        return dot.fill_null(comma).drop_nulls().to_numpy()
