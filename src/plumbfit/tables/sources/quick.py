"""Reading a text table with polars, when that gives just what the strict reader would.

Every function here declines with None at the first doubt. Diagnosis is left to the strict reader.
"""

import csv
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plumbfit.tables import limits
from plumbfit.tables.sources.body import Body, is_blank, until_last
from plumbfit.tables.sources.plain import Types, may_be_rounded
from plumbfit.tables.sources.records import SPACES
from plumbfit.tables.sources.strict import Extent

_ZLIB_SIGNATURE = b"x^"  # polars would unpack a file whose first column is named x^2, and find no rows.
_READ_DIFFERENTLY = r'^ +"|\r(?:[^\n]|$)'
_BYTES_IN_CACHE = 2**18


def read_quickly(extent: Extent, types: Types, *, keeps_text: bool) -> Body | None:
    """The body with its plain numbers parsed: at once, or more slowly by way of their text."""
    if extent.separator == SPACES or not extent.separator.isascii() or not _starts_plainly(extent):
        return None
    frame, written = None if keeps_text else _typed_at_once(extent, types), None
    if frame is None:
        written = _parsed(extent, Types([pl.String] * extent.width, []))
        if written is None:
            return None
        frame = types.applied(written)
    spans = _spans(frame)
    if spans is None:
        return None
    body = Body(frame, extent.first_line + np.cumsum(spans) - spans, written if keeps_text else None)
    return _without_blank_rows(body, spans, extent)


def _typed_at_once(extent: Extent, types: Types) -> pl.DataFrame | None:
    if types.whole and _has_padded_number(extent.content.head(-1), extent.separator):
        return None
    frame = _parsed(extent, types)
    if frame is None or any(map(may_be_rounded, frame)):
        return None
    # Told of decimal commas, polars takes points as well.
    return frame if types.mark == "." or _has_points_only_in_text(extent, frame) else None


def _has_padded_number(data: bytes, separator: str) -> bool:
    """Whether some cell may start with 0 and another digit. `re` would take ten times as long."""
    codes = np.frombuffer(data, dtype=np.uint8)
    for start in range(0, len(codes), _BYTES_IN_CACHE):
        block = codes[start : start + _BYTES_IN_CACHE + 2]
        before = block[:-2]
        starts = (before == ord(separator)) | (before == ord("\n")) | (before == ord('"'))
        if (starts & (block[1:-1] == ord("0")) & (block[2:] - ord("0") < 10)).any():
            return True
    return False


def _has_points_only_in_text(extent: Extent, frame: pl.DataFrame) -> bool:
    points = extent.content.head(-1).count(b".") - b"".join(_first_lines(extent)[:-1]).count(b".")
    text = (cells for cells in frame if cells.dtype == pl.String)
    return points == sum(cells.str.count_matches(".", literal=True).sum() for cells in text)


def _parsed(extent: Extent, types: Types) -> pl.DataFrame | None:
    content = extent.content
    try:
        return pl.read_csv(
            content.source,
            has_header=False,
            separator=extent.separator,
            skip_lines=extent.first_line - 1 - content.lines_before,
            schema={str(position): dtype for position, dtype in enumerate(types.dtypes)},
            null_values=types.nulls or None,
            decimal_comma=types.mark == ",",
            glob=False,
        )
    except (pl.exceptions.PolarsError, OSError):
        return None


def _first_lines(extent: Extent) -> list[bytes]:
    """Those above the first row, and its own."""
    with extent.content.open() as file:
        return [file.readline() for _ in range(extent.first_line - extent.content.lines_before)]


def _starts_plainly(extent: Extent) -> bool:
    """Whether polars, which ends lines only at a line feed, will agree on where the rows start."""
    lines = _first_lines(extent)
    start = b"".join(lines)
    is_plain = not start.startswith(_ZLIB_SIGNATURE) and start.count(b"\r") == start.count(b"\r\n")
    return is_plain and bool(lines[-1].strip())


def _spans(frame: pl.DataFrame) -> NDArray[np.int64] | None:
    """How many lines each row takes; None if a cell is too long, or the readers may split it differently."""
    spans = np.ones(frame.height, dtype=np.int64)
    for cells in (cells for cells in frame if cells.dtype == pl.String):
        if (cells.str.len_bytes() > limits.MAX_CELL_CHARACTERS).any():
            return None
        if cells.str.contains(r'^ +"|[\r\n]').any():
            if cells.str.contains(_READ_DIFFERENTLY).any():
                return None
            spans += cells.str.count_matches("\n", literal=True).fill_null(0).to_numpy()
    return spans


def _without_blank_rows(body: Body, spans: NDArray[np.int64], extent: Extent) -> Body | None:
    """Look up each row that ends in a blank: polars gives the same for a short row and a blank line."""
    rows = is_blank(body.frame.to_series(extent.least_width - 1)).arg_true().to_numpy()
    if not len(rows):
        return body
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
