"""Answers that are tiny, or that a very weak penalty decides, are never verified while they are wrong."""

import warnings

import numpy as np
import pytest
from oracles import ExactFit
from scipy.special import expit

from plumbfit import LinearClassifier, LinearRegressor, NotVerifiedWarning

RNG = np.random.default_rng(0)
Z = RNG.normal(size=(40, 2))
Y = Z.sum(axis=1) + RNG.normal(size=40)
UNSCALED = {"penalty": "ridge", "alpha": 0.1, "scaler": "none", "fit_intercept": False}
SOLVERS = [{}, {"solver": "gd", "max_iter": 500}]


def fitted(model, x, y):
    with warnings.catch_warnings(action="ignore", category=NotVerifiedWarning):
        return model.fit(x, y)


@pytest.mark.parametrize("options", SOLVERS, ids=str)
@pytest.mark.parametrize("unit", [1e6, 1e9, 1e14])
def test_a_regressions_bound_holds_in_opposite_units(unit, options):
    x = Z * [unit, 1 / unit]
    model = fitted(LinearRegressor(**UNSCALED, **options), x, Y)
    exact = ExactFit(x, Y, alpha=0.1, intercept=False, scaler="none")
    assert exact.scaled_error(model.scaled_coef_) <= model.check_.error_bound


@pytest.mark.parametrize("options", SOLVERS, ids=str)
@pytest.mark.parametrize("unit", [1e6, 1e9, 1e14])
def test_a_classifiers_bound_holds_in_opposite_units(unit, options):
    units, beta = np.array([unit, 1 / unit]), np.zeros(2)
    for _ in range(30):  # Newton's method, on the columns before they were given units.
        p, ridge = expit(Z @ beta), 0.1 / units**2
        hessian = (Z.T * p * (1 - p)) @ Z / 40 + np.diag(ridge)
        beta -= np.linalg.solve(hessian, Z.T @ (p - (Y > 0)) / 40 + ridge * beta)
    model = fitted(LinearClassifier(**UNSCALED, **options), Z * units, Y > 0)
    error = np.linalg.norm(model.coef_[0] - beta / units) / np.linalg.norm(beta / units)
    assert error <= model.check_.error_bound
    assert model.check_.verified or options


@pytest.mark.parametrize("penalty", ["ridge", "elasticnet"])
@pytest.mark.parametrize("alpha", [1e-10, 1e-14, 1e-40])
@pytest.mark.parametrize("kind", [LinearRegressor, LinearClassifier])
def test_twin_columns_under_a_weak_ridge_share_equally_or_are_flagged(kind, alpha, penalty):
    model = fitted(kind(penalty, alpha), Z[:, [0, 0, 1]], Y if kind is LinearRegressor else Y > 0)
    first, twin, _ = model.coef_.ravel()
    assert first == pytest.approx(twin, rel=1e-5) or not model.check_.verified
