"""What is known about a column before its cells are read."""

from dataclasses import dataclass
from typing import Protocol

import polars as pl

from plumbfit.findings import Finding, Kind, Severity
from plumbfit.findings.wording import quoted
from plumbfit.tables.cells.conventions import Conventions
from plumbfit.tables.cells.missing import Missing
from plumbfit.tables.columns import ColumnFormat
from plumbfit.tables.options import ReadOptions


class Places(Protocol):
    """The part of a table that says where a row is."""

    name: str

    def line(self, row: int) -> int: ...

    def where(self, row: int) -> str: ...


@dataclass(frozen=True)
class Context:
    name: str
    options: ReadOptions
    like: ColumnFormat | None
    missing: Missing
    conventions: Conventions
    table: Places

    @property
    def label(self) -> str:
        return f"Column {quoted(self.name)} of {self.table.name}"

    @property
    def is_categorical(self) -> bool:
        return self.name in self.options.categorical

    @property
    def shown_mark(self) -> str | None:
        return self.conventions.shown.get(self.name)

    def example(self, cells: pl.Series, among: pl.Series) -> str:
        """`'Incluso' on line 12`, for the first cell that `among` marks."""
        row = among.arg_true()[0]
        return f"{quoted(str(cells[row]))} on {self.table.where(row)}"

    def found(
        self, kind: Kind, fact: str, remedy: str, among: pl.Series, severity: Severity | None = None
    ) -> Finding:
        """A finding about this column, placed at the first cell that `among` marks."""
        line = self.table.line(among.arg_true()[0])
        return kind.found(f"{self.label} {fact}.", remedy, columns=[self.name], line=line, severity=severity)
