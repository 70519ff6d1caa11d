import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from oracles import correlated, saw
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks

from plumbfit import InputError, LinearClassifier, LinearRegressor, StandardScaler


@parametrize_with_checks(
    [LinearRegressor(), LinearRegressor("ridge"), LinearRegressor("ridge", 0.01, scaler="robust")]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_frames_columns_are_matched_by_name(frame):
    a, b = saw(9, 2, 7), saw(9, 3, 5)
    model = LinearRegressor().fit(frame({"a": a, "b": b}), 10 * a + b)
    assert model.predict(frame({"b": [1], "a": [4]})) == pytest.approx([41])
    with pytest.raises(ValueError, match="feature names"):
        model.predict(frame({"a": [1], "c": [4]}))


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array, np.ndarray.tolist])
def test_other_forms_of_x_give_the_same_model(form):
    x, y = correlated(np.random.default_rng(0), 50, 4)
    x[x < 0] = 0
    dense, other = (LinearRegressor("ridge").fit(rows, y) for rows in (x, form(x)))
    assert other.predict(form(x)) == pytest.approx(dense.predict(x), rel=1e-12)


def test_it_works_in_a_search_and_keeps_no_rows():
    x, y = correlated(np.random.default_rng(1), 5000, 4)
    search = GridSearchCV(LinearRegressor("ridge"), {"alpha": [1e-3, 100.0]}).fit(x, y)
    assert search.best_params_ == {"alpha": 1e-3}
    assert len(pickle.dumps(search.best_estimator_)) < 5000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"penalty": "rigde"}, "Did you mean 'ridge'"),
        ({"scaler": "z-score"}, "Did you mean 'zscore'"),
        ({"penalty": "ridge", "alpha": -1}, "alpha must be 0 or more"),
        ({"penalty": "ridge", "alphas": []}, "alphas must be one or more"),
        ({"learning_rate": 0}, "learning_rate must be above 0"),
        ({"penalty": "ridge", "cv": [([0, 1], [99])]}, "does not fit the 3 rows"),
        ({"penalty": "ridge", "random_state": -1}, "random_state must be"),
        ({"max_iter": 2.5}, "max_iter must be 1 or more"),
        ({"tol": np.nan}, "tol must be 0 or more"),
    ],
)
def test_a_bad_parameter_is_named(options, message):
    with pytest.raises(InputError, match=message):
        LinearRegressor(**options).fit([[1], [2], [3]], [1, 2, 4])


def test_columns_with_whole_numbers_for_labels_are_matched_too():
    x, y = correlated(np.random.default_rng(2), 30, 3)
    model = LinearRegressor().fit(pd.DataFrame(x), y)
    assert model.predict(pd.DataFrame(x)[[2, 1, 0]]) == pytest.approx(model.predict(x))
    with pytest.raises(InputError, match="other labels"):
        model.predict(pd.DataFrame(x, columns=[1, 2, 3]))


@pytest.mark.parametrize("rows", [1, 300_000])
def test_a_prediction_that_overflows_is_refused_without_a_numpy_warning(rows):
    model = LinearRegressor().fit([[0.0], [1.0], [2.0]], [0.0, 10.0, 21.0])
    with pytest.raises(InputError, match="too large"):
        model.predict(np.full((rows, 1), 1e308))


@pytest.mark.parametrize("model", [LinearRegressor, LinearClassifier])
@pytest.mark.parametrize("hidden", ["X", "y", "sample_weight"])
def test_what_a_mask_hides_is_never_fitted(model, hidden):
    x, y = correlated(np.random.default_rng(0), 40, 3)
    given = {"X": x, "y": (y > np.median(y)).astype(int), "sample_weight": np.ones(40)}
    given[hidden] = np.ma.array(given[hidden])
    assert model().fit(**given).check_.verified
    given[hidden][5] = np.ma.masked
    with pytest.raises(InputError, match="NaN"):
        model().fit(**given)


def test_a_scaler_takes_a_masked_value_for_a_gap():
    scaled = StandardScaler().fit_transform(np.ma.masked_equal([[1], [-9999], [3]], -9999))
    np.testing.assert_array_equal(scaled.ravel(), [-1, np.nan, 1])
