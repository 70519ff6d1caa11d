"""The routes that only many rows or many columns take."""

import math

import numpy as np
import pytest
from oracles import ExactFit, correlated
from scipy import sparse

from plumbfit import LinearRegressor
from plumbfit.rows import Rows, source
from plumbfit.rows.arrays import PAIRWISE_ROUNDINGS, ROUNDOFF
from plumbfit.solvers import residuals, triangular
from plumbfit.solvers.curvature import factorise, minimiser
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.residuals import measure
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.storage import _pairwise_dot
from plumbfit.summary import CrossProducts, Sample


def posed(x, y, weights=None, **settings):
    return Problem(Sample(Rows.of(x, y, weights, [""] * x.shape[1])), Settings(**settings), CrossProducts)


@pytest.mark.parametrize(("dtype", "order"), [(np.float64, "C"), (np.float64, "F"), (np.float32, "C")])
@pytest.mark.parametrize(("rows", "width"), [(1, 1), (2, 3), (5, 2), (1030, 5), (2047, 19)])
def test_the_compiled_check_is_within_its_bounds_of_the_precise_one(monkeypatch, rows, width, dtype, order):
    rng = np.random.default_rng(rows)
    x, y = correlated(rng, rows, width)
    x[:, 0] = rng.normal(size=rows) + (1.7e9 if dtype is np.float64 else 1e4)
    problem = posed(np.array(x, dtype, order=order), y, rng.random(rows) if rows % 2 else None)
    predictor = problem.predictor(rng.normal(size=len(problem.active)))
    precise = measure(problem, predictor, precise=True)
    monkeypatch.setattr(source, "_WORTH_COMPILING", 0)
    plain = measure(problem, predictor, precise=False)
    allowed = plain.gradient_error + plain.row_error * (1 + 2 * np.abs(problem.mean))
    assert (np.abs(plain.gradient - precise.gradient) <= allowed).all()
    assert allowed.max(initial=0) < 1e-7
    assert plain.mean_square == pytest.approx(precise.mean_square, rel=1e-12)


@pytest.mark.parametrize("size", [1, 64, 65, 600])
def test_triangular_routines_undo_a_product(size):
    rng = np.random.default_rng(size)
    upper, vectors = np.triu(rng.normal(size=(size, size))) + size * np.eye(size), rng.normal(size=(size, 3))
    np.testing.assert_allclose(triangular.inverse(upper) @ upper, np.eye(size), atol=1e-13)
    np.testing.assert_allclose(triangular.solve(upper, upper @ vectors), vectors, atol=1e-13)
    np.testing.assert_allclose(triangular.solve_transposed(upper, upper.T @ vectors), vectors, atol=1e-13)


@pytest.mark.parametrize("flaw", ["none", "copy", "near copy"])
def test_a_fold_with_many_columns_gets_the_smallest_least_squares_answer(flaw):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(700, 300)), rng.normal(size=700)
    x[:, 7] = {"none": x[:, 7], "copy": 3 * x[:, 290], "near copy": x[:, 290] + 1e-7 * x[:, 7]}[flaw]
    problem = posed(x, y)
    expected = np.linalg.lstsq((x - x.mean(axis=0)) / x.std(axis=0), y - y.mean(), rcond=1e-12)[0]
    found = minimiser(problem, problem.ridge(0.0)) * problem.target_unit
    assert np.linalg.norm(found - expected) < 1e-6 * np.linalg.norm(expected)


@pytest.mark.parametrize("alpha", [0.0, 0.3])
@pytest.mark.parametrize(("row", "column"), [(3, 5), (10, 500), (400, 599)])
def test_the_slack_sees_an_error_in_any_panel_of_the_whitener(alpha, row, column):
    rng = np.random.default_rng(1)
    problem = posed(rng.normal(size=(900, 600)), rng.normal(size=900), penalty="ridge")
    curvature = factorise(problem, problem.ridge(alpha))
    curvature.whitener[row, column] += 1e-2
    hessian = problem.products[:-1, :-1] + alpha * np.eye(600)
    gap = np.linalg.norm(curvature.whitener.T @ hessian @ curvature.whitener - np.eye(600))
    assert gap <= curvature.slack <= gap * 1.01


def test_a_large_array_is_verified_in_any_layout(monkeypatch):
    x, y = correlated(np.random.default_rng(2), 40_000, 7)
    expected = LinearRegressor().fit(x, y).coef_
    monkeypatch.setattr(source, "_WORTH_COMPILING", 0)
    for layout in x, np.asfortranarray(x), np.repeat(x, 2, axis=1)[:, ::2]:
        model = LinearRegressor().fit(layout, np.repeat(y, 2)[::2])
        assert model.check_.verified
        np.testing.assert_allclose(model.coef_, expected, rtol=1e-10)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("terms", [1, 31, 32, 95, 100_003])
def test_a_careful_product_keeps_to_its_roundings(terms, order):
    rng = np.random.default_rng(terms)
    x, vectors = np.array(rng.random((3, terms)), order=order), rng.random((terms, 2))
    x[0], vectors[:, 0] = 1 / 3, 0.1  # Equal terms round the same way, so their errors add up.
    expected = [[math.fsum(row * vector) for vector in vectors.T] for row in x]
    np.testing.assert_allclose(_pairwise_dot(x, vectors), expected, rtol=(PAIRWISE_ROUNDINGS - 2) * ROUNDOFF)


@pytest.mark.parametrize("layout", [sparse.csr_array, sparse.csc_matrix])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_precise_pass_keeps_rows_sparse_and_every_digit(layout, weighted, monkeypatch):
    rng = np.random.default_rng(5)
    x = rng.normal(size=(300, 12)) * (rng.random((300, 12)) < 0.1) * np.geomspace(1e-6, 1e6, 12)
    x[:, 0], x[:, 1] = 1.7e9 + rng.normal(size=300) / 3, x[:, 2] + 1e-5 * x[:, 1]
    y, weights = 1e6 + x[:, 2] / x[:, 2].std() + rng.normal(size=300), rng.random(300) if weighted else None
    monkeypatch.setattr(residuals, "_sliced", None)
    model = LinearRegressor().fit(layout(x), y, sample_weight=weights)
    assert ExactFit(x, y, weights).scaled_error(model.scaled_coef_) <= min(model.check_.error_bound, 1e-14)
    assert model.check_.verified
