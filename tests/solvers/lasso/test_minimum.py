"""The two minimisers against the optimality conditions, and the floor against the eigenvalues."""

import numpy as np
import pytest
from scipy import sparse

from plumbfit.solvers.lasso import sparse as by_sweeps
from plumbfit.solvers.lasso.peeling import floor_under
from plumbfit.solvers.lasso.quadratic import minimise, minimise_along
from plumbfit.solvers.lasso.sparse import SparseQuadratic


def violation(gradient, thresholds, b):
    return np.where(b != 0, abs(gradient + thresholds * np.sign(b)), abs(gradient) - thresholds).max()


def test_singular_and_ill_conditioned_problems_are_solved_to_rounding():
    for seed in range(1500):
        rng = np.random.default_rng(seed)
        n, p = rng.integers(2, 60, 2)
        x = rng.normal(size=(n, p)) + rng.choice([0, 1, 30, 1e3]) * rng.normal(size=(n, 1))
        if seed % 3 == 0:
            x[:, p // 2 :] = x[:, : p - p // 2] * rng.choice([1, -1, 2], p - p // 2)
        x = x if seed % 5 else (x > 0.5) * 1.0
        hessian, linear = x.T @ x / n, x.T @ (rng.normal(size=n) + x[:, 0]) / n
        thresholds = np.full(p, abs(linear).max() * 10 ** rng.uniform(-6, 0))
        thresholds[rng.random(p) < 1.5 * rng.random() * (seed % 4 == 0)] = 0
        found = minimise(hessian, linear, thresholds, rng.normal(size=p) * (seed % 2))
        b = found.point
        assert found.converged, seed
        assert abs(b).max() < 1e6, seed
        terms = (abs(hessian) @ abs(b) + abs(linear)).max()
        assert violation(hessian @ b - linear, thresholds, b) <= 1e-12 * terms, seed


@pytest.mark.parametrize("ridge", [0, 1e-6, 1])
@pytest.mark.parametrize("shape", [(30, 70), (400, 200)])
def test_each_point_of_a_path_is_a_minimum(ridge, shape):
    rng = np.random.default_rng(0)
    x = rng.normal(size=shape) + rng.normal(size=(shape[0], 1))
    hessian, linear = x.T @ x / len(x), x.T @ rng.normal(size=len(x)) / len(x)
    thresholds = np.outer(np.geomspace(1, 1e-4, 50), np.full(shape[1], abs(linear).max()))
    found = minimise_along(hessian, linear, ridge * thresholds, thresholds, np.zeros(shape[1]))
    assert found.converged
    assert not found.point[0].any()
    for b, own in zip(found.point, thresholds, strict=True):
        assert violation(hessian @ b + ridge * own * b - linear, own, b) < 1e-12


@pytest.mark.parametrize("factored", [True, False])
@pytest.mark.parametrize("intercept", [True, False])
def test_sparse_columns_reach_the_minimum(monkeypatch, factored, intercept):
    monkeypatch.setattr(by_sweeps, "MOST_FACTORED", 1000 * factored)
    rng = np.random.default_rng(1)
    x = sparse.random_array((80, 150), density=0.06, format="csc", rng=rng)
    weights, pull, start = rng.random(80), rng.normal(size=80), rng.normal(size=150)
    thresholds = np.append(0, np.full(149, 0.3))
    quadratic = SparseQuadratic(x, weights, pull, start, intercept)
    found = quadratic.minimise(np.zeros(150), thresholds)
    forces = pull + weights * (x @ (found.point - start) + quadratic.shift(found.point))
    assert found.converged
    assert violation(x.T @ forces, thresholds, found.point) < 1e-12
    assert (abs(forces.sum()) < 1e-12) == intercept
    cut = quadratic.minimise(np.zeros(150), thresholds, max_iter=3)
    assert (cut.iterations, cut.converged) == (3, False)


def test_the_floor_is_under_the_hessian():
    peeled = 0
    for seed in range(300):
        rng = np.random.default_rng(seed)
        x = rng.normal(rng.choice([0, 3]), size=(60, 20)) * (rng.random((60, 20)) < rng.uniform(0.03, 0.2))
        shares = rng.dirichlet(np.ones(60))
        floor = floor_under(sparse.csc_array(x), shares, bool(seed % 2))
        centred = x - shares @ x * (seed % 2)
        assert np.linalg.eigvalsh((centred.T * shares) @ centred - np.diag(2 * floor))[0] > -1e-14
        peeled += floor.all()
    assert peeled > 100
