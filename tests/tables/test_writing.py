import csv
import io
from datetime import timedelta
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from plumbfit import InputError
from plumbfit.tables import write_csv


@pytest.fixture
def written(capsys):
    def written(columns):
        write_csv(pl.DataFrame(columns), None)
        return list(csv.reader(io.StringIO(capsys.readouterr().out)))

    return written


@pytest.mark.parametrize(
    "text",
    [
        "=1+1",
        "=1",
        "-A",
        "@",
        "\N{FULLWIDTH PLUS SIGN}1",
        "+A1",
        "-1+A1",
        "@SUM(A1)",
        " =1",
        "\t=1",
        "-2-3",
        "-A1",
    ],
)
def test_text_and_names_never_become_formulas(written, text):
    assert written({text: [text]}) == [["'" + text]] * 2
    assert written({"x": pl.Series([text], dtype=pl.Categorical)})[1] == ["'" + text]


@pytest.mark.parametrize(
    "text", ["-1,5", "-1.5e-7", "+3", "-1 234,5 €", "-R$8,000", "-5%", "-", 'a,"b"\nc', "a=b"]
)
def test_numbers_and_plain_text_are_untouched(written, text):
    assert written({"x": [text], "y": [-2]})[1] == [text, "-2"]


def test_control_characters_are_spelled_out(written):
    assert written({"\x1b[2J": ["a\x07\r\x9bb"]}) == [["\\x1b[2J"], ["a\\x07\\r\\x9bb"]]


def test_odd_names_and_types(written):
    columns = {"": [1], "^a.*$": ["=1"], "*": [[1, 2]], "wait": [timedelta(minutes=1)]}
    assert written(columns) == [list(columns), ["1", "'=1", "[1, 2]", "0:01:00"]]


def test_floats_round_trip_through_a_file(tmp_path):
    rng = np.random.default_rng(7)
    values = rng.normal(size=2000) * 10.0 ** rng.integers(-300, 300, size=2000)
    write_csv(pl.DataFrame({"x": values}), tmp_path / "out.csv")
    assert [float(line) for line in (tmp_path / "out.csv").read_text().split()[1:]] == values.tolist()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_standard_output_is_explained_once(monkeypatch):
    with Path("/dev/full").open("w") as full:
        monkeypatch.setattr("sys.stdout", full)
        with pytest.raises(InputError, match="standard output: no space"):
            write_csv(pl.DataFrame({"x": [1]}), None)
