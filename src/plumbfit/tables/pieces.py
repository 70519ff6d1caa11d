"""A table as pieces that can each be read alone, in bounded memory, here or by a worker."""

import io
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol

import polars as pl

from plumbfit.findings.wording import printable
from plumbfit.rows.dask_arrays import computed, is_dask
from plumbfit.rows.runner import Runner
from plumbfit.tables.columns import ColumnFormat
from plumbfit.tables.names import folded
from plumbfit.tables.options import ReadOptions
from plumbfit.tables.sources import Grid, read_grid
from plumbfit.tables.sources.content import Content, detected_encoding, explained
from plumbfit.tables.sources.files import files_of, partition_of
from plumbfit.tables.sources.frames import read_frame, read_parquet_rows, scan_parquet
from plumbfit.tables.sources.stretches import HEAD_BYTES, Text, is_cut_in_place, spooled, stretches

# Reading a file whole takes up to five times its size. The files of a folder are read several at a time.
WHOLE_BYTES, WHOLE_CELLS, _IN_COMPANY = 48 * 2**20, 2**25, 4
_USUAL_PACKING = 6
_CELLS_IN_PIECE = 2**22
_GZIP, _PARQUET, _ZIP = b"\x1f\x8b", b"PAR1", b"PK\x03\x04"


class Piece(Protocol):
    @property
    def estimated_rows(self) -> int:
        """For the progress bar; 0 where it is not known."""

    def grid(self, options: ReadOptions, like: Sequence[ColumnFormat]) -> Grid: ...


@dataclass(frozen=True, eq=False)
class Whole:
    source: object
    estimated_rows: int = 0

    def grid(self, options: ReadOptions, like: Sequence[ColumnFormat]) -> Grid:
        return read_grid(self.source, options, like)


@dataclass(frozen=True)
class _ParquetRows:
    content: Content
    start: int
    estimated_rows: int

    def grid(self, options: ReadOptions, like: Sequence[ColumnFormat]) -> Grid:
        return read_parquet_rows(self.content, self.start, self.estimated_rows)


@dataclass(frozen=True, eq=False)
class _Partition:
    frame: Any
    number: int
    estimated_rows: int = 0

    def grid(self, options: ReadOptions, like: Sequence[ColumnFormat]) -> Grid:
        return replace(
            read_frame(self.frame), name=f"partition {self.number} of the table", description="a Dask frame"
        )


@dataclass(frozen=True, eq=False)
class _InFolders:
    """A piece with the columns that Hive keeps in the names of folders."""

    piece: Piece
    values: dict[str, str | None]

    @property
    def estimated_rows(self) -> int:
        return self.piece.estimated_rows

    def grid(self, options: ReadOptions, like: Sequence[ColumnFormat]) -> Grid:
        grid = self.piece.grid(options, like)
        own = set(map(folded, grid.cells))
        added = {
            name: pl.repeat(value, grid.n_rows, dtype=pl.String, eager=True).alias(name)
            for name, value in self.values.items()
            if folded(name) not in own
        }
        return replace(
            grid, cells=grid.cells | added, original=lambda: grid.original().hstack([*added.values()])
        )


def pieces_of(
    source: object, options: ReadOptions, like: Sequence[ColumnFormat], runner: Runner
) -> list[Any]:
    """Pieces in the order of their rows, or the runner's handles to them."""
    if is_dask(source) and hasattr(source, "npartitions") and hasattr(source, "to_delayed"):
        import dask

        tasks = enumerate(source.to_delayed())
        return computed(runner, [dask.delayed(_Partition)(frame, number) for number, frame in tasks])
    if not isinstance(source, str | os.PathLike):
        return [Whole(source)]
    files = files_of(os.fsdecode(source))
    share = _IN_COMPANY if len(files) > 1 or runner.is_remote else 1
    pieces: list[Piece] = []
    for file in files:
        values = partition_of(file, os.fsdecode(source))
        cut = _cut(file, share, options, like, runner)
        pieces += [_InFolders(piece, values) for piece in cut] if values else cut
    return pieces


def _cut(
    file: str, share: int, options: ReadOptions, like: Sequence[ColumnFormat], runner: Runner
) -> Sequence[Piece]:
    if file == "-":
        return _cut_standard_input(options, like, runner)
    name, path = printable(file), Path(os.path.expanduser(file)).absolute()  # noqa: PTH111 (never raises)
    # A worker has its own working folder.
    whole = [Whole(Content(name, path) if runner.is_remote else file)]
    with explained(name):
        size = path.stat().st_size
        if not path.is_file():
            return [Whole(Content(name, path.read_bytes()))]
        content = Content(name, path)
        start = content.head(4)
    if start == _PARQUET:
        return _cut_parquet(content, share) or whole
    if start == _ZIP or size * (_USUAL_PACKING if start.startswith(_GZIP) else 1) <= WHOLE_BYTES // share:
        return whole
    if not start.startswith(_GZIP):
        encoding = options.encoding or detected_encoding(content)
        if is_cut_in_place(content.head(HEAD_BYTES), encoding):
            return stretches(Text(name, path, size, encoding), options, like, runner)
    if runner.is_remote:  # Workers cannot see a temporary file of this process.
        return whole
    with content.open() as stream:
        return stretches(spooled(name, stream, options.encoding), options, like, runner)


def _cut_parquet(content: Content, share: int) -> list[Piece]:
    rows, width = scan_parquet(
        content, lambda scan: (scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
    )
    if rows * width <= WHOLE_CELLS // share**2:
        return []
    size = _CELLS_IN_PIECE // width + 1
    return [_ParquetRows(content, start, min(size, rows - start)) for start in range(0, rows, size)]


def _cut_standard_input(
    options: ReadOptions, like: Sequence[ColumnFormat], runner: Runner
) -> Sequence[Piece]:
    name, stream = "standard input", sys.stdin.buffer
    head = stream.read(WHOLE_BYTES // _USUAL_PACKING)
    if len(head) < WHOLE_BYTES // _USUAL_PACKING or head[:4] in (_PARQUET, _ZIP) or runner.is_remote:
        return [Whole(Content(name, head + stream.read()))]
    return stretches(spooled(name, _Resumed(head, stream), options.encoding), options, like, runner)


class _Resumed(io.RawIOBase):
    """A stream whose head was already read."""

    def __init__(self, head: bytes, rest: Any) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._head.readinto(buffer) or int(self._rest.readinto(buffer))
