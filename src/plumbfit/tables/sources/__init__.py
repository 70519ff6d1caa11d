"""From a file or a frame to a grid of named, untyped columns."""

import os
from collections.abc import Sequence

from plumbfit.findings.errors import NoRowsError
from plumbfit.tables.columns import ColumnFormat
from plumbfit.tables.options import ReadOptions
from plumbfit.tables.sources.content import OLD_EXCEL, PARQUET, ZIP, Content, load
from plumbfit.tables.sources.delimited import read_delimited
from plumbfit.tables.sources.frames import read_frame
from plumbfit.tables.sources.grid import Grid
from plumbfit.tables.sources.parquet import read_parquet

__all__ = ["Grid", "read_grid"]


def read_grid(source: object, options: ReadOptions, like: Sequence[ColumnFormat]) -> Grid:
    path = os.fsdecode(source) if isinstance(source, str | os.PathLike) else None
    file = source if isinstance(source, Content) else path
    grid = read_frame(source) if file is None else _read_file(file, options, like)
    if grid.n_rows == 0 or not grid.cells:
        raise NoRowsError(f"There are no rows of data in {grid.name}.")
    return grid


def _read_file(path: str | Content, options: ReadOptions, like: Sequence[ColumnFormat]) -> Grid:
    """A file's first bytes tell its format, since its name may be wrong and a pipe has none."""
    content = load(path)
    if content.head(4) in (ZIP, OLD_EXCEL):
        from plumbfit.tables.sources.workbook import read_workbook

        return read_workbook(content, options, like)
    if content.head(4) == PARQUET:
        return read_parquet(content)
    return read_delimited(content, options, like)
