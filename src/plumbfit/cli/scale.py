"""`plumbfit scale`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from plumbfit.cli.options import column_options, given, reading_options
from plumbfit.findings import InputError


@click.command()
@click.argument("files", metavar="TRAIN [OTHER]...", nargs=-1, required=True)
@click.option(
    "-o", "--output", "folder", metavar="FOLDER", type=Path, required=True, help="Write the files here."
)
@click.option("--scaler", metavar="NAME", help="zscore (default), minmax or robust.")
@click.option("--target", metavar="COLUMN", help="Leave this column as it is.")
@column_options
@click.option("--using", metavar="FILE", type=Path, help="Learn nothing: apply this saved scaling.json.")
@click.option(
    "--undo", metavar="FILE", type=Path, help="Bring scaled files back, by this saved scaling.json."
)
@reading_options
def scale(
    files: tuple[str, ...], folder: Path, using: Path | None, undo: Path | None, **options: Any
) -> None:
    """Learn a scaling from TRAIN alone, and write every file scaled, with what was learned in scaling.json.

    Text, dates, identifiers and dropped columns are copied as they are.
    """
    from plumbfit.design.options import ColumnOptions, FileOptions
    from plumbfit.design.sheet import Sheet
    from plumbfit.model.file import SCALING
    from plumbfit.model.rescaling import learn_table_scaling
    from plumbfit.model.scaled_files import output_paths, write_together
    from plumbfit.model.scaling_display import render
    from plumbfit.model.terminal import show

    typed, saved = given(options), undo or using
    if saved and ((undo and using) or typed.keys() - vars(FileOptions()).keys()):
        raise InputError(
            "A saved scaling already says what to scale and how. Give it just one of --using and --undo."
        )
    target, scaler = typed.pop("target", None), typed.pop("scaler", "zscore")
    settings, paths = ColumnOptions(**typed), output_paths(files, folder, [saved])
    first = None if saved else Sheet.read(files[0], settings)
    scaling, findings = (
        learn_table_scaling(first, target, scaler, settings) if first else (SCALING.read(str(saved)), [])
    )

    def transformed(position: int) -> Any:
        if undo:
            return scaling.undo(scaling.scaled_recipe.read(files[position], settings))
        if first and not position:
            return scaling.apply(first)
        sheet = scaling.recipe.read(files[position], settings)
        findings.extend(sheet.findings(column.name for column in scaling.columns))
        return scaling.apply(sheet)

    tables = {path: partial(transformed, position) for position, path in enumerate(paths)}
    write_together({**tables}, folder, None if saved else scaling)
    show(render(scaling, first, paths, findings))
