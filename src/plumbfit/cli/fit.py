"""`plumbfit fit`."""

import sys
from typing import Any

import click

from plumbfit.cli.analysis import fold_options, print_result, problem_options, result_options, target_option
from plumbfit.cli.options import column_options, given, number_or_word, reading_options


@click.command()
@click.argument("data")
@target_option
@click.option("-o", "--output", metavar="FILE", help="Save the model here, as JSON.")
@result_options
@column_options
@problem_options
@click.option("--scaler", metavar="NAME", help="zscore (default), minmax, robust or none.")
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
@click.option("--cross-check", is_flag=True, help="Solve exactly, by descent and by scikit-learn; compare.")
@click.option("--robust-errors", is_flag=True, help="Standard errors that allow for unequal noise.")
@fold_options
@click.option("--test", metavar="FILE", help="Also score the model on this file.")
@click.option(
    "--test-size", metavar="FRACTION", type=float, help="Hold out this share of rows as a test set."
)
@reading_options
def fit(data: str, target: str, as_json: bool, **options: Any) -> None:
    """Fit a model to the table DATA, check it, and score it on held-out rows."""
    from plumbfit.api import fit_table
    from plumbfit.diagnosis.options import FitOptions

    model = fit_table(data, target, FitOptions(**given(options)))
    saved = "Nothing was saved to" if model.diverged else "Saved the model to"
    print_result(model, {saved: options["output"], "Wrote the report to": options["report"]}, as_json=as_json)
    sys.exit(0 if model.check.verified else 1)
