"""Finding the header and the first row of data among the first records of a file or sheet."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from plumbfit.findings import Finding
from plumbfit.findings.errors import NoRowsError
from plumbfit.findings.reading import SKIPPED_LINES, UNCLEAR_HEADER
from plumbfit.findings.wording import counted, quoted
from plumbfit.tables import limits
from plumbfit.tables.cells.missing import Missing
from plumbfit.tables.cells.shapes import Shapes
from plumbfit.tables.columns import ColumnFormat
from plumbfit.tables.names import folded, numbered, tidied
from plumbfit.tables.options import ReadOptions
from plumbfit.tables.sources.records import Record

_YEARS = range(1800, 2200)


@dataclass(frozen=True)
class Layout:
    header: Record | None
    body: list[Record]
    """The first records of data; never empty."""
    marks: dict[int, str]
    """The decimal mark of each column that shows one."""
    findings: tuple[Finding, ...]
    above: Record | None = None
    """The last record that is not data."""


def find_layout(
    head: list[Record], source: str, options: ReadOptions, like: Sequence[ColumnFormat]
) -> Layout:
    if not head:
        raise NoRowsError(f"There is nothing in {source}: it is empty.")
    limits.check_columns(max(len(record.cells) for record in head), source)
    view = _Head(head, Shapes.of([record.cells for record in head], Missing(options.missing)))
    header = None if options.header is False else view.header(like, is_certain=options.header is True)
    start = view.first_full if header is None else view.below_units(header)
    if start == len(head):
        raise NoRowsError(f"There are no rows of data in {source}, only a header.")
    findings = list(_skipped(head, header, start, source))
    if header is not None and options.header is None and not like and view.is_like_data(header):
        findings.append(_unclear(head[header], source))
    return Layout(
        None if header is None else head[header],
        head[start:],
        view.shapes.marks(start),
        (*findings,),
        head[start - 1] if start else None,
    )


@dataclass(frozen=True)
class _Head:
    """The first records. A row is a position among them."""

    records: list[Record]
    shapes: Shapes

    def header(self, like: Sequence[ColumnFormat], *, is_certain: bool) -> int | None:
        known = self._row_naming({folded(column.name) for column in like})
        if known is not None:
            return known
        if labels := self._label_rows():
            return self._best_of(labels)
        row = self.first_full
        if is_certain or self._is_header(row):
            return row
        if self._typed.any() or self.shapes.is_value[row].any():
            return None
        # Nothing sets a header apart in a table of words, but nearly every such table has one.
        return None if like and all(column.name.startswith(numbered(0)[:-1]) for column in like) else row

    def below_units(self, header: int) -> int:
        row = header + 1
        return row + 1 if row + 1 < len(self.records) and self._is_units(row) else row

    def is_like_data(self, row: int) -> bool:
        return bool(2 * self.shapes.is_value[row].sum() > len(self._filled(row)))

    @cached_property
    def first_full(self) -> int:
        """The first row that is not a title."""
        return next((row for row in range(len(self.records)) if not self._is_title(row)), 0)

    @cached_property
    def _lower_half(self) -> slice:
        return slice(len(self.records) // 2, None)

    @cached_property
    def _typed(self) -> NDArray[np.bool_]:
        """Which columns hold values rather than words, judged well below any titles."""
        values, words = (
            flags[self._lower_half].sum(axis=0) for flags in (self.shapes.is_value, self.shapes.is_word)
        )
        return np.asarray(values > words)

    @cached_property
    def _usual_width(self) -> int:
        return Counter(len(record.cells) for record in self.records[self._lower_half]).most_common(1)[0][0]

    @cached_property
    def _usual_filled(self) -> float:
        return float(
            np.median([len(self._filled(row)) for row in range(len(self.records))[self._lower_half]])
        )

    def _filled(self, row: int) -> list[str]:
        return [text for cell in self.records[row].cells if (text := cell.strip())]

    def _is_title(self, row: int) -> bool:
        filled = self._filled(row)
        if self.shapes.is_value[row].sum() == len(filled):
            return False
        if filled[0].endswith(":") and len(filled) <= 2:
            return True
        is_above_labels = row < self._first_labels
        if len(self.records[row].cells) != self._usual_width:
            is_header_comment = filled[0] == "#" and len(filled) == self._usual_width + 1
            return is_above_labels or len(filled) == 1 or (filled[0][0] == "#" and not is_header_comment)
        # A spreadsheet pads its titles with separators to the width of the table.
        is_out_of_place = bool(self.shapes.is_word[row, 0] and self._typed[0])
        if len(filled) == 1 and self._usual_filled > 2 and (is_out_of_place or self._follows_gap(row + 1)):
            return True
        is_sparse = 2 * len(filled) <= self._usual_filled
        return is_above_labels and (is_sparse or (is_out_of_place and self._is_key_and_value(row)))

    def _is_key_and_value(self, row: int) -> bool:
        return len(self._filled(row)) == 2 and bool(self.shapes.is_value[row].any())

    def _follows_gap(self, row: int) -> bool:
        return 0 < row < len(self.records) and self.records[row].line > self.records[row - 1].line + 1

    @cached_property
    def _first_labels(self) -> int:
        """The first row that could be the header, which makes short rows above it titles; -1 for none."""
        return next(filter(self._could_be_header, range(len(self.records) - 1)), -1)

    def _could_be_header(self, row: int) -> bool:
        slack = 1 if self._usual_width > 3 else 0  # For a trailing separator, or row names.
        is_wide = abs(len(self.records[row].cells) - self._usual_width) <= slack
        is_full = is_wide and 2 * len(self._filled(row)) > self._usual_filled
        return is_full and not self._is_key_and_value(row) and (not self._typed.any() or self._is_header(row))

    def _row_naming(self, known: set[str]) -> int | None:
        """The first of the rows with the most known names."""
        if not known:
            return None
        counts = [len(known.intersection(map(folded, record.cells))) for record in self.records]
        row = max(range(len(counts)), key=lambda row: (counts[row], not self._is_title(row)))
        return row if counts[row] else None

    def _label_rows(self) -> list[int]:
        """The run of rows, after the titles, that have words and no values above the columns of values."""
        rows: list[int] = []
        for row in range(self.first_full, len(self.records) - 1):
            if (
                self.shapes.is_value[row, self._typed].any()
                or not self.shapes.is_word[row, self._typed].any()
            ):
                break
            rows.append(row)
        return rows

    def _best_of(self, rows: list[int]) -> int:
        """The header has the most distinct cells: group names above it and units below it repeat."""

        def merit(row: int) -> tuple[bool, int, bool]:
            filled = self._filled(row)
            return not filled[0].startswith("#"), len(set(filled)), self._follows_gap(row)

        return max(rows, key=merit)

    def _is_header(self, row: int) -> bool:
        """Whether a row has a word of its own above a column of values, or counts up as years do."""
        cells = self.records[row].cells
        below = [record.cells for record in self.records[row + 1 :] if record.cells != cells]
        for column in np.flatnonzero(self.shapes.is_word[row] & self._typed):
            if all(other[column : column + 1] != [cells[column]] for other in below):
                return True
        return bool(below) and self._counts_up(row) and not self._counts_up(row + 1)

    def _counts_up(self, row: int) -> bool:
        """Whether the values are years in steps, or 0, 1, 2 as pandas names columns."""
        cells = [
            self.records[row].cells[column].strip() for column in np.flatnonzero(self.shapes.is_value[row])
        ]
        if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 7 for cell in cells):
            return False
        numbers = [int(cell) for cell in cells]
        is_years = numbers[0] in _YEARS and set(np.diff(numbers).tolist()) in ({1}, {-1}, {5}, {10})
        return is_years or (len(numbers) > 2 and numbers == list(range(len(numbers))))

    def _is_units(self, row: int) -> bool:
        """Whether a row holds no values and is too unlike the data to be a row with a stray word."""
        is_word = self.shapes.is_word[row]
        n_units = int(is_word[self._typed].sum())
        is_plain = n_units > 1 or (n_units == 1 and not is_word[~self._typed].any() and len(is_word) > 2)
        return is_plain and not self.shapes.is_value[row].any()


def _skipped(head: list[Record], header: int | None, start: int, source: str) -> Iterator[Finding]:
    titles = head[: start if header is None else header]
    if titles:
        yield SKIPPED_LINES.found(
            f"Skipped {counted(len(titles), 'line')} above the table in {source}, from {shown(titles[0])}.",
            "Nothing to do, unless the column names or data are among them.",
            line=titles[0].line,
        )
    if header is not None and start > header + 1:
        units = head[header + 1]
        yield SKIPPED_LINES.found(
            f"Skipped line {units.line} of {source}, which has labels and no values: {shown(units)}.",
            "Nothing to do if these are units. If they are the column names, delete the line above them.",
            line=units.line,
        )


def _unclear(header: Record, source: str) -> Finding:
    return UNCLEAR_HEADER.found(
        f"Line {header.line} of {source} is taken for the column names: {shown(header)}.",
        "If it is data, pass --no-header.",
        line=header.line,
    )


def shown(record: Record) -> str:
    return quoted(", ".join(filter(None, map(tidied, record.cells))))
