import json
from pathlib import Path

import polars as pl
import pytest

import plumbfit

DIAGNOSE = "diagnose houses.csv --target price"


def test_json_is_strict_and_equals_the_librarys(run):
    output = run(f"{DIAGNOSE} --json --learning-rate 0.1 --tol 1e-3 --for svm --drop age").stdout
    printed = json.loads(output, parse_constant=pytest.fail)
    options = {"learning_rate": 0.1, "tol": 1e-3, "for_": "svm", "drop": "age"}
    assert printed == plumbfit.diagnose("houses.csv", "price", **options).to_dict()
    assert list(printed["scalers"]) == ["none", "zscore", "minmax", "robust"]
    assert (printed["scalers"]["none"]["iterations"], printed["scalers"]["none"]["diverges"]) == (None, True)


def test_a_column_name_is_not_markup(run):
    names = {"size": "[/bold]:smile:", "age": "\x1b[31m<b>"}
    pl.read_csv("houses.csv").rename(names).write_parquet("odd.parquet")
    output = run("diagnose odd.parquet --target price").stdout
    assert "[/bold]:smile:" in output
    assert "\x1b" not in output
    assert "<b>" not in plumbfit.diagnose("odd.parquet", "price")._repr_html_()


def test_the_table_may_come_from_standard_input(run):
    piped = run("diagnose - --target price --json", stdin=Path("houses.csv").read_bytes())
    assert piped.stdout == run(f"{DIAGNOSE} --json").stdout


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"{DIAGNOSE} --for forrest", "Did you mean 'forest'?"),
        (f"{DIAGNOSE} --tol 0", "tol must be above 0"),
        (f"{DIAGNOSE} --learning-rate fast", "learning_rate must be above 0"),
        (f"{DIAGNOSE} --scaler minimax", "Did you mean 'minmax'?"),
        (f"{DIAGNOSE} --report ./houses.csv", "also an input"),
        ("diagnose houses.csv --target cost --report old.html", "no column 'cost'"),
        ("fit houses.csv --target price --report houses.csv", "also an input"),
        ("fit houses.csv --target price --test old.html --report old.html", "also an input"),
        ("fit houses.csv --target price -o new --report ./new", "cannot both be written"),
        ("fit houses.csv --target price -o model.json --report nowhere/report.html", "no folder"),
        ("fit houses.csv --target price --report .", "it is a folder"),
        ("explain colinear", "Did you mean 'collinear'?"),
    ],
)
def test_bad_input_gets_one_message_and_changes_no_file(run, command, message):
    Path("old.html").write_text("old")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(command, status=2)
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert message in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
