"""`error_bound` against exact fractions, on problems made to be hard."""

import warnings
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from oracles import ExactFit, codes, correlated, fractions

from plumbfit import LinearRegressor, NotVerifiedWarning
from plumbfit.rows import Rows
from plumbfit.solvers import exact, residuals
from plumbfit.solvers.check import check
from plumbfit.solvers.curvature import factorise
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.twofold import SlicedMatrix
from plumbfit.summary import CrossProducts, Sample


def hard_problem(seed):
    rng = np.random.default_rng(seed)
    n, p = rng.integers(8, 30), rng.integers(1, 5)
    z = rng.normal(size=(n, p))
    thin = 10.0 ** -rng.choice([0, 0, 3, 5, 7, 9])
    z[:, -1] = z[:, 0] + thin * z[:, -1]
    y = z @ rng.normal(size=p) + 10.0 ** -rng.choice([-2, 0, 4, 16]) * rng.normal(size=n)
    offsets = rng.choice([0, 1, 1e3, 1e6, 1e10], p) * (thin > 1e-4) + rng.choice([0, 30])
    scaler = rng.choice(["zscore", "zscore", "minmax", "none"])
    reach = 8 if scaler == "none" else rng.choice([0, 8, 140])
    x = (z + offsets) * 10.0 ** rng.uniform(-reach, reach, p)
    y = (y + rng.choice([0, 1e4, 1e9])) * 10.0 ** rng.uniform(-reach, reach)
    weights = [None, rng.random(n), 10.0 ** rng.uniform(-6, 6, n), rng.integers(0, 3, n) + (np.arange(n) < 7)]
    alpha = rng.choice([0, 0, 1e-12, 1e-3, 1e6])
    return (
        x,
        y,
        weights[rng.integers(4)],
        {"alpha": alpha, "intercept": rng.random() < 0.8, "scaler": str(scaler)},
    )


def fitted(x, y, weights, alpha, intercept, scaler, **options):
    with warnings.catch_warnings(action="ignore", category=NotVerifiedWarning):
        model = LinearRegressor("ridge", alpha, scaler=scaler, fit_intercept=intercept, **options)
        return model.fit(x, y, sample_weight=weights)


def is_unique(model):
    return not any(found.code == "collinear" and found.severity == "warning" for found in model.findings_)


@pytest.fixture(params=["precise", "plain first"])
def either_pass(request, monkeypatch):
    """Small problems go straight to the precise pass, unless they are made to start as large ones do."""
    if request.param == "plain first":
        monkeypatch.setattr(residuals, "_ALWAYS_PRECISE_CELLS", 0)


@pytest.mark.usefixtures("either_pass")
@pytest.mark.parametrize("batch", range(4))
def test_the_bound_holds_and_is_tight_enough_to_verify(batch):
    verified = 0
    for seed in range(60 * batch, 60 * batch + 60):
        x, y, weights, terms = hard_problem(seed)
        model = fitted(x, y, weights, **terms)
        if is_unique(model):
            assert (
                ExactFit(x, y, weights, **terms).scaled_error(model.scaled_coef_) <= model.check_.error_bound
            ), seed
            verified += model.check_.verified
    assert verified >= 57


@pytest.mark.usefixtures("either_pass")
@pytest.mark.parametrize("max_iter", [3, 300, None])
def test_the_bound_holds_wherever_descent_stops(max_iter):
    for seed in range(1000, 1040):
        x, y, weights, terms = hard_problem(seed)
        model = fitted(x, y, weights, **terms, solver="gd", max_iter=max_iter)
        if is_unique(model):
            assert (
                ExactFit(x, y, weights, **terms).scaled_error(model.scaled_coef_) <= model.check_.error_bound
            ), seed
        assert model.check_.verified or "not-converged" in codes(model.findings_)


@pytest.mark.usefixtures("either_pass")
@pytest.mark.parametrize("options", [{}, {"solver": "gd"}, {"solver": "gd", "max_iter": 5}])
@pytest.mark.parametrize("seed", range(8))
def test_with_redundant_columns_the_bound_holds_for_the_fitted_values(seed, options):
    rng = np.random.default_rng(seed)
    base = rng.integers(-50, 50, size=(20, 3)).astype(float)
    x = np.column_stack([base, base[:, 0] + 2 * base[:, 1] + 7]) * 2.0 ** rng.integers(-60, 60, 4)
    y = base @ rng.normal(size=3) + rng.normal(size=20)
    model = fitted(x, y, None, 0.0, True, ["zscore", "minmax"][seed % 2], **options)
    assert ExactFit(x, y).fitted_error(model.coef_) <= model.check_.error_bound
    assert model.check_.verified == ("max_iter" not in options)
    assert model.findings_[0].columns == ("x0", "x1", "x3")


def posed(x, y):
    return Problem(Sample(Rows.of(x, y, None, [])), Settings(), CrossProducts)


@pytest.mark.parametrize("rows", [40, 40_000])
@pytest.mark.parametrize("damage", [1e-5, 1e-2, 10.0])
def test_a_corrupted_answer_fails(rows, damage):
    x, y = correlated(np.random.default_rng(0), rows, 4)
    problem = posed(x, y)
    curvature, right = factorise(problem, problem.ridge(0.0)), exact.solve(problem, 0.0).predictor
    assert check(curvature, right)[1] < 1e-8
    size = np.linalg.norm(right.slopes * x.std(axis=0))
    for column in range(4):
        slopes = right.slopes.copy()
        slopes[column] += damage * size / x[:, column].std()
        # The level makes up for it on average, so only the coefficient is wrong.
        level = right.level - (slopes - right.slopes) @ (x.mean(axis=0) - right.origin)
        assert check(curvature, replace(right, slopes=slopes, level=level))[1] == pytest.approx(
            damage, rel=1e-2
        )
    assert check(curvature, replace(right, level=right.level + damage * y.std()))[1] > 1e-6


def test_the_check_does_not_trust_the_summary():
    x, y = correlated(np.random.default_rng(1), 50, 3)
    problem = posed(x, y)
    problem.products[-1, 0] *= 1.01
    curvature = factorise(problem, problem.ridge(0.0))
    assert check(curvature, problem.predictor(curvature.minimiser))[1] > 1e-4


@pytest.mark.parametrize("solver", ["exact", "gd"])
def test_an_answer_of_exactly_zero_is_verified(solver):
    model = LinearRegressor(solver=solver).fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0.1, 0.7, 0.7, 0.1])
    assert model.check_.verified
    assert model.coef_ == pytest.approx([0, 0], abs=1e-15)


@pytest.mark.parametrize("terms", [1, 7, 1024, 8192])
def test_a_sliced_product_is_within_its_own_bound(terms):
    rng = np.random.default_rng(terms)
    for matrix, vector in [
        (rng.uniform(-2, 2, (3, terms)), rng.normal(size=terms) * 10.0 ** rng.uniform(-20, 20, terms)),
        (rng.uniform(1.99, 2, (3, terms)), rng.uniform(1.99, 2, terms)),
    ]:
        (high, low), bound = SlicedMatrix.of(matrix, None).times(vector)
        errors = fractions(high) + fractions(low) - fractions(matrix) @ fractions(vector)
        assert max(map(abs, errors)) <= Fraction(bound) <= 1e-22 * terms * np.abs(vector).max()
