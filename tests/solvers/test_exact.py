import re

import numpy as np
import pytest
from oracles import ExactFit, codes, correlated, plain_refit, saw

from plumbfit import InputError, LinearRegressor

CEILINGS = {
    "Norris": 14.1,
    "Pontius": 13.5,
    "NoInt1": 14.7,
    "NoInt2": 15,
    "Filip": 7.6,
    "Longley": 14.6,
    "Wampler1": 15,
    "Wampler2": 13.2,
    "Wampler3": 15,
    "Wampler4": 15,
    "Wampler5": 15,
}


@pytest.mark.parametrize(("name", "ceiling"), CEILINGS.items())
def test_nist_regressions_reach_the_float64_ceiling(nist, name, ceiling):
    x, y, certified, _ = nist(name)
    intercept = not name.startswith("NoInt")
    model = LinearRegressor(fit_intercept=intercept).fit(x, y)
    found = np.append(model.intercept_, model.coef_) if intercept else model.coef_
    assert -np.log10(max(np.abs(found / certified - 1).max(), 1e-15)) >= ceiling - 0.15
    assert model.check_.verified
    assert not model.findings_


def test_mixed_units():
    price, rate = 2e5 + 5e4 * saw(12, 5, 13), 0.02 + 0.005 * saw(12, 3, 7)
    model = LinearRegressor().fit(np.column_stack([price, rate]), 1e-4 * price + 2000 * rate)
    assert model.coef_ == pytest.approx([1e-4, 2000], rel=1e-14)


def test_a_polynomial_in_years():
    t = np.arange(2000.0, 2021)
    model = LinearRegressor().fit(np.column_stack([t, t**2, t**3]), (t - 2010) ** 3 + saw(21, 3, 5))
    assert model.coef_ == pytest.approx([12120096.4068, -6029.89127958, 0.999980737967], rel=1e-11)


@pytest.mark.parametrize("offset", [1.7e9, 1.7e15])
def test_an_offset_costs_no_digits_in_coefficients_or_predictions(offset):
    a, b = saw(30, 1, 30), saw(30, 3, 7)
    x, y = np.column_stack([offset + a, b]), 0.5 * a + 2 * b + saw(30, 2, 3)
    model = LinearRegressor().fit(x, y)
    assert model.coef_ == pytest.approx([0.50454416359, 2.01704061346], rel=1e-11)
    assert model.predict(x) == pytest.approx(ExactFit(x, y).fitted.astype(float), abs=1e-13)


@pytest.mark.parametrize("rows", [15, 60_000])
def test_redundant_columns_share_their_effect_and_are_named(rows):
    celsius, other = saw(rows, 4, 11) + 0.1, saw(rows, 3, 7)
    x, y = np.column_stack([celsius, other, 1.8 * celsius + 32]), celsius + saw(rows, 2, 3)
    model = LinearRegressor().fit(x, y)
    assert model.predict(x) == pytest.approx(plain_refit(x[:, :2], y)(x[:, :2]), abs=1e-11)
    assert model.scaled_coef_[0] == pytest.approx(model.scaled_coef_[2], rel=1e-9)
    assert [(found.code, found.columns) for found in model.findings_] == [("collinear", ("x0", "x2"))]
    assert LinearRegressor("ridge", 0.1).fit(x, y).findings_[0].columns == ("x0", "x2")


def test_more_columns_than_rows_gives_the_smallest_standardised_answer():
    x, y = correlated(np.random.default_rng(0), 6, 15)
    model = LinearRegressor().fit(x, y)
    standard = (x - x.mean(axis=0)) / x.std(axis=0)
    assert model.scaled_coef_ == pytest.approx(np.linalg.pinv(standard, 1e-10) @ y, abs=1e-12)
    assert "6 rows cannot settle 15 coefficients" in model.findings_[0].message


def test_the_scaler_sees_the_weights():
    a, b = saw(8, 3, 7), saw(8, 2, 5)
    x, y = np.column_stack([np.append(a[:-1], 900), b]), 3 * a + b
    model = LinearRegressor("ridge", 1 / 7).fit(x, y, sample_weight=[1] * 7 + [0])
    assert model.coef_ == pytest.approx(ExactFit(x[:7], y[:7], alpha=1 / 7).slopes.astype(float), rel=1e-13)


@pytest.mark.parametrize("scaler", ["zscore", "minmax", "robust", "none"])
@pytest.mark.parametrize("rows", [50, 30_000])
def test_ridge_matches_a_plain_refit(scaler, rows):
    x, y = correlated(np.random.default_rng(rows), rows, 5)
    model = LinearRegressor("ridge", 0.3, scaler=scaler).fit(x, y)
    assert model.predict(x) == pytest.approx(plain_refit(x, y, 0.3, scaler)(x), abs=1e-9)


@pytest.mark.parametrize("scaler", ["zscore", "minmax", "robust"])
@pytest.mark.parametrize("intercept", [True, False])
def test_no_result_depends_on_a_unit(scaler, intercept):
    x, y = correlated(np.random.default_rng(2), 60, 4)
    units = np.array([1e-200, 3.28, 1e170, 1e-7])
    one, other = (
        LinearRegressor("ridge", scaler=scaler, fit_intercept=intercept).fit(*data)
        for data in [(x, y), (x * units, y * 1e30)]
    )
    assert other.alpha_ == pytest.approx(one.alpha_, rel=1e-12)
    assert other.scaled_coef_ / 1e30 == pytest.approx(one.scaled_coef_, rel=1e-11)


@pytest.mark.parametrize("solver", ["exact", "gd"])
@pytest.mark.parametrize("value", [0.0, 1413.71, 7.7e22, 1e300, [1000.1 + 0.2, 1000.3]])
def test_a_constant_column_gets_exactly_zero(solver, value):
    x, y = correlated(np.random.default_rng(3), 20, 2)
    with_constant = np.column_stack([x[:, 0], np.resize(value, 20), x[:, 1]])
    model = LinearRegressor(solver=solver).fit(with_constant, y)
    assert model.coef_[1] == 0
    assert model.predict(with_constant) == pytest.approx(plain_refit(x, y)(x), abs=1e-5)
    assert [(found.code, found.columns) for found in model.findings_] == [("constant", ("x1",))]


@pytest.mark.parametrize("options", [{}, {"solver": "gd"}, {"penalty": "ridge"}])
def test_with_nothing_to_learn_the_model_is_the_mean(options):
    x = np.arange(6.0)[:, None]
    assert LinearRegressor(**options).fit(x * 0, x[:, 0]).predict(x) == pytest.approx([2.5] * 6)
    for level in (0.0, 0.1):
        model = LinearRegressor(**options).fit(x, [level] * 6)
        assert model.predict(x) == pytest.approx([level] * 6)
        assert codes(model.findings_) == {"constant"}


def test_an_exact_line_has_no_stray_digits():
    x = np.column_stack([saw(9, 2, 7), saw(9, 3, 5)])
    model = LinearRegressor().fit(x, 2 * x[:, 0])
    assert (model.intercept_, *model.coef_) == (0, 2, 0)


def test_a_coefficient_past_float64_is_refused():
    with pytest.raises(InputError, match=re.escape("coefficient of 'x0' is too large")):
        LinearRegressor().fit([[1e-200], [2e-200], [4e-200]], [1e200, 2e200, 5e200])
