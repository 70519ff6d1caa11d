"""Standard errors, against statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from solvers.logistic.answers import labelled

from plumbfit.rows import Rows
from plumbfit.solvers import logistic
from plumbfit.solvers.settings import Settings
from plumbfit.summary import Sample


def uncertainty(x, y, robust=False, weights=None, **options):
    rows = Rows.of(x, y.astype(float), weights, [f"x{j}" for j in range(x.shape[1])])
    settings = Settings(classes=int(y.max()) + 1, **options)
    solver = logistic.choose(settings, rows)
    problem = solver.pose(Sample(rows), settings)
    return solver.uncertainty(problem, solver.solve(problem, 0.0), robust)


def peer(model, robust):
    return model.fit(disp=False, tol=1e-12, cov_type="HC0" if robust else "nonrobust")


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("robust", [False, True])
def test_two_classes_with_weights_as_repeated_rows(robust, intercept):
    rng = np.random.default_rng(0)
    (x, y), counts = labelled(rng, 150, 3), rng.integers(4, size=150)
    repeated = sm.add_constant(x, prepend=False) if intercept else x
    expected = peer(sm.Logit(y.repeat(counts), repeated.repeat(counts, axis=0)), robust).bse
    found = uncertainty(x, y, robust, counts.astype(float), intercept=intercept)
    assert found.std_errors[0] == pytest.approx(
        expected if intercept else [*expected, np.nan], rel=1e-8, nan_ok=True
    )
    assert found.degrees_of_freedom == np.inf


@pytest.mark.parametrize("robust", [False, True])
def test_three_classes(robust):
    x, y = labelled(np.random.default_rng(1), 300, 3, 3)
    against_first = peer(sm.MNLogit(y, sm.add_constant(x, prepend=False)), robust).cov_params()
    centring = np.kron((np.eye(3) - 1 / 3)[:, 1:], np.eye(4))
    expected = np.sqrt(np.diag(centring @ against_first @ centring.T)).reshape(3, 4)
    assert uncertainty(x, y, robust).std_errors == pytest.approx(expected, rel=1e-8)


def test_constant_and_redundant_columns_have_none():
    x, y = labelled(np.random.default_rng(2), 200, 3)
    errors = uncertainty(np.column_stack([x, 2 * x[:, 0], np.ones(200)]), y).std_errors[0]
    assert np.isnan(errors[[0, 3, 4]]).all()
    assert errors[[1, 2, 5]] == pytest.approx(uncertainty(x, y).std_errors[0, 1:])


def test_separated_classes_have_none():
    assert uncertainty(np.arange(8.0)[:, None], np.arange(8) // 4) is None
