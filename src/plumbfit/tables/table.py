"""A table whose columns are typed when they are first asked for."""

import copy
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import polars as pl

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted, suggestion
from plumbfit.rows import spread_over_cores
from plumbfit.tables.cells import Context, Conventions, Missing, typed_column
from plumbfit.tables.columns import Column, ColumnFormat
from plumbfit.tables.names import matched
from plumbfit.tables.options import ReadOptions
from plumbfit.tables.sources import Grid, read_grid

# Below this, typing a column is mostly Python, and threads would only contend for the interpreter.
_ROWS_WORTH_THREADS = 20_000


def read_table(
    source: object,
    options: ReadOptions = ReadOptions(),  # noqa: B008 (frozen)
    *,
    like: Sequence[ColumnFormat] | None = None,
) -> "Table":
    """Read a path, `-` for standard input, a pandas or polars frame, a dict of columns or a 2-D array.

    `like` holds the formats that training saw; the columns that it names are read the same way here.
    """
    return Table(read_grid(source, options, like or ()), options, like or ())


class Table:
    """Named columns of equal length. One that cannot be read stops only those who ask for it."""

    def __init__(self, grid: Grid, options: ReadOptions, like: Sequence[ColumnFormat]) -> None:
        self._like = {known.name: known for known in like}
        self._own_names = matched(list(grid.cells), self._like)
        self._grid = grid
        self._options = options
        self._missing = Missing(options.missing)
        self._conventions = Conventions(grid.marks, self._like_by_own_name(), grid.usual_mark)
        self._typed: dict[str, Column] = {}
        self.name = grid.name
        self.names = tuple(self._own_names)
        self.n_rows = grid.n_rows
        self.has_header = grid.has_header
        self.description = grid.description
        self.findings = grid.findings

    def column(self, name: str) -> Column:
        if name not in self._typed:
            self._typed[name] = self._type(name)
        return self._typed[name]

    def columns(self, names: Iterable[str]) -> list[Column]:
        wanted = list(names)
        if self.n_rows >= _ROWS_WORTH_THREADS and self._has_work(wanted):
            list(spread_over_cores(self.column, list(dict.fromkeys(wanted))))
        return [self.column(name) for name in wanted]

    def detached(self, names: Sequence[str]) -> "Table":
        """These columns, typed, without the cells that they were read from: small to keep or to send."""
        kept, lines = copy.copy(self), self._grid.lines
        kept._typed = dict(zip(names, self.columns(names), strict=True))
        if lines is not None and lines[-1] - lines[0] == len(lines) - 1:
            lines = range(int(lines[0]), int(lines[-1]) + 1)
        kept._grid = replace(self._grid, cells={}, original=pl.DataFrame, lines=lines)
        vars(kept).pop("frame", None)
        return kept

    def own_name(self, name: str) -> str:
        """A column's name in `frame`, where training may have spelled it differently."""
        return self._own_names.get(name, name)

    def line(self, row: int) -> int:
        """The line of the file on which a row (counted from 0) starts; for a frame, its number from 1."""
        return int(row + 1 if self._grid.lines is None else self._grid.lines[row])

    def where(self, row: int) -> str:
        return f"{self._grid.line_word} {self.line(row)}"

    @cached_property
    def frame(self) -> pl.DataFrame:
        """The cells as the user had them, row for row."""
        return self._grid.original()

    def _has_work(self, names: list[str]) -> bool:
        """Whether any column needs more than the view that numpy's floats do."""
        return any(
            isinstance(self._grid.cells.get(self._own_names.get(name, "")), pl.Series) for name in names
        )

    def _like_by_own_name(self) -> dict[str, ColumnFormat]:
        return {self._own_names.get(name, name): known for name, known in self._like.items()}

    def _type(self, name: str) -> Column:
        if name not in self._own_names:
            raise InputError(
                f"There is no column {quoted(str(name))} in {self.name}. {suggestion(str(name), self.names)}"
            )
        own_name = self._own_names[name]
        context = Context(name, self._options, self._like.get(name), self._missing, self._conventions, self)
        column = typed_column(self._grid.cells[own_name], context)
        # Letting go of the untyped cells keeps one copy of a large table in memory, not two.
        del self._grid.cells[own_name]
        return column
