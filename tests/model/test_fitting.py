import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from oracles import codes, correlated, fold_labels, held_out, plain_refit, saw
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error

import plumbfit
from plumbfit import InputError, LinearRegressor, NotVerifiedWarning


def frame(x, y, **more):
    return pl.DataFrame({**{f"x{j}": column for j, column in enumerate(x.T)}, "y": y, **more})


def scores(y, predicted, weights=None):
    metrics = {"rmse": root_mean_squared_error, "mae": mean_absolute_error, "r2": r2_score}
    return pytest.approx(
        {name: f(y, predicted, sample_weight=weights) for name, f in metrics.items()}, rel=1e-9
    )


def test_houses(reference):
    model = plumbfit.fit(reference / "tables" / "houses.txt", "column_5", folds="loo")
    expected = [0.2683664287047, -32.90362406844, -67.28804158211, -1.465167632193]
    assert list(model.coefficients.values()) == pytest.approx(expected, rel=1e-12)
    assert model.intercept == pytest.approx(221.5022636689, rel=1e-12)
    assert model.cost == pytest.approx(219.7113017650, rel=1e-12)
    assert model.cv.scores["rmse"] == pytest.approx(22.3222191036, rel=1e-11)
    assert model.check.verified


def test_the_first_eight_houses_by_size_alone(houses):
    model = plumbfit.fit(frame(houses[0][:8], houses[1][:8]), "y", features="x0")
    assert (model.coefficients["x0"], model.intercept) == pytest.approx(
        (0.267122137641, 7.16334602399), rel=1e-11
    )


def test_a_test_row_does_not_move_the_scaler(houses):
    mansion = np.array([[9000.0, 5, 2, 10]])
    assert plumbfit.fit(frame(*houses), "y", test=frame(mansion, [2000.0])).features[0].centre == 1413.71
    leaked = plumbfit.fit(frame(np.vstack([houses[0], mansion]), np.append(houses[1], 2000)), "y")
    assert leaked.features[0].centre == pytest.approx(1488.82, abs=0.005)


def test_size_per_bedroom_lowers_the_leave_one_out_error(houses):
    x, y = (np.delete(part, 23, axis=0) for part in houses)
    tables = [frame(x, y), frame(x, y, ratio=x[:, 0] / x[:, 1])]
    errors = [plumbfit.fit(table, "y", folds="loo").cv.scores["rmse"] for table in tables]
    assert errors == pytest.approx([22.3236648912, 21.8548939182], rel=1e-11)


@pytest.mark.parametrize("folds", [2, 5, 13, 90])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"no_intercept": True},
        {"penalty": "ridge", "alpha": 0.3},
        {"penalty": "ridge", "alpha": 0.01, "scaler": "minmax"},
    ],
    ids=str,
)
def test_scores_are_those_of_plain_refits_pooled(folds, options):
    rng = np.random.default_rng(folds)
    (x, y), weights = correlated(rng, 90, 4), rng.random(90)
    labels, predicted, baseline = fold_labels(90, folds, 3), np.empty(90), np.empty(90)
    for fold in range(folds):
        test, train = labels == fold, labels != fold
        if "no_intercept" in options:
            roots = np.sqrt(weights[train])
            predicted[test] = x[test] @ np.linalg.lstsq(x[train] * roots[:, None], y[train] * roots)[0]
        else:
            terms = options.get("alpha", 0), options.get("scaler", "zscore"), weights[train]
            predicted[test] = plain_refit(x[train], y[train], *terms)(x[test])
        baseline[test] = np.average(y[train], weights=weights[train])
    model = plumbfit.fit(frame(x, y, w=weights), "y", weights="w", folds=folds, seed=3, **options)
    assert model.cv.scores == scores(y, predicted, weights)
    assert model.cv.baseline == scores(y, baseline, weights)


def test_leave_one_out_refits_a_row_that_alone_sets_a_coefficient():
    x, y = correlated(np.random.default_rng(0), 25, 3)
    x[:, 2] = np.arange(25) == 4
    predicted = [plain_refit(np.delete(x, row, 0), np.delete(y, row))(x[row]) for row in range(25)]
    assert plumbfit.fit(frame(x, y), "y", folds="loo").cv.scores == scores(y, predicted)


@pytest.mark.parametrize("rule", ["cv", "1se"])
def test_a_tuned_score_is_nested(rule):
    x, y = correlated(np.random.default_rng(1), 60, 12, noise=4)
    labels, predicted = fold_labels(60, 5, 0), np.empty(60)
    for fold in range(5):
        train = labels != fold
        inner = [(labels[train] != other, labels[train] == other) for other in set(range(5)) - {fold}]
        alpha = LinearRegressor("ridge", rule, cv=inner).fit(x[train], y[train]).alpha_
        predicted[~train] = plain_refit(x[train], y[train], alpha)(x[~train])
    model = plumbfit.fit(frame(x, y), "y", penalty="ridge", alpha=rule)
    assert model.cv.scores == scores(y, predicted)
    assert model.alpha == LinearRegressor("ridge", rule).fit(x, y).alpha_


def test_test_size_holds_rows_out_of_everything():
    x, y = correlated(np.random.default_rng(2), 50, 3)
    test = held_out(50, 10, 0)
    split = plumbfit.fit(frame(x, y), "y", penalty="ridge", test_size=0.2)
    apart = plumbfit.fit(frame(x[~test], y[~test]), "y", penalty="ridge", test=frame(x[test], y[test]))
    assert split.to_dict() == apart.to_dict()
    assert split.rows == 40
    assert split.test.scores == scores(y[test], plain_refit(x[~test], y[~test], split.alpha)(x[test]))


def test_a_row_of_weight_zero_is_as_good_as_absent():
    x, y = correlated(np.random.default_rng(3), 30, 3)
    weights, options = saw(30, 1, 3), {"weights": "w", "penalty": "ridge", "scaler": "minmax"}
    table = frame(x, y, w=weights)
    assert (
        plumbfit.fit(table, "y", **options).to_dict()
        == plumbfit.fit(table.filter(weights > 0), "y", **options).to_dict()
    )


@pytest.mark.parametrize("options", [{}, {"penalty": "ridge"}, {"solver": "gd"}])
def test_scaling_the_target_changes_nothing(options):
    x, y = correlated(np.random.default_rng(4), 40, 3)
    plain, scaled = (
        plumbfit.fit(frame(x, 1e4 * y), "y", scale_target=flag, **options) for flag in (False, True)
    )
    assert scaled.scaled_coefficients == pytest.approx(plain.scaled_coefficients, rel=1e-5)
    assert scaled.cv.scores == pytest.approx(plain.cv.scores, rel=1e-5)
    assert scaled.cost == pytest.approx(plain.cost, rel=1e-5)


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, dict])
def test_columns_are_matched_by_name(make):
    a, b = saw(9, 2, 7), saw(9, 3, 5)
    model = plumbfit.fit(make({"a": a, "y": 10 * a + b, "b": b}), "y")
    assert model.predict(make({"b": [1], "note": ["x"], "a": [4]})) == pytest.approx([41])


def test_a_name_may_hold_a_comma():
    table = {"rain, mm": saw(9, 2, 7), "b": saw(9, 3, 5), "c": saw(9, 1, 4), "y": saw(9, 1, 9)}
    assert list(plumbfit.fit(table, "y", features="c, rain, mm").coefficients) == ["c", "rain, mm"]


@pytest.mark.parametrize("rows", [2, 3, 4])
@pytest.mark.parametrize("penalty", ["none", "ridge"])
def test_a_table_with_fewer_rows_than_the_usual_folds_is_fitted(rows, penalty):
    table = {"x": [1, 2, 4, 7][:rows], "y": [3.5, 5.5, 9.5, 15.5][:rows]}
    model = plumbfit.fit(table, "y", penalty=penalty, task="regression")
    assert model.cv.rows == rows
    model = plumbfit.fit(table, "y", penalty=penalty, alpha=0, task="regression")
    assert model.coefficients["x"] == pytest.approx(2)


def test_extreme_units_still_give_strict_json():
    x, y = correlated(np.random.default_rng(5), 20, 2)
    plain, extreme = (plumbfit.fit(frame(x * unit, y * unit), "y", penalty="ridge") for unit in (1, 1e200))
    assert extreme.cv.scores["rmse"] == pytest.approx(1e200 * plain.cv.scores["rmse"])
    assert json.loads(json.dumps(extreme.to_dict(), allow_nan=False))["cost"] is None


def test_a_diverged_fit_warns_and_can_be_neither_used_nor_saved(tmp_path):
    table = frame(*correlated(np.random.default_rng(6), 20, 2))
    with pytest.warns(NotVerifiedWarning, match="critical rate"):
        model = plumbfit.fit(table, "y", learning_rate=5)
    for use in (lambda: model.predict(table), lambda: model.save(tmp_path / "model.json")):
        with pytest.raises(InputError, match="diverged"):
            use()
    assert not list(tmp_path.iterdir())


def test_a_rate_that_diverges_only_in_a_fold_gives_no_score():
    table = frame(*correlated(np.random.default_rng(7), 20, 4))
    critical = plumbfit.fit(table, "y", solver="gd").descent.critical_learning_rate
    model = plumbfit.fit(table, "y", learning_rate=0.995 * critical)
    assert (model.check.verified, model.cv, codes(model.findings)) == (True, None, {"diverged"})


def test_a_misspelt_keyword_is_named():
    with pytest.raises(TypeError, match="Did you mean 'penalty'"):
        plumbfit.fit({"x": [1, 2], "y": [1, 2]}, "y", penality="ridge")


def test_a_notebook_shows_names_as_text():
    html = plumbfit.fit({"<b>[red]x": saw(9, 2, 7), "y": saw(9, 1, 9)}, "y")._repr_html_()
    assert "&lt;b&gt;[red]x" in html


def test_min_max_scaling_reports_the_value_that_spoils_it(houses):
    table = frame(np.vstack([houses[0], [20000, 3, 1, 40]]), np.append(houses[1], 5364.2))
    assert "outlier" in codes(plumbfit.fit(table, "y", scaler="minmax").findings)
