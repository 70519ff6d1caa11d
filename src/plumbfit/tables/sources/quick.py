"""Reading a text table with polars, when that gives just what the strict reader would.

Every function here declines with None at the first doubt. Diagnosis is left to the strict reader.
"""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plumbfit.tables import limits
from plumbfit.tables.cells.integers import EXACT_BELOW
from plumbfit.tables.cells.missing import SPELLINGS
from plumbfit.tables.cells.shapes import flattened
from plumbfit.tables.columns import ColumnFormat
from plumbfit.tables.names import folded, numbered
from plumbfit.tables.options import ReadOptions
from plumbfit.tables.sources.body import Body, is_blank, until_last
from plumbfit.tables.sources.layout import Layout
from plumbfit.tables.sources.records import SPACES
from plumbfit.tables.sources.strict import Extent

_ZLIB_SIGNATURE = b"x^"  # polars would unpack a file whose first column is named x^2, and find no rows.
_USUAL_NULLS = ("NA", "N/A", "null", "NULL", "?")
_READ_DIFFERENTLY = r'^ +"|\r(?:[^\n]|$)'


@dataclass(frozen=True)
class Types:
    """What to parse each column as, and the spellings of missing to expect among numbers."""

    dtypes: list[type[pl.DataType]]
    nulls: list[str]


def column_types(
    layout: Layout, labels: list[str], options: ReadOptions, like: Sequence[ColumnFormat]
) -> Types | None:
    """Numeric types for the columns that start with plain numbers which cannot be read another way."""
    cells = flattened([record.cells for record in layout.body], len(labels))
    is_null = cells.str.to_lowercase().is_in(list(SPELLINGS))

    def throughout(flags: pl.Series) -> NDArray[np.bool_]:
        return np.asarray(flags.to_numpy().reshape(-1, len(labels)).all(axis=0))

    is_float = throughout(is_null | cells.cast(pl.Float64, strict=False).is_not_null())
    is_whole = throughout(is_null | cells.str.contains("^-?[0-9]+$"))
    is_long = ~throughout(~cells.str.contains("^-?[0-9]{16,}$"))
    is_seen = ~throughout(is_null)
    has_dots = _takes_dots(layout, options, like)
    as_text = {folded(name) for name in options.categorical}
    as_text |= {folded(known.name) for known in like if known.kind in ("text", "date")}

    def dtype(position: int) -> type[pl.DataType]:
        is_wanted = folded(labels[position] or numbered(position)) not in as_text
        if not (is_wanted and is_float[position] and is_seen[position]) or is_long[position]:
            return pl.String
        if has_dots or layout.marks.get(position) == ".":
            return pl.Float64
        return pl.Int64 if is_whole[position] else pl.String

    dtypes = [dtype(position) for position in range(len(labels))]
    nulls = {*_USUAL_NULLS, *cells.filter(is_null).unique()} - {""}
    return Types(dtypes, sorted(nulls)) if set(dtypes) != {pl.String} else None


def _takes_dots(layout: Layout, options: ReadOptions, like: Sequence[ColumnFormat]) -> bool:
    """Whether 1.234 in any column of this file is a fraction beyond doubt."""
    if options.decimal:
        return options.decimal == "."
    return set(layout.marks.values()) == {"."} and all(known.decimal != "," for known in like)


def read_quickly(extent: Extent, types: Types | None = None) -> Body | None:
    """The body in the given types, or all as text."""
    frame = _parsed(extent, types or Types([pl.String] * extent.width, []))
    if frame is None:
        return None
    if types and (long := _too_long(frame)):
        dtypes = [pl.String if str(position) in long else each for position, each in enumerate(types.dtypes)]
        return read_quickly(extent, Types(dtypes, types.nulls))
    text = frame.select(pl.col(pl.String))
    longest, is_odd, has_breaks = _survey(text)
    if is_odd or longest > limits.MAX_CELL_CHARACTERS:
        return None
    spans = np.ones(frame.height, dtype=np.int64)
    if has_breaks:
        spans += (
            text.select(pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True)))
            .to_series()
            .to_numpy()
        )
    body = Body(frame, extent.first_line + np.cumsum(spans) - spans)
    return _without_blank_rows(body, spans, extent)


def _too_long(frame: pl.DataFrame) -> set[str]:
    """The columns of floats in which a whole number may have been rounded, as only their text can tell."""
    floats = frame.select(pl.col(pl.Float64))
    if floats.is_empty():
        return set()
    ends = zip(floats.columns, floats.min().row(0), floats.max().row(0), strict=True)
    return {name for name, low, high in ends if low is not None and max(-low, high) >= EXACT_BELOW}


def _parsed(extent: Extent, types: Types) -> pl.DataFrame | None:
    content = extent.content
    if extent.separator == SPACES or not extent.separator.isascii() or not _starts_plainly(extent):
        return None
    try:
        return pl.read_csv(
            content.source,
            has_header=False,
            separator=extent.separator,
            skip_lines=extent.first_line - 1 - content.lines_before,
            schema={str(position): dtype for position, dtype in enumerate(types.dtypes)},
            null_values=types.nulls or None,
            glob=False,
        )
    except (pl.exceptions.PolarsError, OSError):
        return None


def _starts_plainly(extent: Extent) -> bool:
    """Whether polars, which ends lines only at a line feed, will agree on where the rows start."""
    with extent.content.open() as file:
        start = b"".join(file.readline() for _ in range(extent.first_line - extent.content.lines_before))
    if not start[start.rfind(b"\n", 0, -1) + 1 :].strip():
        return False
    return not start.startswith(_ZLIB_SIGNATURE) and start.count(b"\r") == start.count(b"\r\n")


def _survey(text: pl.DataFrame) -> tuple[int, bool, bool]:
    """The longest cell, and whether any is one that the readers split differently, or has a line break."""
    if text.is_empty():
        return 0, False, False
    cells = pl.concat([column.alias("cell") for column in text], rechunk=False).to_frame()
    cell = pl.col("cell")
    longest, is_odd, has_breaks = cells.select(
        longest=cell.str.len_chars().max(),
        is_odd=cell.str.contains(_READ_DIFFERENTLY).any(),
        has_breaks=cell.str.contains("\n", literal=True).any(),
    ).row(0)
    return longest or 0, is_odd, has_breaks


def _without_blank_rows(body: Body, spans: NDArray[np.int64], extent: Extent) -> Body | None:
    """Look up each row that ends in a blank: polars gives the same for a short row and a blank line."""
    rows = is_blank(body.frame.to_series(extent.least_width - 1)).arg_true().to_numpy()
    keep = np.ones(len(spans), dtype=np.bool_)
    is_filled = keep.copy()
    with extent.content.open() as file:
        lines = _selected(
            file, (body.lines[rows] - extent.content.lines_before).tolist(), spans[rows].tolist()
        )
        reader = csv.reader(lines, delimiter=extent.separator, skipinitialspace=True, strict=True)
        try:
            for row, cells in zip(rows.tolist(), reader, strict=True):
                if not any(map(str.strip, cells)):
                    keep[row], is_filled[row] = extent.keeps_empty(cells), False
                elif len(cells) < extent.least_width:
                    return None
        except (csv.Error, ValueError):
            return None
    return body.where(keep & until_last(is_filled) if extent.is_last else keep)


def _selected(file: BinaryIO, starts: list[int], spans: list[int]) -> Iterator[str]:
    """For each start, in rising order, the `span` lines from there."""
    next_line = 1
    for start, span in zip(starts, spans, strict=True):
        n_skipped = start - next_line
        yield b"".join(islice(file, n_skipped, n_skipped + span)).decode()
        next_line = start + span
