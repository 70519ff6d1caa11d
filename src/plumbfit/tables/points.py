"""Respelling decimal commas, so that copied numbers read back the same beside numbers with points."""

from collections.abc import Collection

import polars as pl

from plumbfit.findings import Finding, InputError
from plumbfit.findings.reading import AMBIGUOUS_NUMBER
from plumbfit.findings.wording import quoted
from plumbfit.tables.cells.numerals import parse_numerals
from plumbfit.tables.columns import NumberColumn
from plumbfit.tables.table import Table

_FRACTION_OR_THOUSANDS = r",\d|\d\.\d{3}(?:\D|$)"


class Respelling:
    """For the pieces of one table. Only the marks change: digits, units and other text stay."""

    def __init__(self, but: Collection[str]) -> None:
        self._but = frozenset(but)
        self._marks: dict[tuple[str, str], str] = {}

    def __call__(self, table: Table) -> tuple[list[pl.Series], list[Finding]]:
        """The columns of `table.frame` that change, and the doubts about how they were read."""
        changed, doubts = [], []
        for name in (name for name in table.names if name not in self._but):
            cells = table.frame[table.own_name(name)].alias("cell")
            if cells.dtype != pl.String or not cells.str.contains(_FRACTION_OR_THOUSANDS).any():
                continue
            try:
                column = table.column(name)
            except InputError:
                continue  # A broken column that is only copied stops nothing.
            if not isinstance(column, NumberColumn):
                continue
            self._refuse_other_mark(table, column)
            if not (respelled := _with_points(cells, column)).equals(cells):
                changed.append(respelled.alias(table.own_name(name)))
                doubts += [found for found in column.findings if found.code == AMBIGUOUS_NUMBER.code]
        return changed, doubts

    def _refuse_other_mark(self, table: Table, column: NumberColumn) -> None:
        """A stretch of nothing but `1,250` must not stay as it is beside one that was respelled."""
        mark = column.format.decimal
        if mark and self._marks.setdefault((table.name, column.name), mark) != mark:
            raise InputError(
                f"Column {quoted(column.name)} of {table.name} has the decimal mark {quoted(mark)} from "
                f"{table.where(0)}, and the other elsewhere. Pass --decimal, or correct the cells."
            )


def _with_points(cells: pl.Series, column: NumberColumn) -> pl.Series:
    has_commas = parse_numerals(cells.str.strip_chars(), ",").values == pl.Series(column.values)
    pointed = cells.str.replace_all(r"(\d)\.", "${1}").str.replace(",", ".", literal=True)
    return pointed.zip_with(has_commas.fill_null(False), cells)
