import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from oracles import correlated, saw
from scipy import stats

import plumbfit
from plumbfit import InputError
from plumbfit.solvers.student import critical_value, two_sided_p


def frame(x, y, **more):
    return pd.DataFrame({**{f"x{j}": column for j, column in enumerate(x.T)}, "y": y, **more})


@pytest.mark.parametrize("freedom", [1, 2, 5, 30, 1e3, 1e6, 1e8, math.inf])
def test_students_t_agrees_with_scipy(freedom):
    for t in (0, 1e-9, 0.3, -1.7, 2, 6, 30):
        assert two_sided_p(t, freedom) == pytest.approx(2 * stats.t.sf(abs(t), freedom), rel=1e-6, abs=0)
    for confidence in (0.01, 0.5, 0.95, 0.999999):
        assert critical_value(confidence, freedom) == pytest.approx(
            stats.t.isf((1 - confidence) / 2, freedom), rel=1e-6
        )


@pytest.mark.parametrize("robust", [False, True])
@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
def test_errors_intervals_and_p_values_agree_with_statsmodels(robust, intercept, weighted):
    rng = np.random.default_rng(0)
    (x, y), weights = correlated(rng, 40, 3, noise=3), rng.random(40) * 7 if weighted else np.ones(40)
    design = sm.add_constant(x, prepend=False) if intercept else x
    # Weighting the rows first gives statsmodels the leverages of the weighted fit.
    roots = np.sqrt(weights)
    peer = sm.OLS(y * roots, design * roots[:, None]).fit(
        cov_type="HC3" if robust else "nonrobust", use_t=True
    )
    table = frame(x, y, w=weights)
    model = plumbfit.fit(table, "y", weights="w", robust_errors=robust, no_intercept=not intercept)
    found = model.to_dict()
    assert [*found["std_errors"].values(), *[found["intercept_std_error"]] * intercept] == pytest.approx(
        peer.bse, rel=1e-8
    )
    assert list(found["p_values"].values()) == pytest.approx(peer.pvalues[:3], rel=1e-6)
    assert np.array(list(found["confidence_intervals"].values())) == pytest.approx(
        peer.conf_int()[:3], rel=1e-7
    )
    if not robust:
        expected = (
            sm.WLS(y, design, weights)
            .fit()
            .get_prediction(design, weights=weights)
            .conf_int(obs=True, alpha=0.1)
        )
        assert np.column_stack(model.predict_interval(table, 0.9)) == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize(
    ("name", "digits"),
    [
        ("Norris", 12),
        ("Pontius", 12),
        ("NoInt1", 13),
        ("Longley", 11),
        ("Filip", 6),
        ("Wampler3", 9),
        ("Wampler5", 9),
    ],
)
def test_nists_certified_standard_errors(nist, name, digits):
    x, y, _, certified = nist(name)
    found = plumbfit.fit(frame(x, y), "y", no_intercept=name == "NoInt1").to_dict()
    errors = [found["intercept_std_error"], *found["std_errors"].values()][-len(certified) :]
    assert errors == pytest.approx(certified, rel=10.0**-digits, abs=0)


def test_an_offset_costs_the_standard_errors_no_digits():
    a, b = saw(30, 1, 30), saw(30, 3, 7)
    model = plumbfit.fit({"a": 1.7e9 + a, "b": b, "y": 0.5 * a + 2 * b + saw(30, 2, 3)}, "y")
    assert list(model.std_errors.values()) == pytest.approx([0.0181235489897, 0.0782058897271], rel=1e-11)


def test_prostate(reference):
    table = pd.read_csv(reference / "tables" / "prostate.data", sep="\t", index_col=0)
    model = plumbfit.fit(table[table["train"] == 1], "lpsa", drop="train", test=table[table["train"] == 0])
    assert model.test.scores["rmse"] ** 2 == pytest.approx(0.521274, abs=5e-7)
    z_scores = [model.coefficients[name] / error for name, error in model.std_errors.items()]
    assert z_scores == pytest.approx([5.37, 2.75, -1.40, 2.06, 2.47, -1.87, -0.15, 1.74], abs=0.005)


@pytest.mark.parametrize("log", [False, True])
def test_95_percent_intervals_cover_about_95_percent(log):
    rng, covered = np.random.default_rng(1), []
    for _ in range(150):
        x, y = correlated(rng, 112, 3)
        table = frame(x, np.exp(y) if log else y)
        model = plumbfit.fit(table[:12], "y", log_target=log, folds=2)
        ((lower, upper),) = model.forecasts(table[12:], lambda forecast: forecast.bounds(0.95))
        covered.append(np.mean((lower <= table["y"][12:]) & (table["y"][12:] <= upper)))
    assert np.mean(covered) == pytest.approx(0.95, abs=0.015)


def test_a_redundant_or_constant_column_has_no_p_value_and_spoils_no_other():
    x, y = correlated(np.random.default_rng(2), 30, 2)
    plain = plumbfit.fit(frame(x, y), "y").to_dict()["p_values"]
    found = plumbfit.fit(frame(x, y, twice=2 * x[:, 0], same=1.0), "y").to_dict()["p_values"]
    assert found == {"x0": None, "x1": pytest.approx(plain["x1"]), "twice": None, "same": None}


def test_a_penalised_fit_has_neither_p_values_nor_intervals():
    table = frame(*correlated(np.random.default_rng(3), 30, 2))
    model = plumbfit.fit(table, "y", penalty="ridge")
    assert model.to_dict()["std_errors"] is model.to_dict()["p_values"] is None
    with pytest.raises(InputError, match="a penalty biases its coefficients"):
        model.predict_interval(table)
