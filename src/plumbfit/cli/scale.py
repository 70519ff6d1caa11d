"""`plumbfit scale`."""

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
    from plumbfit.model.scaled_files import apply_saved, learn_and_apply
    from plumbfit.model.scaling_display import render
    from plumbfit.model.terminal import show
    from plumbfit.tables import expanded

    typed, saved, folder = given(options), undo or using, expanded(folder)
    if saved is None:
        target, scaler = typed.pop("target", None), typed.pop("scaler", "zscore")
        show(render(learn_and_apply(files, folder, target, scaler, ColumnOptions(**typed))))
    elif (undo and using) or typed.keys() - vars(FileOptions()).keys():
        raise InputError(
            "A saved scaling already says what to scale and how. Give just one of --using and --undo."
        )
    else:
        show(render(apply_saved(files, folder, saved, FileOptions(**typed), undo=undo is not None)))
