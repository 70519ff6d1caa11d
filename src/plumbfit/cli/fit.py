"""`plumbfit fit`."""

import json
import sys
from typing import Any

import click

from plumbfit.cli.options import column_options, given, number_or_word, reading_options
from plumbfit.findings.wording import printable


@click.command()
@click.argument("data")
@click.option("--target", metavar="COLUMN", required=True, help="The column to predict.")
@click.option("-o", "--output", metavar="FILE", help="Save the model here, as JSON.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as one JSON object.")
@column_options
@click.option("--task", metavar="NAME", help="regression or classification, if the target does not tell.")
@click.option("--log-target", is_flag=True, help="Fit the target's logarithm; predict in its own units.")
@click.option("--no-intercept", is_flag=True, help="Force the fit through the origin.")
@click.option("--scaler", metavar="NAME", help="zscore (default), minmax, robust or none.")
@click.option("--scale-target", is_flag=True, help="Descend on a z-scored target. The model is the same.")
@click.option("--penalty", metavar="NAME", help="none, ridge, lasso or elasticnet. Classes default to ridge.")
@click.option(
    "--alpha", metavar="NUMBER|cv|1se", type=number_or_word, help="The penalty's strength; default cv."
)
@click.option(
    "--l1-ratio", metavar="NUMBER", type=float, help="The lasso's share of an elastic net; default 0.5."
)
@click.option("--solver", metavar="NAME", help="auto (default), exact, or gd for gradient descent.")
@click.option("--learning-rate", metavar="NUMBER", type=number_or_word, help="The step of gradient descent.")
@click.option("--max-iter", metavar="N", type=int, help="The most updates that an iterative solver may make.")
@click.option("--tol", metavar="NUMBER", type=float, help="Stop at this gradient, not when verified.")
@click.option("--robust-errors", is_flag=True, help="Standard errors that allow for unequal noise.")
@click.option("--folds", metavar="N|loo", type=number_or_word, help="Folds for cross-validation; default 5.")
@click.option("--groups", metavar="COLUMN", help="Keep the rows of each group in one fold.")
@click.option("--time", metavar="COLUMN", help="Score each fold with a model trained on earlier rows.")
@click.option("--test", metavar="FILE", help="Also score the model on this file.")
@click.option(
    "--test-size", metavar="FRACTION", type=float, help="Hold out this share of rows as a test set."
)
@click.option("--seed", metavar="N", type=int, help="Decides the folds and the test rows; default 0.")
@reading_options
def fit(data: str, target: str, as_json: bool, **options: Any) -> None:
    """Fit a model to the table DATA, check it, and score it on held-out rows."""
    from plumbfit.model.fitting import fit_table
    from plumbfit.model.options import Options

    model = fit_table(data, target, Options(**given(options)))
    if as_json:
        click.echo(json.dumps(model.to_dict(), indent=2, allow_nan=False))
    else:
        from plumbfit.model.terminal import show

        show(model)
        if options["output"]:
            outcome = "Nothing was saved to" if model.diverged else "Saved the model to"
            click.echo(f"\n{outcome} {printable(options['output'])}")
    sys.exit(0 if model.check.verified else 1)
