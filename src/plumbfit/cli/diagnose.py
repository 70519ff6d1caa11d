"""`plumbfit diagnose`."""

from typing import Any

import click

from plumbfit.cli.analysis import fold_options, print_result, problem_options, result_options, target_option
from plumbfit.cli.options import column_options, given, number_or_word, reading_options


@click.command()
@click.argument("data")
@target_option
@click.option("--for", "for_", metavar="KIND", help="The model to advise on: svm, knn, pca, tree, ...")
@result_options
@column_options
@problem_options
@click.option("--learning-rate", metavar="NUMBER", type=number_or_word, help="Default: each scaler's best.")
@click.option("--tol", metavar="NUMBER", type=float, help="Count updates to this gradient; default 1e-6.")
@click.option("--scaler", metavar="NAME", help="The scaler whose leak is measured; default zscore.")
@fold_options
@reading_options
def diagnose(data: str, target: str, as_json: bool, **options: Any) -> None:
    """Say whether to scale the table DATA, with which scaler, and at what learning rate."""
    from plumbfit import api

    diagnosis = api.diagnose(data, target, **given(options))
    print_result(diagnosis, {"Wrote the report to": options["report"]}, as_json=as_json)
