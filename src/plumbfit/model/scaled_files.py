"""Scaling files into a folder: all of them, or none."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

import polars as pl

from plumbfit.design.options import ColumnOptions, FileOptions
from plumbfit.design.reader import Reader
from plumbfit.design.shards import Shards
from plumbfit.design.sheet import Sheet
from plumbfit.design.streaming import Stream
from plumbfit.findings import Finding, InputError
from plumbfit.findings.reading import AMBIGUOUS_NUMBER
from plumbfit.findings.wording import printable
from plumbfit.model.file import SCALING
from plumbfit.model.rescaling import TableScaling, learn_table_scaling
from plumbfit.tables.atomic import Writer, refuse_overwrite, write_together
from plumbfit.tables.parquet import write_parquet
from plumbfit.tables.points import Respelling
from plumbfit.tables.writing import csv_blocks

SCALING_FILE = "scaling.json"


@dataclass(frozen=True)
class Scaled:
    scaling: TableScaling
    written: list[Path]
    findings: list[Finding]
    learned_from: Shards | None = None


def learn_and_apply(
    files: Sequence[str], folder: Path, target: str | None, scaler: str, options: ColumnOptions
) -> Scaled:
    paths = _output_paths(files, folder)
    shards = Shards(files[0], Reader.for_training(options), None)
    scaling, findings = learn_table_scaling(shards, target, scaler, options)
    reader = scaling.recipe.reader(options)
    # The first file's pieces are already cut, which matters for one that cannot be opened twice.
    streams = [_stream(source, reader, scaling, scaling.apply) for source in (shards, *files[1:])]
    writers = _writers(paths, streams, guarded=True)
    _fill(folder, writers | {folder / SCALING_FILE: lambda file: file.write(SCALING.encode(scaling))})
    told = {(found.code, found.columns) for found in findings}
    doubts = (found for found in streams[0].findings if found.code == AMBIGUOUS_NUMBER.code)
    findings += [found for found in doubts if (found.code, found.columns) not in told]
    findings += [found for stream in streams[1:] for found in stream.findings]
    return Scaled(scaling, [*paths, folder / SCALING_FILE], findings, shards)


def apply_saved(
    files: Sequence[str], folder: Path, saved: Path, options: FileOptions, *, undo: bool
) -> Scaled:
    paths, scaling = _output_paths(files, folder, [saved]), SCALING.read(saved)
    reader = (scaling.scaled_recipe if undo else scaling.recipe).reader(options)
    streams = [_stream(file, reader, scaling, scaling.undo if undo else scaling.apply) for file in files]
    _fill(folder, _writers(paths, streams, guarded=not undo))
    return Scaled(scaling, paths, [found for stream in streams for found in stream.findings])


def _stream(
    source: object, reader: Reader, scaling: TableScaling, change: Callable[[Sheet], pl.DataFrame]
) -> Stream[pl.DataFrame]:
    names = [column.name for column in scaling.columns]
    respell = Respelling(but=names)

    def work(sheet: Sheet) -> tuple[pl.DataFrame, list[Finding]]:
        copied, doubts = respell(sheet.table)
        return change(sheet).with_columns(copied), [*sheet.findings(names), *doubts]

    return Stream(source, reader, work)


def _output_paths(sources: Sequence[str], folder: Path, also_read: Sequence[object] = ()) -> list[Path]:
    """Each file keeps its name. Parquet stays Parquet, and all else becomes CSV."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{printable(str(folder))} is a file, and -o takes a folder.")
    names = [Path("stdin" if source == "-" else source.removesuffix(".gz")).absolute() for source in sources]
    names = [name.with_name(name.parent.name + name.suffix) if "*" in name.name else name for name in names]
    paths = [folder / (name.stem + (".parquet" if name.suffix == ".parquet" else ".csv")) for name in names]
    for position, path in enumerate(paths):
        if path in paths[:position]:
            raise InputError(
                f"Two inputs would both be written to {printable(str(path))}. Rename one of them."
            )
    if folder.exists():
        if any(Path(source).is_dir() and folder.samefile(source) for source in sources):
            raise InputError(f"{printable(str(folder))} is an input, and would hold its rows twice.")
        for path in paths:
            refuse_overwrite(path, [*sources, *also_read])
    return paths


def _writers(paths: list[Path], streams: list[Stream[pl.DataFrame]], *, guarded: bool) -> dict[Path, Writer]:
    def write(path: Path, frames: Iterable[pl.DataFrame], file: BinaryIO) -> None:
        if path.suffix == ".parquet":
            write_parquet(frames, file)
        else:
            file.writelines(csv_blocks(frames, guarded=guarded))

    return {path: partial(write, path, stream) for path, stream in zip(paths, streams, strict=True)}


def _fill(folder: Path, writers: dict[Path, Writer]) -> None:
    """All the files or none, so that a folder never mixes two scalings."""
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {printable(str(folder))}: {error.strerror}.") from None
    try:
        write_together(writers)
    finally:
        if is_new and not any(folder.iterdir()):
            folder.rmdir()
