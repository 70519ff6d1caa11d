"""A table as pieces that can each be read alone, in bounded memory, here or by a worker."""

import io
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, BinaryIO, Protocol

import polars as pl

from plumbfit.findings import Finding
from plumbfit.findings.wording import printable
from plumbfit.rows.dask_arrays import computed, is_dask
from plumbfit.rows.runner import Runner
from plumbfit.tables.columns import ColumnFormat
from plumbfit.tables.names import folded
from plumbfit.tables.options import ReadOptions
from plumbfit.tables.sources import Grid, read_grid
from plumbfit.tables.sources.content import (
    GZIP,
    OLD_EXCEL,
    PARQUET,
    ZIP,
    Content,
    detected_encoding,
    expanded,
    explained,
    of_open_file,
    rest_of,
    unpacking,
)
from plumbfit.tables.sources.files import files_of, partition_of
from plumbfit.tables.sources.frames import read_frame
from plumbfit.tables.sources.parquet import read_parquet_rows, shape_of_parquet
from plumbfit.tables.sources.stretches import HEAD_BYTES, Text, is_cut_in_place, spooled, stretches

# Reading a file whole takes up to five times its size. The files of a folder are read several at a time.
WHOLE_BYTES, WHOLE_CELLS, _IN_COMPANY = 48 * 2**20, 2**25, 4
_USUAL_PACKING = 6
_CELLS_IN_PIECE = 2**22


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
    """A piece with the columns that Hive keeps in the names of folders, and word of the files left out."""

    piece: Piece
    values: dict[str, str | None]
    findings: tuple[Finding, ...]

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
            grid,
            cells=grid.cells | added,
            original=lambda: grid.original().hstack([*added.values()]),
            findings=(*grid.findings, *self.findings),
        )


def pieces_of(
    source: object, options: ReadOptions, like: Sequence[ColumnFormat], runner: Runner
) -> list[Any]:
    """Pieces in the order of their rows, or the runner's handles to them."""
    if is_dask(source) and hasattr(source, "npartitions") and hasattr(source, "to_delayed"):
        import dask

        tasks = enumerate(source.to_delayed())
        return computed(runner, [dask.delayed(_Partition)(frame, number) for number, frame in tasks])
    if isinstance(source, io.IOBase):
        return [Whole(of_open_file(source))]
    if not isinstance(source, str | os.PathLike):
        return [Whole(source)]
    files, findings = files_of(os.fsdecode(source))
    share = _IN_COMPANY if len(files) > 1 or runner.is_remote else 1
    pieces: list[Piece] = []
    for file in files:
        values = partition_of(file, os.fsdecode(source))
        cut = _cut(file, share, options, like, runner)
        pieces += [_InFolders(piece, values, findings) for piece in cut] if values or findings else cut
    return pieces


def _cut(
    file: str, share: int, options: ReadOptions, like: Sequence[ColumnFormat], runner: Runner
) -> Sequence[Piece]:
    if file == "-":
        return _cut_stream("standard input", sys.stdin.buffer, options, like, runner)
    name, path = printable(file), expanded(file).absolute()  # A worker has its own working folder.
    content = Content(name, path)
    with explained(name):
        size, is_pipe = path.stat().st_size, not path.is_file()
    start, whole = b"" if is_pipe else content.head(4), [Whole(content if runner.is_remote else file)]
    if start == PARQUET:
        return _cut_parquet(content, share) or whole
    is_packed = start.startswith(GZIP)
    is_small = (_unpacked_size(content, size) if is_packed else size) <= WHOLE_BYTES // share
    if not is_pipe and (is_small or start in (ZIP, OLD_EXCEL)):
        return whole
    if not (is_pipe or is_packed):
        encoding = options.encoding or detected_encoding(content)
        if is_cut_in_place(content.head(HEAD_BYTES), encoding):
            return stretches(Text(name, path, size, encoding), options, like, runner)
    if runner.is_remote and not is_pipe:
        return whole
    with content.open() as stream:
        return _cut_stream(name, stream, options, like, runner)


def _unpacked_size(content: Content, size: int) -> int:
    """A gzip file ends with the size of its last member, modulo 4 GiB."""
    with content.open() as file:
        file.seek(max(size - 4, 0))
        return max(int.from_bytes(file.read(), "little"), size * _USUAL_PACKING)


def _cut_parquet(content: Content, share: int) -> list[Piece]:
    rows, width = shape_of_parquet(content)
    if rows * width <= WHOLE_CELLS // share**2:
        return []
    size = _CELLS_IN_PIECE // width + 1
    return [_ParquetRows(content, start, min(size, rows - start)) for start in range(0, rows, size)]


def _cut_stream(
    name: str, packed: BinaryIO, options: ReadOptions, like: Sequence[ColumnFormat], runner: Runner
) -> Sequence[Piece]:
    """What can only be read from its start goes to a temporary file, which workers could not see."""
    with unpacking(name, packed) as stream:
        head = stream.read(least := WHOLE_BYTES // _IN_COMPANY)
        if len(head) < least or head[:4] in (PARQUET, ZIP, OLD_EXCEL) or runner.is_remote:
            return [Whole(Content(name, head + rest_of(name, stream)))]
        encoding = options.encoding or detected_encoding(Content(name, head))
        text = spooled(name, head, iter(lambda: stream.read(HEAD_BYTES), b""), encoding)
    return stretches(text, options, like, runner)
