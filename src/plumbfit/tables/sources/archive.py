"""Looking inside a zipped workbook for what would exhaust memory, before its reader does."""

import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from posixpath import join
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted
from plumbfit.tables import limits
from plumbfit.tables.sources.content import Content, damaged

_DECLARED_END = re.compile(rb'dimension ref="[A-Z0-9]+:([A-Z]{1,3})([0-9]{1,9})"')
_FILLED_CELL = re.compile(rb'c [^>]*?\br="([A-Z]{1,3})([0-9]{1,9})"[^>]*(?<!/)><(?!/)')
_HEAD_BYTES, _BLOCK_BYTES = 2**12, 2**22


def check_archive(content: Content) -> None:
    with _opened(content) as archive:
        parts = archive.infolist()
    limits.check_decompressed(sum(part.file_size for part in parts), content.name)
    if not any(part.filename in ("[Content_Types].xml", "mimetype") for part in parts):
        raise InputError(f"Cannot read {content.name}: it is a zip archive, not a workbook. Unpack it first.")


def check_sheet(content: Content, sheet: str) -> None:
    """The reader makes room for every cell of the rectangle that holds the filled ones."""
    with _opened(content) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return
        part = archive.getinfo(_part_of(archive, sheet))
        # A filled cell takes many bytes, so a rectangle with more cells than bytes is nearly empty.
        most = max(limits.MAX_EMPTY_SHEET_CELLS, part.file_size)
        with archive.open(part) as file:
            declared = _DECLARED_END.search(rest := file.read(_HEAD_BYTES))
            if declared and _number(declared[1]) * int(declared[2]) <= most:
                return
            # The declared size may be absent, or count cells that are only coloured.
            column, row, block = b"A", 1, rest
            while block:
                block = file.read(_BLOCK_BYTES)
                cells, rest = _FILLED_CELL.findall(rest + block), block[-_HEAD_BYTES:]
                column = max({column, *(cell[0] for cell in cells)}, key=_number)
                row = max([row, *(int(cell[1]) for cell in cells)])
    if _number(column) * row > most:
        raise InputError(
            f"Sheet {quoted(sheet)} of {content.name} reaches to column {column.decode()} and row {row:,}, "
            "but is nearly empty. Delete the stray cells that lie far from the table."
        )


def _part_of(archive: ZipFile, sheet: str) -> str:
    sheets, links = (
        ElementTree.fromstring(archive.read(name))
        for name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    entry = {each.get("name"): each for each in sheets.iterfind(".//{*}sheet")}[sheet]
    [key] = (value for name, value in entry.items() if name.endswith("}id"))
    return join("/xl", {link.get("Id"): link.attrib["Target"] for link in links}[key]).lstrip("/")


def _number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


@contextmanager
def _opened(content: Content) -> Iterator[ZipFile]:
    faults = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, KeyError, ElementTree.ParseError)
    with content.open() as file:
        try:
            with ZipFile(file) as archive:
                yield archive
        except faults as error:
            raise damaged(content.name, "workbook") from error
