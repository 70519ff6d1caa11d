import numpy as np
import polars as pl
import pytest

import plumbfit
from plumbfit.diagnosis import cross_check

RNG = np.random.default_rng(0)
X = RNG.normal(size=(80, 3)) * [1, 3, 0.5] + 1
Y = X @ [1, 0.5, -2] + 2 * RNG.normal(size=80)
NUMBERS = pl.DataFrame(X).with_columns(same=pl.lit(7.1), w=np.arange(80) % 3, y=Y)
TWO = NUMBERS.with_columns(y=Y > 0)
THREE = NUMBERS.with_columns(y=pl.Series(["low", "mid", "top"])[np.digitize(Y, [-1, 1])])


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (NUMBERS, {}),
        (NUMBERS, {"no_intercept": True, "penalty": "ridge", "alpha": 0.3}),
        (NUMBERS, {"penalty": "ridge", "scaler": "minmax"}),
        (NUMBERS, {"penalty": "lasso", "alpha": 0.2}),
        (NUMBERS, {"penalty": "elasticnet", "alpha": 0.2, "scaler": "robust"}),
        (TWO, {"penalty": "none"}),
        (TWO, {"penalty": "lasso", "alpha": 0.02}),
        (THREE, {"alpha": 0.1}),
    ],
)
def test_the_solvers_agree(data, options):
    model = plumbfit.fit(data, "y", cross_check=True, weights="w", **options)
    opinions = dict(model.cross_check)
    if model.settings.l1_share:
        assert opinions.pop("gd").outcome.startswith("skipped")
    for opinion in opinions.values():
        assert opinion.cost == pytest.approx(model.cost, rel=1e-5)
        assert opinion.difference < 1e-4
        assert opinion.outcome in ("verified", "unchecked")


def test_a_descent_that_was_cut_short_stands_out():
    with pytest.warns(plumbfit.NotVerifiedWarning):
        model = plumbfit.fit(NUMBERS, "y", cross_check=True, solver="gd", max_iter=2, drop="w,same")
    exact = np.linalg.lstsq(np.column_stack([X, np.ones(80)]), Y)[0][:3] * X.std(axis=0)
    gap = np.abs(list(model.scaled_coefficients.values()) - exact).max()
    assert (model.cross_check["gd"].outcome, model.cross_check["exact"].outcome) == (
        "not-converged",
        "verified",
    )
    assert model.cross_check["gd"].difference == pytest.approx(gap)


def test_what_would_be_too_large_is_skipped(monkeypatch):
    monkeypatch.setattr(cross_check, "MOST_CELLS_GATHERED", 1000)
    wide = pl.DataFrame(np.random.default_rng(1).normal(size=(20, 300)))
    model = plumbfit.fit(wide, "column_0", penalty="ridge", alpha=1, cross_check=True)
    assert "too many columns" in model.cross_check["exact"].outcome
    assert "the limit is 1,000 cells" in repr(model)


def test_the_saved_model_is_the_same_without_it(tmp_path):
    plumbfit.fit(NUMBERS, "y", output=tmp_path / "plain.json")
    plumbfit.fit(NUMBERS, "y", output=tmp_path / "more.json", cross_check=True, report=True)
    assert (tmp_path / "more.json").read_bytes() == (tmp_path / "plain.json").read_bytes()
