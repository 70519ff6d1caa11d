import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.utils.estimator_checks import parametrize_with_checks
from solvers.logistic.answers import labelled

from plumbfit import InputError, LinearClassifier


@parametrize_with_checks(
    [LinearClassifier(), LinearClassifier("lasso", alphas=[0.1, 0.01]), LinearClassifier("elasticnet", 0.01)]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore:The fit is not verified.*without end:plumbfit.NotVerifiedWarning")
@parametrize_with_checks([LinearClassifier(None)])
def test_scikit_learns_checks_whose_classes_are_often_separated(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "labels",
    [
        ["no", "yes"],
        [False, True],
        [-1, 7, 2**60],
        [0.5, 1.5],
        np.array(["a", "b", "c"], dtype=object),
        np.array(["2020-01-01", "2021-01-01"], dtype="datetime64[D]"),
    ],
)
def test_any_type_of_label(labels):
    x, y = labelled(np.random.default_rng(0), 80, 3, len(labels))
    labels = np.asarray(labels)
    model, numbered = (LinearClassifier(alpha=0.1).fit(x, target) for target in (labels[y], y))
    assert np.array_equal(model.classes_, labels)
    assert np.array_equal(model.predict(x), labels[numbered.predict(x)])


@pytest.mark.parametrize("series", [pd.Series, pd.Categorical, pl.Series, lambda y: pd.array(y, "string")])
def test_labels_in_a_frames_column(series):
    x, y = labelled(np.random.default_rng(0), 80, 3)
    model = LinearClassifier(alpha=0.1).fit(x, series([["no", "yes"][each] for each in y]))
    assert list(model.classes_) == ["no", "yes"]


@pytest.mark.parametrize(
    "y",
    [
        [0, 1, np.nan, 1],
        ["a", None, "b", "a"],
        pd.array(["a", None, "b", "a"], "string"),
        [0.1, 0.2, 0.3, 0.4],
    ],
)
def test_missing_and_continuous_labels_are_refused(y):
    with pytest.raises(InputError, match=r"NaN|missing|continuous"):
        LinearClassifier(alpha=0.1).fit(np.arange(4.0)[:, None], y)


def test_a_class_of_no_weight_is_no_class():
    x, y = labelled(np.random.default_rng(1), 90, 2, 3)
    model = LinearClassifier(alpha=0.1).fit(x, y, sample_weight=y != 1)
    assert list(model.classes_) == [0, 2]
    assert model.coef_ == pytest.approx(LinearClassifier(alpha=0.1).fit(x[y != 1], y[y != 1]).coef_)


@pytest.mark.parametrize(("classes", "equations"), [(2, 1), (3, 3)])
def test_shapes_and_odds_ratios(classes, equations):
    x, y = labelled(np.random.default_rng(2), 5000, 4, classes)
    model = LinearClassifier("lasso", 0.01).fit(x, y)
    assert model.coef_.shape == model.scaled_coef_.shape == model.odds_ratios_.shape == (equations, 4)
    assert model.intercept_.shape == (equations,)
    assert np.squeeze(x @ model.coef_.T + model.intercept_) == pytest.approx(model.decision_function(x))
    logs = model.predict_log_proba(x[0] + np.eye(5, 4))
    odds = logs[:, 1:] - logs[:, :1] if classes == 2 else logs - logs.mean(axis=1, keepdims=True)
    assert pytest.approx(model.odds_ratios_) == np.exp(odds[:4] - odds[4]).T
    assert np.isfinite(model.predict_log_proba(1e6 * x)).all()
    assert len(pickle.dumps(model)) < 5000


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array, np.ndarray.tolist])
def test_other_forms_of_x_give_the_same_model(form):
    x, y = labelled(np.random.default_rng(3), 80, 4, 3)
    x[x < 0] = 0
    dense, other = (LinearClassifier().fit(rows, y) for rows in (x, form(x)))
    assert other.predict_proba(form(x)) == pytest.approx(dense.predict_proba(x), rel=1e-10)
