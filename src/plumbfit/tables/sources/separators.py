"""Finding the separator of a text file."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress

import polars as pl

from plumbfit.findings import InputError
from plumbfit.tables.cells.numerals import is_numeral
from plumbfit.tables.options import SEPARATOR_NAMES
from plumbfit.tables.sources.content import Content
from plumbfit.tables.sources.records import NO_SEPARATOR, SPACES, Record, head_of, records

_HEAD_BYTES = 2**16
_EXCEL_HINT = re.compile(rb'(?:\xef\xbb\xbf)?"?sep=([!#-~\t])"?[\r\n]')
_SPACED = r"[0-9.] +[0-9-]|\S  +\S"
_UNSPLIT = rf"[,;|\t]|{_SPACED}"


def find_separator(content: Content) -> str:
    """The separator that cuts the first lines into equal rows of cells that need no more cutting.

    Among equals the rarer character wins, because commas and spaces also occur inside cells.
    """
    head = content.head(_HEAD_BYTES)
    if hint := _EXCEL_HINT.match(head):
        return hint[1].decode()
    present = [separator for separator in SEPARATOR_NAMES if separator.encode() in head]
    if "\t" in present and SPACES in present and not re.search(_SPACED.encode(), head):
        present.remove(SPACES)  # Beside tabs, single spaces between words are part of the cells.
    if not present:
        return NO_SEPARATOR
    return max([*present, NO_SEPARATOR], key=lambda separator: _score(content, separator))


def _score(content: Content, separator: str) -> float:
    rows = [record.cells for record in head_of(_until_fault(content, separator))]
    widths = Counter(map(len, rows))
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    if width < 2 and separator != NO_SEPARATOR:
        # Under a header that splits, rows that do not are ragged rather than one column of text.
        return 0.02 if rows and len(rows[0]) > 1 and separator != SPACES else 0.0
    cells = pl.Series([cell for row in rows if len(row) == width for cell in row], dtype=pl.String)
    cells = cells.str.strip_chars()
    is_number = is_numeral(cells, ".") | is_numeral(cells, ",")
    is_whole = is_number | ~cells.str.contains(_UNSPLIT)
    if separator == NO_SEPARATOR:
        return 1.0 if rows and is_whole.all() else 0.01
    if separator == SPACES and 3 * int(is_number.sum()) < len(cells):
        return 0.0  # Prose has spaces too.
    # Cells that hold other separators count for a little, as a table may be all prose.
    return widths[width] / len(rows) * (0.1 + 0.9 * int(is_whole.sum()) / len(cells))


def _until_fault(content: Content, separator: str) -> Iterator[Record]:
    with suppress(InputError), closing(records(content, separator)) as found:
        yield from found
