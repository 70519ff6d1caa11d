import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import plumbfit

ROWS, FOLDS = 45, 3
GROUPS = np.arange(ROWS) % FOLDS


def drawn(columns):
    rng = np.random.default_rng(columns)
    x = rng.lognormal(size=(ROWS, columns))
    return x, np.log(x[:, :3]).sum(axis=1) + rng.normal(size=ROWS)


def held_out(x, scaler, leaking, predict):
    predictions = np.empty(ROWS)
    for fold in range(FOLDS):
        test = fold == GROUPS
        scaled = scaler().fit(x if leaking else x[~test]).transform(x)
        predictions[test] = predict(scaled[~test], ~test, scaled[test])
    return predictions


def leak(x, y, **options):
    data = pl.DataFrame(x, orient="row").with_columns(y=y, group=GROUPS)
    return plumbfit.diagnose(data, "y", groups="group", folds=FOLDS, **options).leak


@pytest.mark.parametrize("columns", [4, 300])
@pytest.mark.parametrize(("name", "scaler"), [("zscore", StandardScaler), ("minmax", MinMaxScaler)])
def test_ridge_is_scored_both_ways_as_scikit_learn_would(name, scaler, columns):
    x, y = drawn(columns)
    plain, ridge = leak(x, y, scaler=name).models

    def predict(train, rows, test):
        return Ridge(ridge.alpha * len(train)).fit(train, y[rows]).predict(test)

    expected = [np.sqrt(np.mean((held_out(x, scaler, way, predict) - y) ** 2)) for way in (False, True)]
    assert [ridge.honest, ridge.leaked] == pytest.approx(expected, rel=1e-6)
    assert ridge.change == pytest.approx(expected[1] / expected[0] - 1, abs=2e-6)
    assert (plain.alpha, plain.change) == (0, 0)


def test_a_classifier_is_scored_both_ways_as_scikit_learn_would():
    x, y = drawn(4)
    y = y > 0
    (ridge,) = leak(x, y).models

    def predict(train, rows, test):
        model = LogisticRegression(C=1 / (ridge.alpha * len(train)), solver="newton-cholesky", tol=1e-12)
        return model.fit(train, y[rows]).predict_proba(test)[:, 1]

    chances = [held_out(x, StandardScaler, way, predict) for way in (False, True)]
    expected = [-np.log(np.where(y, each, 1 - each)).mean() for each in chances]
    assert [ridge.honest, ridge.leaked] == pytest.approx(expected, rel=1e-5)


def test_one_large_house_shifts_the_mean_by_75(houses):
    x, y = np.vstack([houses[0], [9000, 3, 1, 40]]), np.append(houses[1], 2400)
    shift = plumbfit.diagnose(pl.DataFrame(x).with_columns(y=y), "y", folds="loo").leak.shifts[0]
    assert shift.column == "column_0"
    assert (shift.training_centre, shift.centre) == pytest.approx((1413.71, 1488.82), abs=0.005)


def test_a_column_that_is_constant_in_a_fold_has_no_spread_there():
    x, y = drawn(4)
    x[:, 3] = np.arange(ROWS) == 0
    shift = leak(x, y).shifts[0]
    assert (shift.column, shift.training_scale, shift.scale) == ("column_3", 0, pytest.approx(x[:, 3].std()))


def test_rounding_in_a_perfect_fit_is_not_called_a_leak():
    x, _ = drawn(4)
    assert [each.change for each in leak(x, x.sum(axis=1)).models] == [0, 0]
