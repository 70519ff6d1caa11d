import json
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import plumbfit

FIT = "fit houses.csv --target price"
GOOD = "a,b,y\n1,5,2.5\n2,3,4.5\n4,4,7.5\n5,1,9\n7,2,15\n"


def test_json_is_the_only_output_and_equals_the_librarys(run):
    printed = json.loads(
        run(f"{FIT} --json --penalty ridge --alpha 1se --folds 4 --seed 2 -o model.json").stdout
    )
    assert (
        printed
        == plumbfit.fit("houses.csv", "price", penalty="ridge", alpha="1se", folds=4, seed=2).to_dict()
    )
    assert printed["check"]["verified"]


def test_parquet_and_headerless_text_give_the_same_model(run):
    table = pl.read_csv("houses.csv")
    table.write_parquet("houses.parquet")
    table.write_csv("bare.csv", include_header=False)
    sources = [FIT, "fit houses.parquet --target price", "fit bare.csv --target column_5"]
    answers = {
        tuple(json.loads(run(f"{source} --json").stdout)["coefficients"].values()) for source in sources
    }
    assert len(answers) == 1


def test_a_diverged_fit_exits_1_and_keeps_the_old_model(run):
    Path("model.json").write_text("old")
    output = run(f"{FIT} --solver gd --learning-rate 2 -o model.json", status=1).stdout
    assert "error [diverged]" in output
    assert "Nothing was saved" in output
    assert Path("model.json").read_text() == "old"


def test_an_unfinished_fit_exits_1_is_saved_and_stays_flagged(run):
    assert "more updates" in run(f"{FIT} --solver gd --max-iter 5 -o model.json", status=1).stdout
    assert "not-converged" in run("predict model.json houses.csv").stderr


def test_a_column_name_is_not_markup(run):
    pl.read_csv(GOOD.encode(), new_columns=["[/bold]:smile:", "\x1b[31mb", "y"]).write_parquet("odd.parquet")
    output = run("fit odd.parquet --target y").stdout
    assert "[/bold]:smile:" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (None, "", "data.csv"),
        ("", "", "empty"),
        ("a,y\n", "", "rows"),
        ("a,y\n1,2\n", "", "has 1 row"),
        ("y\n1\n2\n3\n", "", "no column left"),
        (GOOD.replace("y", "Y"), "", "Did you mean 'Y'?"),
        (GOOD, "--drop bb", "Did you mean 'b'?"),
        (GOOD, "--features a,y", "'y' is the target"),
        (GOOD.replace("4,4", "4,inf"), "", "'b' is infinite (inf) on line 4"),
        (GOOD.replace("4,4", "4,-1"), "--weights b", "'b' is negative on line 4"),
        ("a,w,y\n1,0,2\n2,0,3\n3,0,5\n", "--weights w", "0 rows with a target and a weight above 0"),
        ("a,y\n1,2.5\n2,2.5\n3,2.5\n", "", "'y' is constant"),
        (GOOD, "-o ./data.csv", "also an input"),
        (GOOD, "--test houses.csv -o houses.csv", "also an input"),
        (GOOD, "--test houses.csv", "no column 'a' in houses.csv"),
        (GOOD, "-o nowhere/model.json", "no folder"),
        (GOOD, "--folds 6", "5 rows cannot fill 6 folds"),
        (GOOD, "--folds 1", "folds must be 2 or more"),
        (GOOD, "--test-size 0.9", "fewer than 2"),
        (GOOD, "--test-size 20", "between 0 and 1"),
        (GOOD, "--alpha 1", "Add one, such as ridge"),
        (GOOD, "--penalty ridge --alpha nan", "alpha must be"),
        (GOOD, "--penalty ridge --l1-ratio 0.3", "elasticnet"),
        (GOOD, "--penalty ridge --robust-errors", "no standard errors"),
        (GOOD, "--scaler minimax", "Did you mean 'minmax'?"),
    ],
)
def test_bad_input_gets_one_message_and_changes_no_file(run, content, options, message):
    if content is not None:
        Path("data.csv").write_text(content)
    Path("model.json").write_text("old")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(f"fit data.csv --target y -o model.json {options}", status=2)
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert message in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.usefixtures("run")
def test_a_small_fit_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "plumbfit", *FIT.split()]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    packages = {line.split("|")[-1].strip().split(".")[0] for line in imports.splitlines()}
    assert "numpy" in packages
    assert not packages & {"sklearn", "scipy", "numba", "pandas", "matplotlib", "dask"}


@pytest.mark.usefixtures("run")
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_under_standard_output_is_named():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "plumbfit", *FIT.split(), "--json"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (result.returncode, result.stderr) == (2, "Error: No space left on device.\n")


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_an_interrupt_ends_a_call_that_python_cannot_break_into():
    script = """
import hashlib, os, signal, threading
from plumbfit.cli.interrupts import stopping_promptly
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job ignores it.
with stopping_promptly():
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    hashlib.pbkdf2_hmac("sha256", b"", b"", 2**31 - 1)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60, check=False)
    assert (result.returncode, result.stderr) == (130, b"")


@pytest.mark.parametrize("option", ["-o", "--report"])
def test_a_dash_is_not_taken_for_the_name_of_an_output(run, option):
    assert "standard output" in run(f"{FIT} {option} -", status=2).output
    assert not Path("-").exists()
