"""Finding the header and the first row of data among the first records of a file or sheet."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from plumbfit.findings import Finding, InputError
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


def find_layout(
    head: list[Record], source: str, options: ReadOptions, like: Sequence[ColumnFormat]
) -> Layout:
    if not head:
        raise InputError(f"There is nothing in {source}: it is empty.")
    limits.check_columns(max(len(record.cells) for record in head), source)
    view = _Head(head, Shapes.of([record.cells for record in head], Missing(options.missing)))
    header = None if options.header is False else view.header(like, is_certain=options.header is True)
    start = view.first_full if header is None else view.below_units(header)
    if start == len(head):
        raise InputError(f"There are no rows of data in {source}, only a header.")
    findings = list(_skipped(head, header, start, source))
    if header is not None and options.header is None and not like and view.is_like_data(header):
        findings.append(_unclear(head[header], source))
    return Layout(
        None if header is None else head[header], head[start:], view.shapes.marks(start), (*findings,)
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
        is_narrow = len(self.records[row].cells) != self._usual_width
        if self.shapes.is_value[row].sum() == len(filled):
            return False
        if filled[0].endswith(":") and len(filled) <= 2:
            return True
        if filled[0].startswith("#") and is_narrow:
            return len(filled) != self._usual_width + 1 or filled[0] != "#" or self._has_labels_below(row)
        if is_narrow:
            return len(filled) == 1 or self._has_labels_below(row)
        return 2 * len(filled) <= self._usual_filled and self._has_labels_below(row)

    def _has_labels_below(self, row: int) -> bool:
        """Whether a row that could be the header follows, so that this one is neither header nor data."""
        return self._last_full_labels > row

    @cached_property
    def _last_full_labels(self) -> int:
        rows = range(min(len(self.records) - 1, len(self.records) // 2 + 4))
        full = (row for row in rows if 2 * len(self._filled(row)) > self._usual_filled)
        is_words_only = not self._typed.any()
        return next(
            (row for row in full if self._is_wide(row) and (is_words_only or self._is_header(row))), -1
        )

    def _is_wide(self, row: int) -> bool:
        return abs(len(self.records[row].cells) - self._usual_width) <= (self._usual_width > 3)

    def _row_naming(self, known: set[str]) -> int | None:
        """The first row with the most known names, unless they are a few chance matches among data."""
        if not known:
            return None
        counts = [len(known.intersection(map(folded, record.cells))) for record in self.records]
        row = counts.index(max(counts))
        return row if 2 * counts[row] > min(len(known), len(self._filled(row))) or counts[row] > 2 else None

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
        after_gap = [row for row in rows[1:] if self.records[row].line > self.records[row - 1].line + 1]
        rows = [row for row in rows if row >= max(after_gap, default=0) or self._is_units(max(after_gap))]
        return max(
            rows, key=lambda row: (not self._filled(row)[0].startswith("#"), len(set(self._filled(row))))
        )

    def _is_header(self, row: int) -> bool:
        """Whether a row has a word of its own above a column of values, or counts up as years do."""
        cells = self.records[row].cells
        for column in np.flatnonzero(self.shapes.is_word[row] & self._typed):
            below = (record.cells[column : column + 1] for record in self.records[row + 1 :])
            if sum(cell == [cells[column]] for cell in below) <= self.shapes.is_word[row].sum() // 2:
                return True
        return row + 1 < len(self.records) and self._counts_up(row) and not self._counts_up(row + 1)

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
        n_words = int(is_word[self._typed].sum())
        is_bracketed = all(cell[0] in "([" for cell in self._filled(row))
        is_plain = n_words > 1 or (n_words == 1 and is_bracketed)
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
