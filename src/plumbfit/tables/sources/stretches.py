"""Cutting a large text table into stretches of whole records, which can be parsed apart."""

import codecs
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plumbfit.findings import InputError
from plumbfit.rows.runner import Runner
from plumbfit.rows.store import Scratch
from plumbfit.tables.columns import ColumnFormat
from plumbfit.tables.options import ReadOptions
from plumbfit.tables.sources.content import Content, as_utf8, explained
from plumbfit.tables.sources.delimited import Plan, plan_for, read_planned
from plumbfit.tables.sources.grid import Grid

STRETCH_BYTES = 8 * 2**20
# Every column of every stretch costs some Python, so those of a wide table are made longer.
_LEAST_ROWS, _MOST_STRETCHES_JOINED = 4000, 4
HEAD_BYTES = 4 * 2**20
# No cell is this long, so a quote that stays open for so long is a stray one, as in 5'11".
_LONGEST_QUOTE = 2**21
_BLOCK_BYTES = 2**19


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


def spooled(name: str, head: bytes, rest: Iterable[bytes], encoding: str) -> Text:
    """Copy a stream to a temporary file: as it is if it can be cut so, or else as UTF-8 with line feeds."""
    scratch, blocks = Scratch(), chain([head], rest)
    if is_cut_in_place(head, encoding):
        scratch.append(blocks)
        return Text(name, scratch, scratch.size, encoding)
    try:
        lines = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
        scratch.append(lines.decode(block, final=not block).encode() for block in chain(blocks, [b""]))
    except (UnicodeError, LookupError):
        raise InputError(
            f"Cannot read {name} as {encoding}. Name the file's encoding with --encoding."
        ) from None
    return Text(name, scratch, scratch.size, "utf-8")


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
    counts = runner.each(partial(_count, text), starts)
    cuts, quotes, lines = [(0, 0)], 0, 0
    end_of_data, longest = _end_of_data(text, plan.separator), (_MOST_STRETCHES_JOINED - 1) * STRETCH_BYTES
    for start, count in zip(starts, counts, strict=True):
        end = count.ends[quotes % 2]
        is_long = lines - cuts[-1][1] >= _LEAST_ROWS or start - cuts[-1][0] > longest
        if is_long and end and start + end[0] < end_of_data and lines >= plan.layout.body[0].line:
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
    for start in reversed(range(0, text.size, _BLOCK_BYTES)):
        if data := text.read(start, start + _BLOCK_BYTES).rstrip(blank):
            return start + len(data)
    return 0


def _count(text: Text, start: int) -> _Count:
    stop, quotes, lines = min(start + STRETCH_BYTES, text.size), 0, 0
    ends: dict[int, tuple[int, int]] = {}
    for at in range(start, stop, _BLOCK_BYTES):
        codes = np.frombuffer(text.read(at, min(at + _BLOCK_BYTES, stop)), dtype=np.uint8)
        is_quote, is_break = codes == ord('"'), codes == ord("\n")
        if len(ends) < 2 and at - start < _LONGEST_QUOTE:
            breaks = np.flatnonzero(is_break)
            parity = (quotes + np.flatnonzero(is_quote).searchsorted(breaks)) % 2
            for side, line in zip(*np.unique(parity, return_index=True), strict=True):
                ends.setdefault(int(side), (at - start + int(breaks[line]) + 1, lines + int(line) + 1))
        quotes, lines = quotes + int(np.count_nonzero(is_quote)), lines + int(np.count_nonzero(is_break))
    first = min(ends.values(), default=None)
    return _Count(quotes, lines, (ends.get(0, first), ends.get(1, first)))
