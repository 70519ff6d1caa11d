"""Units, penalties and rows so extreme that an answer can pass for 0, or for one of many."""

import numpy as np
import pytest
from oracles import codes
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from plumbfit import InputError, LinearClassifier, LinearRegressor

pytestmark = pytest.mark.filterwarnings("ignore::plumbfit.NotVerifiedWarning")
MODELS = [LinearRegressor, LinearClassifier]


def table(model, rows=40, width=2):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, width))
    y = x[:, :3].sum(axis=1) + rng.normal(size=rows)
    return x, y if model is LinearRegressor else y > 0


def failure(model):
    (found,) = (each for each in model.findings_ if each.code == "not-converged")
    return found


@pytest.mark.parametrize("alpha", [1e30, 1e100, 1e300])
@pytest.mark.parametrize("width", [2, 300])
@pytest.mark.parametrize("model", MODELS)
def test_an_overwhelming_ridge_leaves_coefficients_that_are_right(model, width, alpha):
    x, y = table(model, width=width)
    fitted = model("ridge", alpha).fit(x, y)
    pull = (y - y.mean()) @ ((x - x.mean(axis=0)) / x.std(axis=0)) / len(y)
    assert fitted.check_.verified
    assert np.ravel(fitted.scaled_coef_) * alpha == pytest.approx(pull, rel=1e-6)


@pytest.mark.parametrize("width", [2, 300])
@pytest.mark.parametrize(
    ("model", "options", "x_unit", "y_unit"),
    [
        (LinearRegressor, {}, 1e300, 1e-100),
        (LinearRegressor, {"solver": "gd", "max_iter": 50}, 1e300, 1e-100),
        (LinearRegressor, {"penalty": "lasso", "alpha": 1e-101}, 1e300, 1e-100),
        (LinearRegressor, {"penalty": "ridge", "alpha": 1e300}, 1, 1e-100),
        (LinearRegressor, {"penalty": "ridge", "alpha": 1e300, "scaler": "none"}, 1e-30, 1),
        (LinearClassifier, {"alpha": 1e300}, 1e100, True),
    ],
)
def test_coefficients_that_underflow_are_refused(model, options, x_unit, y_unit, width):
    x, y = table(model, width=width)
    with pytest.raises(InputError, match="'x0' is too small for float64"):
        model(**options).fit(x * x_unit, y * y_unit)


@pytest.mark.parametrize("alpha", [1e-14, 1e-30])
@pytest.mark.parametrize("penalty", ["ridge", "elasticnet"])
@pytest.mark.parametrize("model", MODELS)
def test_a_ridge_term_is_never_verified_on_fitted_values(model, penalty, alpha):
    x, y = table(model, 200, 3)
    fitted = model(penalty, alpha).fit(np.column_stack([x, x[:, 0]]), y)
    first, *_, twin = np.ravel(fitted.coef_)
    assert fitted.check_.of == "coefficients"
    assert twin == pytest.approx(first) if fitted.check_.verified else "redundant" in failure(fitted).message


def test_nor_is_a_wide_elastic_net():
    x, y = table(LinearRegressor, width=300)
    x = sparse.csr_array(np.column_stack([x, x[:, 0]]))
    assert LinearRegressor("elasticnet", 0.1, l1_ratio=1 - 1e-15).fit(x, y).check_.of == "coefficients"


@pytest.mark.parametrize("far", [1e7, 1e9, 1e13])
def test_a_far_row_that_fits_is_verified_with_the_answer_of_the_others(far):
    x, y = table(LinearClassifier, 200, 3)
    fitted = LinearClassifier(None).fit(np.vstack([x, [0, far, 0]]), np.append(y, True))
    peer = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(x, y)
    assert fitted.check_.verified
    assert fitted.coef_ == pytest.approx(peer.coef_, rel=1e-9)


def test_a_far_row_that_stops_the_check_is_named_as_the_cause():
    x, y = table(LinearClassifier, 200, 3)
    found = failure(LinearClassifier(None).fit(np.vstack([x, [0, 1e30, 0]]), np.append(y, False)))
    assert "an outlier in 'x1'" in found.message


@pytest.mark.parametrize("options", [{}, {"penalty": None}, {"alpha": 1e-7}])
def test_a_hopeless_descent_on_few_rows_ends_soon(options):
    x, _ = table(LinearClassifier, 200, 3)
    fitted = LinearClassifier(solver="gd", **options).fit(x, x.sum(axis=1) > 0)
    assert fitted.n_iter_ <= 2**14
    assert fitted.check_.verified or codes(fitted.findings_) & {"not-converged", "separation"}
