"""`plumbfit predict`."""

from pathlib import Path
from typing import Any

import click

from plumbfit.cli.options import given, reading_options
from plumbfit.findings import InputError

_NOT_CSV = (".gz", ".json", ".parquet", ".xls", ".xlsx", ".zip")


@click.command()
@click.argument("model_file", metavar="MODEL", type=Path)
@click.argument("data")
@click.option("-o", "--output", metavar="FILE", type=Path, help="Write here, not to standard output.")
@click.option("--interval", metavar="0.95", type=float, help="Add bounds that hold the target this often.")
@reading_options
def predict(model_file: Path, data: str, output: Path | None, interval: float | None, **reading: Any) -> None:
    """Write the rows of DATA as CSV, each with the prediction of the saved MODEL."""
    from plumbfit.model.file import load
    from plumbfit.tables import refuse_overwrite, write_csv

    output = None if output == Path("-") else output
    if output is not None:
        refuse_overwrite(output, [model_file, Path(data)])
        if (ending := output.suffix.lower()) in _NOT_CSV:
            raise InputError(
                f"Predictions are written as CSV, not as {ending}. Give -o a name that ends in .csv."
            )
    model = load(model_file)
    frames = model.forecasts(data, lambda forecast: forecast.frame(interval), **given(reading))
    write_csv(frames, output)
    findings = [*(found for found in model.findings if found.severity == "error"), *frames.findings]
    if findings:
        from plumbfit.model.terminal import findings_list, show

        show(findings_list(findings), stderr=True)
