import math

import numpy as np
import pytest
from oracles import fractions
from scipy import sparse

from plumbfit.rows import Rows
from plumbfit.solvers.columns import StandardColumns
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.settings import Settings
from plumbfit.summary import Moments, Sample


def posed(seed, form):
    """Mostly zeros, with an empty column, a constant one and a timestamp; some rows have weight 0."""
    rng = np.random.default_rng(seed)
    n, p = [(20, 50), (50, 30)][seed % 2]
    x = rng.normal(size=(n, p)) * (rng.random((n, p)) < [0.04, 0.5][seed % 3 == 0])
    x[:, 0], x[:, 1], x[:, 2] = 0, 7, 1.7e9 + rng.random(n)
    x *= 10.0 ** (rng.uniform(-1, 1, p) * [3, 250][seed % 4 == 0])
    weights = [None, rng.random(n) * (rng.random(n) < 0.8)][seed % 5 > 1]
    rows = Rows.of(form(x), rng.normal(size=n), weights, [])
    problem = Problem(Sample(rows), Settings(intercept=seed % 7 > 0), Moments)
    active = problem.active
    shifted = fractions(x[rows.index][:, active]) - fractions(problem.origin[active])
    exact = shifted / fractions(problem.reach[active]) / fractions(problem.spread) - fractions(problem.mean)
    return StandardColumns(problem), exact, rng


FORMS = [np.asarray, np.asfortranarray, sparse.csr_array, sparse.csc_matrix]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("seed", range(8))
def test_products_are_within_their_bounds(form, seed):
    columns, exact, rng = posed(seed, form)
    v, beta = (rng.normal(size=size) for size in columns.shape)
    for careful in (False, True):
        error = (fractions(columns.times(beta, careful=careful)) - exact @ fractions(beta)).astype(float)
        assert math.sqrt(columns.shares @ error**2) <= columns.times_error(beta, careful=careful) < 1e-11
        error = fractions(columns.transposed_times(v, careful=careful)) - fractions(v) @ exact
        assert (np.abs(error) <= columns.transposed_times_error(v, careful=careful)).all()


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("seed", range(8))
def test_it_acts_as_the_filled_in_matrix_would(form, seed):
    columns, exact, rng = posed(seed, form)
    a = exact.astype(float)
    v, beta = (rng.random((size, 3)) for size in columns.shape)
    assert columns.shares @ a**2 == pytest.approx(1, rel=1e-12)
    assert columns.times(beta) == pytest.approx(a @ beta, abs=1e-12)
    assert columns.transposed_times(v) == pytest.approx(a.T @ v, abs=1e-12)
    assert columns.squares(v[:, 0]) == pytest.approx(v[:, 0] @ a**2, rel=1e-12)
    matrix, means = columns.take(np.array([3, 0]))
    assert sparse.csc_array(matrix).toarray() - means == pytest.approx(a[:, [3, 0]], abs=1e-13)
