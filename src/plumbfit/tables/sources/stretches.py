"""Cutting a large text table into stretches of whole records, which can be parsed apart."""

import gzip
import io
import zlib
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from plumbfit.findings import InputError
from plumbfit.rows.runner import Runner
from plumbfit.rows.store import Scratch
from plumbfit.tables.columns import ColumnFormat
from plumbfit.tables.options import ReadOptions
from plumbfit.tables.sources.content import Content, as_utf8, damaged, detected_encoding, explained
from plumbfit.tables.sources.delimited import Plan, plan_for, read_planned
from plumbfit.tables.sources.grid import Grid

STRETCH_BYTES = 8 * 2**20
HEAD_BYTES = 4 * 2**20
# No cell is this long, so a quote that stays open for so long is a stray one, as in 5'11".
_LONGEST_QUOTE = 2**21


@dataclass(frozen=True, eq=False)
class Text:
    """Bytes that can be read from anywhere, in an encoding whose line feeds and quotes are ASCII's."""

    name: str
    place: Path | Scratch
    size: int
    encoding: str

    def read(self, start: int, stop: int) -> bytes:
        if isinstance(self.place, Scratch):
            return bytes(self.place.view(start, min(stop, self.size) - start))
        with explained(self.name), self.place.open("rb") as file:
            file.seek(start)
            return file.read(stop - start)


def is_cut_in_place(head: bytes, encoding: str) -> bool:
    try:
        return b"\n" in head and '\n"'.encode(encoding).removeprefix(b"\xef\xbb\xbf") == b'\n"'
    except LookupError:
        return True  # Reading it says that the encoding is not known.


def spooled(name: str, stream: Any, encoding: str | None) -> Text:
    """Unpack and decode a stream into a temporary file, as UTF-8 with line feeds."""
    scratch = Scratch()
    try:
        with explained(name), ExitStack() as streams:
            buffered: Any = streams.enter_context(io.BufferedReader(stream, HEAD_BYTES))
            if buffered.peek(2).startswith(b"\x1f\x8b"):
                buffered = streams.enter_context(io.BufferedReader(_Unpacking(name, buffered), HEAD_BYTES))
            encoding = encoding or detected_encoding(Content(name, buffered.peek(HEAD_BYTES)))
            codec = "utf-8-sig" if encoding in ("ascii", "utf-8") else encoding
            text = streams.enter_context(io.TextIOWrapper(buffered, codec))
            scratch.append(block.encode() for block in iter(lambda: text.read(STRETCH_BYTES), ""))
    except (UnicodeError, LookupError):
        raise InputError(
            f"Cannot read {name} as {encoding}. Name the file's encoding with --encoding."
        ) from None
    return Text(name, scratch, scratch.size, "utf-8")


class _Unpacking(io.RawIOBase):
    def __init__(self, name: str, packed: BinaryIO) -> None:
        self._name, self._file = name, gzip.GzipFile(fileobj=packed)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return self._file.readinto(buffer)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise damaged(Content(self._name, b""), "gzip file") from error


@dataclass(frozen=True, eq=False)
class Stretch:
    text: Text
    plan: Plan
    start: int
    stop: int
    lines_before: int
    estimated_rows: int

    def grid(self, options: ReadOptions, like: Sequence[ColumnFormat]) -> Grid:
        content = Content(self.text.name, self.text.read(self.start, self.stop), self.lines_before)
        plan = replace(self.plan, is_whole=False, is_last=self.stop == self.text.size)
        return read_planned(as_utf8(content, self.text.encoding)[0], plan, options, like)


class _Count(NamedTuple):
    quotes: int
    lines: int
    ends: tuple[tuple[int, int] | None, tuple[int, int] | None]
    """From outside a quote, and from inside: where a record first ends, and after how many lines."""


def stretches(
    text: Text, options: ReadOptions, like: Sequence[ColumnFormat], runner: Runner
) -> list[Stretch]:
    """The runner counts quotes and lines, which is enough to find where records end and to number them."""
    head = text.read(0, HEAD_BYTES)
    head = head if len(head) == text.size else head[: head.rfind(b"\n") + 1]
    plan = plan_for(*as_utf8(Content(text.name, head), text.encoding), options, like)
    starts = range(0, text.size, STRETCH_BYTES)
    counts = runner.each(lambda start: _count(text.read(start, start + STRETCH_BYTES)), starts)
    cuts, quotes, lines = [(0, 0)], 0, 0
    end_of_data = _end_of_data(text, plan.separator)
    for start, count in zip(starts, counts, strict=True):
        end = count.ends[quotes % 2]
        if start and end and start + end[0] < end_of_data and lines >= plan.layout.body[0].line:
            cuts.append((start + end[0], lines + end[1]))
        quotes, lines = quotes + count.quotes, lines + count.lines
    ends = [*cuts[1:], (text.size, lines)]
    return [
        Stretch(text, plan, start, stop, before, after - before)
        for (start, before), (stop, after) in zip(cuts, ends, strict=True)
    ]


def _end_of_data(text: Text, separator: str) -> int:
    """The last stretch starts before this, so that it alone has to tell which rows end the table."""
    blank = b' \t\r\n"' + separator.encode()
    for start in reversed(range(0, text.size, STRETCH_BYTES)):
        if data := text.read(start, start + STRETCH_BYTES).rstrip(blank):
            return start + len(data)
    return 0


def _count(data: bytes) -> _Count:
    codes = np.frombuffer(data, dtype=np.uint8)
    quotes, lines = (int(np.count_nonzero(codes == ord(each))) for each in '"\n')
    breaks = np.flatnonzero(codes[:_LONGEST_QUOTE] == ord("\n"))
    if not len(breaks):
        return _Count(quotes, lines, (None, None))
    parity = np.flatnonzero(codes[:_LONGEST_QUOTE] == ord('"')).searchsorted(breaks) % 2
    outside, inside = (
        (int(breaks[line]) + 1, line + 1) for line in (int(np.argmax(parity == side)) for side in (0, 1))
    )
    return _Count(quotes, lines, (outside, inside))
