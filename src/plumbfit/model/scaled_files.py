"""Scaling files into a folder: all of them, or none."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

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
from plumbfit.tables import atomic_write, refuse_overwrite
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
    paths, shards = _output_paths(files, folder), Shards(files[0], Reader.for_training(options), None)
    scaling, findings = learn_table_scaling(shards, target, scaler, options)
    reader = scaling.recipe.reader(options)
    # The first file's pieces are already cut, which matters for one that cannot be opened twice.
    streams = [_stream(source, reader, scaling, scaling.apply) for source in (shards, *files[1:])]
    _write_together(dict(zip(paths, streams, strict=True)), folder, scaling)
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
    _write_together(dict(zip(paths, streams, strict=True)), folder, None, guarded=not undo)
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
        for path in paths:
            refuse_overwrite(path, [*sources, *also_read])
    return paths


def _write_together(
    tables: dict[Path, Iterable[pl.DataFrame]],
    folder: Path,
    learned: TableScaling | None,
    *,
    guarded: bool = True,
) -> None:
    """No file takes its name until every one is whole, so a folder never mixes two scalings."""
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {printable(str(folder))}: {error.strerror}.") from None
    try:
        with ExitStack() as drafts:
            for path, frames in tables.items():
                file = drafts.enter_context(atomic_write(path))
                if path.suffix == ".parquet":
                    write_parquet(frames, file)
                else:
                    file.writelines(csv_blocks(frames, guarded=guarded))
                file.flush()
            if learned:
                drafts.enter_context(atomic_write(folder / SCALING_FILE)).write(SCALING.encode(learned))
    finally:
        if is_new and not any(folder.iterdir()):
            folder.rmdir()
