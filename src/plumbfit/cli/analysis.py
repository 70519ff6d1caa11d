"""What `fit` and `diagnose` share: options, and how the results are printed."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

import click

from plumbfit.cli.options import number_or_word, together
from plumbfit.findings.wording import printable

if TYPE_CHECKING:
    from plumbfit.diagnosis.diagnosis import Diagnosis
    from plumbfit.model.fitted import Model

target_option = click.option("--target", metavar="COLUMN", required=True, help="The column to predict.")

result_options = together(
    click.option("--report", metavar="FILE", help="Also write the results, with plots, as one HTML page."),
    click.option("--json", "as_json", is_flag=True, help="Print the results as one JSON object."),
)

problem_options = together(
    click.option("--task", metavar="NAME", help="regression or classification, if the target does not tell."),
    click.option("--log-target", is_flag=True, help="Fit the target's logarithm; predict in its own units."),
    click.option("--no-intercept", is_flag=True, help="Force the fit through the origin."),
    click.option("--scale-target", is_flag=True, help="Descend on a z-scored target. The model is the same."),
)

fold_options = together(
    click.option(
        "--folds", metavar="N|loo", type=number_or_word, help="Folds for cross-validation; default 5."
    ),
    click.option("--groups", metavar="COLUMN", help="Keep the rows of each group in one fold."),
    click.option("--time", metavar="COLUMN", help="Score each fold with a model trained on earlier rows."),
    click.option(
        "--cluster", metavar="ADDRESS|local", help="Run on this Dask scheduler, or on local workers."
    ),
    click.option("--seed", metavar="N", type=int, help="Decides which rows are held out; default 0."),
)


def print_result(result: Model | Diagnosis, files: dict[str, str | None], *, as_json: bool) -> None:
    """`files` says what became of each path that may have been given."""
    if as_json:
        click.echo(json.dumps(result.to_dict(), indent=2, allow_nan=False))
        return
    from plumbfit.model.terminal import show

    show(result)
    if lines := [f"{outcome} {printable(path)}" for outcome, path in files.items() if path]:
        click.echo("\n".join(["", *lines]))
