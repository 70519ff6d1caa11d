"""Splitting text into records with Python's strict reader, which knows the line of every fault."""

import csv
import io
from collections.abc import Generator, Iterable
from itertools import islice
from typing import NamedTuple

from plumbfit.findings import InputError
from plumbfit.tables import limits
from plumbfit.tables.sources.content import Content, not_in_encoding

SPACES = " "
"""As a separator: any run of spaces and tabs."""
NO_SEPARATOR = "\x1f"
"""The separator of a file with one column: a character that text does not contain."""

_HEAD_RECORDS = 200
_LEAST_HEAD_RECORDS = 12
_HEAD_CELLS = 20_000


class Record(NamedTuple):
    line: int
    cells: list[str]

    @property
    def is_blank(self) -> bool:
        return not any(map(str.strip, self.cells))


def records(content: Content, separator: str, first_line: int = 1) -> Generator[Record]:
    """The records from `first_line` on, blank ones included."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_CELL_CHARACTERS))
    line = first_line
    with io.TextIOWrapper(content.open(), encoding="utf-8-sig", newline="") as file:
        lines: Iterable[str] = islice(file, first_line - 1 - content.lines_before, None)
        if separator == SPACES:
            lines = (text.replace("\t", " ").strip() + "\n" for text in lines)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield Record(line, cells)
                line = first_line + reader.line_num
        except csv.Error as error:
            raise _malformed(str(error), f"line {line} of {content.name}") from error
        except UnicodeDecodeError as error:
            raise not_in_encoding(content, "utf-8") from error


def head_of(all_records: Iterable[Record]) -> list[Record]:
    """Enough records that are not blank to show how a table is laid out."""
    head: list[Record] = []
    n_cells = 0
    for record in all_records:
        if record.is_blank:
            continue
        head.append(record)
        n_cells += len(record.cells)
        is_ample = n_cells >= _HEAD_CELLS and len(head) >= _LEAST_HEAD_RECORDS
        if is_ample or len(head) == _HEAD_RECORDS or len(record.cells) > limits.MAX_COLUMNS:
            break
    return head


def _malformed(reason: str, place: str) -> InputError:
    if "field limit" in reason:
        return InputError(
            f"A cell on {place} is longer than the limit of {limits.MAX_CELL_CHARACTERS:,} characters. "
            "Look for a quote that is never closed."
        )
    return InputError(
        f"A quote that opens on {place} is not closed at the end of its cell. "
        'Close it, and write any quote inside the cell twice ("").'
    )
