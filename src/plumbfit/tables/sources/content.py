"""The bytes of a file or of standard input, unpacked."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

from plumbfit.findings import InputError
from plumbfit.findings.errors import NoRowsError
from plumbfit.findings.wording import printable, quoted
from plumbfit.tables import limits

GZIP, PARQUET, ZIP, OLD_EXCEL = b"\x1f\x8b", b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Larger files stay on disk for polars to map, which saves the time and the memory of a copy.
_HELD_BYTES = 16 * 2**20
_EXAMINED_BYTES = 2 * 2**20
# Left to choose among all that it knows, chardet takes most short cp1252 files for something else.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


@dataclass(frozen=True)
class Content:
    name: str
    source: bytes | Path
    lines_before: int = 0
    """Where this is a stretch of a longer text, how many of its lines come earlier."""

    def open(self) -> BinaryIO:
        with explained(self.name):
            return io.BytesIO(self.source) if isinstance(self.source, bytes) else self.source.open("rb")

    def head(self, size: int) -> bytes:
        with self.open() as file:
            return file.read(size)


def load(path: str | Content) -> Content:
    if isinstance(path, Content):
        content = path
    else:
        content = Content("standard input", sys.stdin.buffer.read()) if path == "-" else _file(path)
    if content.head(2) == GZIP:
        with content.open() as packed, unpacking(content.name, packed) as stream:
            content = replace(content, source=rest_of(content.name, stream))
    if not content.head(1):
        raise NoRowsError(f"There is nothing in {content.name}: it is empty.")
    return content


def of_open_file(file: io.IOBase) -> Content:
    name = printable(str(getattr(file, "name", "the open file")))
    with explained(name):
        try:
            held = file.read()
        except ValueError as error:
            raise InputError(f"Cannot read {name}: {error}. Pass its path instead.") from None
    return Content(name, held.encode(errors="backslashreplace") if isinstance(held, str) else held)


def as_utf8(content: Content, encoding: str | None) -> tuple[Content, str]:
    """The content in UTF-8, and the encoding that it had."""
    encoding = encoding or detected_encoding(content)
    if encoding in ("ascii", "utf-8", "utf-8-sig"):
        return content, "utf-8"  # Its readers check it as they go.
    try:
        return replace(content, source=content.head(-1).decode(encoding).encode()), encoding
    except LookupError:
        raise InputError(
            f"--encoding {quoted(encoding)} is not known. Try utf-8, utf-16 or cp1252."
        ) from None
    except UnicodeError as error:
        raise not_in_encoding(content, encoding) from error


def not_in_encoding(content: Content, encoding: str) -> InputError:
    place = content.name
    try:
        content.head(-1).decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + content.lines_before + 1
        place = f"line {line} of {content.name}"
    except UnicodeError:
        pass
    return InputError(f"Cannot read {place} as {encoding}. Name the file's encoding with --encoding.")


def detected_encoding(content: Content) -> str:
    head = content.head(_EXAMINED_BYTES)
    if head.isascii() and b"\0" not in head:
        return "ascii"  # chardet would take 90 ms to load its models and say the same.
    import chardet

    found = chardet.detect(head, include_encodings=_ENCODINGS, compat_names=False, max_bytes=len(head))
    if found["encoding"] is None:
        raise InputError(
            f"Cannot read {content.name}: it is not Parquet or a workbook, and has bytes that text does not. "
            "If it is text, name its encoding with --encoding."
        )
    return found["encoding"]


def expanded(given: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(given))  # noqa: PTH111 (never raises)


def _file(given: str) -> Content:
    name, path = printable(given), expanded(given)
    with explained(name):
        if path.is_dir():
            raise InputError(f"Cannot read {name}: it is a folder. Give the name of a file.")
        return Content(name, path.absolute() if path.stat().st_size > _HELD_BYTES else path.read_bytes())


@contextmanager
def unpacking(name: str, stream: Any) -> Iterator[BinaryIO | gzip.GzipFile]:
    """The stream, unpacked if it is gzip. It is left open."""
    buffered = io.BufferedReader(stream)
    with explained(name):
        try:
            yield gzip.GzipFile(fileobj=buffered) if buffered.peek(2).startswith(GZIP) else buffered
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise damaged(name, "gzip file") from error
        finally:
            buffered.detach()


def rest_of(name: str, stream: BinaryIO | gzip.GzipFile) -> bytes:
    held = io.BytesIO()
    while block := stream.read(_HELD_BYTES):
        held.write(block)
        limits.check_decompressed(held.tell(), name)
    return held.getvalue()


def damaged(name: str, kind: str) -> InputError:
    return InputError(f"Cannot read {name}: it starts like a {kind}, but is damaged or cut short.")


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot read {name}: {str(error.strerror or error).lower()}.") from error
