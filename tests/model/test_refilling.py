"""A fold's summary under another set's fill values, against a plain pass over the filled rows."""

import numpy as np
import pandas as pd
import pytest
from oracles import plain_refit

import plumbfit
from plumbfit.design import design
from plumbfit.design.matrix import Encoder
from plumbfit.design.refilling import Fold
from plumbfit.design.tallies import tally_columns
from plumbfit.model.options import Options
from plumbfit.model.study import Study
from plumbfit.rows.arrays import ROUNDOFF
from plumbfit.summary import CrossProducts, Sample

ROWS = 400


def gappy(seed):
    """Columns in any unit, some far from 0, with few gaps, many, or nothing else in the first rows."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(ROWS, 6)) + 0.5 * rng.normal(size=(ROWS, 1))
    y = x.sum(axis=1) + rng.normal(size=ROWS)
    x[:, 4] = 0.3
    x += [0, 1.7e9, 5, 0, 0, 0]
    x *= 10.0 ** (rng.uniform(-1, 1, 6) * [3, 250][seed % 2])
    x[rng.random(x.shape) < [0.02, 0.3, 0.97, 0, 0.2, 0.5]] = np.nan
    x[:100, 5] = np.nan
    table = pd.DataFrame(x, columns=list("abcdef")).assign(y=y, w=rng.random(ROWS) + 0.01)
    town = rng.choice(["north", "south", "east", None], ROWS, p=[0.5, 0.3, 0.1, 0.1])
    town[[3, 150, 151]] = "only here", "rare", "rarer"
    return table.assign(town=town, one=np.where(rng.random(ROWS) < 0.3, None, "same"))


@pytest.mark.parametrize("seed", range(12))
def test_refilling_gives_the_summary_of_the_filled_rows(seed):
    study = Study(gappy(seed), "y", Options(weights="w", penalty=["none", "ridge"][seed // 2 % 2]))
    fold, training = study.rows.select(range(100)), study.rows.select(range(100, ROWS))
    variables = study.design.variables(Sample(training), np.zeros(20))
    names = [""] * sum(len(each.fills) for each in variables)
    expected = Sample(fold.transformed(Encoder(variables), names)).summary(CrossProducts)
    found = Fold(fold, tally_columns(fold, study.names, means=True)).summary(variables)

    for name in ("low", "high", "unit", "constant"):
        np.testing.assert_array_equal(getattr(found, name), getattr(expected, name))
    spreads, tolerance = np.sqrt(expected.variance), found.roundings * ROUNDOFF
    assert (np.abs(found.second - expected.second) <= tolerance * np.outer(spreads, spreads)).all()
    assert (np.abs(found.mean_from(expected.origin) - expected.offset) <= tolerance * spreads).all()


@pytest.mark.parametrize(
    "options", [{}, {"penalty": "ridge", "scaler": "minmax"}, {"penalty": "lasso"}], ids=str
)
def test_a_fit_is_the_same_either_way(monkeypatch, options):
    plain = plumbfit.fit(gappy(0), "y", weights="w", **options)
    monkeypatch.setattr(design, "_WORTH_REFILLING", 0)
    refilled = plumbfit.fit(gappy(0), "y", weights="w", **options)
    assert refilled.check.verified
    assert refilled.coefficients == pytest.approx(plain.coefficients, rel=1e-9)
    assert refilled.cv.scores == pytest.approx(plain.cv.scores, rel=1e-9)


@pytest.mark.parametrize("rule", ["groups", "time"])
def test_refilled_folds_score_as_plain_refits_do(monkeypatch, rule):
    monkeypatch.setattr(design, "_WORTH_REFILLING", 0)
    rng, stretch = np.random.default_rng(0), np.arange(ROWS) // 100
    x, town, w = rng.normal(size=(ROWS, 3)) + stretch[:, None], rng.integers(4, size=ROWS), rng.random(ROWS)
    y = x.sum(axis=1) + town + rng.normal(size=ROWS)
    x[rng.random(x.shape) < [0.1, 0.8, 0]] = x[stretch == 1, 2] = np.nan
    town[(stretch == 2) & (town == 3)], town[rng.random(ROWS) < 0.1] = 4, 5
    levels = np.where(town[:, None] == 5, np.nan, town[:, None] == np.arange(5))
    squares, scored = np.zeros(ROWS), stretch >= (rule == "time")
    for fold in np.unique(stretch[scored]):
        train, test = stretch < fold if rule == "time" else stretch != fold, stretch == fold
        seen = np.nansum(levels[train], axis=0) > 0
        known = np.where(levels[:, seen].sum(axis=1, keepdims=True) == 1, levels[:, seen], np.nan)
        features = np.ma.masked_invalid(np.column_stack([x, known]))
        features = features.filled(np.ma.average(features[train], axis=0, weights=w[train]))
        predict = plain_refit(features[train], y[train], 0.3, weights=w[train])
        squares[test] = (predict(features[test]) - y[test]) ** 2
    table = pd.DataFrame(x, columns=list("abc")).assign(y=y, w=w, stretch=stretch)
    table["town"] = np.array([*"vwxyz", None])[town]
    options = {rule: "stretch", "folds": 4 - (rule == "time"), "penalty": "ridge", "alpha": 0.3}
    expected = np.average(squares[scored], weights=w[scored]) ** 0.5
    assert plumbfit.fit(table, "y", weights="w", **options).cv.scores["rmse"] == pytest.approx(
        expected, 1e-12
    )
