import io

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner
from rich.console import Console

import plumbfit
from plumbfit.cli import main

RNG = np.random.default_rng(0)
X, NOISE = RNG.normal(size=(2, 120))


def shown(result, width):
    console = Console(file=io.StringIO(), width=width)
    console.print(result)
    return console.file.getvalue()


@pytest.mark.parametrize("width", [40, 80])
def test_a_narrow_terminal_loses_no_figure(width):
    model = plumbfit.fit({"price of " * 5: X * 1e-7, "y": X + NOISE > 0}, "y", penalty="none")
    figures = [word for word in shown(model, 200).split() if word[-1].isdigit()]
    assert len(figures) > 15
    assert set(figures) <= set(shown(model, width).split())


def test_a_name_beyond_the_outputs_encoding_is_spelled_out(tmp_path):
    pl.DataFrame({"価": X, "y": NOISE}).write_parquet(path := tmp_path / "table.parquet")
    result = CliRunner(charset="cp1252").invoke(main, ["fit", str(path), "--target", "y"])
    assert (result.exit_code, r"\u4fa1" in result.stdout) == (0, True)


def test_a_row_that_overflows_gets_only_its_own_warning():
    model = plumbfit.fit({"x": X, "y": np.exp(X + NOISE)}, "y", log_target=True)
    for predict in (model.predict, model.predict_interval):
        with pytest.warns(plumbfit.DataWarning, match="out-of-range"):
            assert np.isinf(predict({"x": [1e300]})).any()


def test_many_classes_share_one_short_table():
    model = plumbfit.fit({"x": X, "y": [f"k{row % 30}" for row in range(120)]}, "y", alpha=1, folds=2)
    assert "These are the 25 largest of 30" in repr(model)
    assert repr(model).count("x -> k") == 25


@pytest.mark.parametrize(
    ("y", "useless", "wild"),
    [(X + NOISE, False, False), (NOISE, True, False), (9 * X + NOISE + 40 * (X[0] == X), False, True)],
)
def test_scores_that_could_mislead_are_pointed_out(y, useless, wild):
    text = repr(plumbfit.fit({"x": X, "y": y}, "y"))
    assert ("no better than" in text, "a few large misses" in text) == (useless, wild)


def test_every_lacking_column_is_named_at_once():
    model = plumbfit.fit({"size": X, "age": NOISE, "rooms": X**2, "y": X + NOISE**2}, "y")
    with pytest.raises(plumbfit.InputError, match=r"'size' in the table\. It also lacks 'age'\. .* 'sizes'"):
        model.predict({"sizes": [1], "rooms": [2]})


@pytest.mark.parametrize("role", ["target", "weights"])
def test_values_in_place_of_a_name_are_refused(role):
    table = pl.DataFrame({"x": X, "y": NOISE})
    with pytest.raises(plumbfit.InputError, match=f"{role} must be the name of"):
        plumbfit.fit(table, **{"target": "y", role: table["y"]})
