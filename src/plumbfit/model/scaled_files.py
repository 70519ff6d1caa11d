"""Scaling files into a folder: all of them, or none."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

import polars as pl

from plumbfit.findings import InputError
from plumbfit.findings.wording import printable
from plumbfit.model.file import SCALING
from plumbfit.model.rescaling import TableScaling
from plumbfit.tables import atomic_write, refuse_overwrite
from plumbfit.tables.writing import csv_blocks

SCALING_FILE = "scaling.json"


def output_paths(sources: Sequence[str], folder: Path, also_read: Sequence[object] = ()) -> list[Path]:
    """Each file keeps its name. Parquet stays Parquet, and all else becomes CSV."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{printable(str(folder))} is a file, and -o takes a folder.")
    names = [Path("stdin" if source == "-" else source.removesuffix(".gz")) for source in sources]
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


def write_together(
    tables: dict[Path, Callable[[], pl.DataFrame]], folder: Path, learned: TableScaling | None
) -> None:
    """No file takes its name until every one is whole, so a folder never mixes two scalings."""
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {printable(str(folder))}: {error.strerror}.") from None
    try:
        with ExitStack() as drafts:
            for path, table in tables.items():
                frame, file = table(), drafts.enter_context(atomic_write(path))
                if path.suffix == ".parquet":
                    frame.write_parquet(file)
                else:
                    file.writelines(csv_blocks(frame))
                file.flush()
            if learned:
                drafts.enter_context(atomic_write(folder / SCALING_FILE)).write(SCALING.encode(learned))
    finally:
        if is_new and not any(folder.iterdir()):
            folder.rmdir()
