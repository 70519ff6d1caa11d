"""Spreadsheets: xlsx, and the xls and ods files that the same reader opens."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import fastexcel
import numpy as np
import polars as pl
from fastexcel import ExcelReader, ExcelSheet

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted, suggestion
from plumbfit.tables.columns import ColumnFormat
from plumbfit.tables.options import ReadOptions
from plumbfit.tables.sources.archive import check_archive, check_sheet
from plumbfit.tables.sources.body import Body, assemble, is_blank, until_last
from plumbfit.tables.sources.content import ZIP, Content, damaged
from plumbfit.tables.sources.grid import Grid
from plumbfit.tables.sources.layout import find_layout
from plumbfit.tables.sources.records import Record, head_of


def read_workbook(content: Content, options: ReadOptions, like: Sequence[ColumnFormat]) -> Grid:
    if content.head(4) == ZIP:
        check_archive(content)
    try:
        book = fastexcel.read_excel(content.head(-1))
        return _read_sheet(book, *_chosen_sheet(book, content, options.sheet), content.name, options, like)
    except fastexcel.FastExcelError as error:
        raise damaged(content.name, "workbook") from error


def _read_sheet(
    book: ExcelReader,
    sheet: str,
    text: pl.DataFrame,
    source: str,
    options: ReadOptions,
    like: Sequence[ColumnFormat],
) -> Grid:
    rows = (Record(line, [cell or "" for cell in row]) for line, row in enumerate(text.iter_rows(), 1))
    layout = find_layout(head_of(rows), source, options, like)
    keeps_empty = options.keeps_empty_rows
    first_row = (
        layout.above.line + 1 if keeps_empty and layout.header and layout.above else layout.body[0].line
    )
    body = _body(book, sheet, first_row, keeps_empty=keeps_empty)
    labels = layout.header.cells if layout.header else [""] * text.width
    others = f" of {len(book.sheet_names)}" if len(book.sheet_names) > 1 else ""
    grid = assemble(source, f"sheet {quoted(sheet)}{others}", layout, labels, body, lambda: body)
    return replace(
        grid, line_word="row", description=grid.description.replace("header on line", "header on row")
    )


def _chosen_sheet(book: ExcelReader, content: Content, wanted: str | int | None) -> tuple[str, pl.DataFrame]:
    """The first visible sheet that looks like a table, not a cover note; or else the first with any cells."""
    names, fallback = _candidates(book, content.name, wanted), None
    for name in names:
        if content.head(4) == ZIP:
            check_sheet(content, name)
        sheet = _loaded(book, name, 1, "string")
        if len(names) > 1 and sheet.visible != "visible":
            continue
        text = _frame(sheet)
        if text.width > 1 and any(cells.cast(pl.Float64, strict=False).count() > 1 for cells in text):
            return name, text
        if fallback is None and not text.is_empty():
            fallback = name, text
    if fallback is None:
        raise InputError(f"There is nothing in {content.name}: the sheet is empty.")
    return fallback


def _candidates(book: ExcelReader, source: str, wanted: str | int | None) -> list[str]:
    """The sheet asked for by name or by number from 1, or else all."""
    names = book.sheet_names
    if wanted is None:
        return names
    choices = {str(number): name for number, name in enumerate(names, 1)} | {name: name for name in names}
    if str(wanted) not in choices:
        raise InputError(
            f"There is no sheet {quoted(str(wanted))} in {source}. {suggestion(str(wanted), names)}"
        )
    return [choices[str(wanted)]]


def _loaded(
    book: ExcelReader, sheet: str, first_row: int, dtype: Literal["string", "float"] | None
) -> ExcelSheet:
    return book.load_sheet(
        sheet, header_row=None, skip_rows=first_row - 1, schema_sample_rows=None, dtypes=dtype
    )


def _frame(sheet: ExcelSheet) -> pl.DataFrame:
    return pl.DataFrame([cells.alias(str(position)) for position, cells in enumerate(sheet.to_polars())])


def _body(book: ExcelReader, sheet: str, first_row: int, *, keeps_empty: bool) -> Body:
    frame = _frame(_loaded(book, sheet, first_row, None))
    mixed = [
        cells for cells in frame if cells.dtype == pl.String and cells.cast(pl.Float64, strict=False).count()
    ]
    if mixed:
        numbers = _frame(_loaded(book, sheet, first_row, "float"))
        frame = frame.with_columns(_unrounded(cells, numbers[cells.name]) for cells in mixed)
    is_empty = np.logical_and.reduce([is_blank(cells).to_numpy() for cells in frame])
    return Body(frame, first_row + np.arange(frame.height), frame).where(
        until_last(~is_empty) if keeps_empty else ~is_empty
    )


def _unrounded(text: pl.Series, numbers: pl.Series) -> pl.Series:
    """Restore the digits that the reader drops from numbers that share a column with text."""
    is_rounded = (text.cast(pl.Float64, strict=False) != numbers).fill_null(False)
    return numbers.cast(pl.String).zip_with(is_rounded, text).alias(text.name)
