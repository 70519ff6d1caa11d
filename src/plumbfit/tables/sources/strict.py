"""The reading of a text table that defines what is right, and names the line of what is not."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import polars as pl

from plumbfit.findings import InputError
from plumbfit.findings.errors import NoRowsError
from plumbfit.findings.wording import counted
from plumbfit.tables.sources.body import Body
from plumbfit.tables.sources.content import Content
from plumbfit.tables.sources.layout import shown
from plumbfit.tables.sources.records import Record, records

_CELLS_PER_BATCH = 200_000


@dataclass(frozen=True)
class Extent:
    """Where the rows of a text table are, and how they are cut."""

    content: Content
    separator: str
    first_line: int
    width: int
    least_width: int
    keeps_empty_rows: bool = False
    is_last: bool = True

    def keeps_empty(self, cells: list[str]) -> bool:
        """Whether a blank record is a row, if data follows: it has its separators, or needs none."""
        return self.keeps_empty_rows and max(len(cells), 1) >= self.least_width


def read_strictly(extent: Extent) -> Body:
    """Every cell as text. Rows pass through in batches, since a Python string costs five times its text."""
    rows = _rows(extent)
    frames, lines = [], []
    while batch := list(islice(rows, _CELLS_PER_BATCH // extent.width + 1)):
        columns = zip(*(record.cells for record in batch), strict=True)
        frames.append(pl.DataFrame([pl.Series(str(n), cells, pl.String) for n, cells in enumerate(columns)]))
        lines.append(np.array([record.line for record in batch], dtype=np.int64))
    if not frames:
        raise NoRowsError(f"There are no rows of data in {extent.content.name}.")
    written = pl.concat(frames).with_columns(pl.all().replace("", None))
    return Body(written, np.concatenate(lines), written)


def _rows(extent: Extent) -> Iterator[Record]:
    width = extent.width
    empty_lines: list[int] = []
    for record in records(extent.content, extent.separator, extent.first_line):
        cells = record.cells
        if record.is_blank:
            empty_lines += [record.line] * extent.keeps_empty(cells)
            continue
        if empty_lines:
            yield from (Record(line, [""] * width) for line in empty_lines)
            empty_lines.clear()
        if len(cells) == width:
            yield record
        elif len(cells) >= extent.least_width and not any(map(str.strip, cells[width:])):
            yield Record(record.line, cells[:width] + [""] * (width - len(cells)))
        else:
            raise _ragged(record, extent)
    if not extent.is_last:
        yield from (Record(line, [""] * width) for line in empty_lines)


def _ragged(record: Record, extent: Extent) -> InputError:
    remedy = (
        "Put quotes around any cell that contains the separator, or set --separator."
        if len(record.cells) > extent.width
        else "Complete or delete the line, or set --separator."
    )
    return InputError(
        f"Line {record.line} of {extent.content.name} has {counted(len(record.cells), 'field')} where the "
        f"table has {extent.least_width:,}: {shown(record)}. {remedy}"
    )
