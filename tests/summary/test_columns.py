from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from plumbfit.summary.columns import column_moments, column_ranges

EPSILON = np.finfo(float).eps


def awkward(seed):
    """Columns of any unit and offset, with zeros and NaN, and weights of any size or none."""
    random = np.random.default_rng(seed)
    height = random.integers(3, 150)
    x = random.normal(size=(height, 4)) + 10.0 ** random.integers(-2, 14, 4)
    x *= 10.0 ** random.choice([-290, -160, -20, 0, 0, 20, 160, 290], 4)
    x[2:][random.random((height - 2, 4)) < random.choice([0, 0.5], 4)] = 0
    x[2:][random.random((height - 2, 4)) < random.choice([0, 0.8], 4)] = np.nan
    weights = 10.0 ** (random.uniform(-4, 4, height) + random.choice([-280, 0, 280]))
    return x, weights if seed % 2 else None


def assert_exact(moments, x, weights):
    for j, column in enumerate(x.T):
        present = np.flatnonzero(~np.isnan(column))
        unit = Fraction(moments.unit[j])
        pairs = [
            (Fraction(column[i]) / unit, Fraction(1 if weights is None else weights[i])) for i in present
        ]
        total = sum(w for _, w in pairs)
        mean = sum(w * value for value, w in pairs) / total
        variance = float(sum(w * (value - mean) ** 2 for value, w in pairs) / total)
        mean_error = Fraction(moments.origin[j]) / unit + Fraction(moments.offset[j]) - mean
        assert abs(mean_error) <= 16 * EPSILON * variance**0.5
        assert_allclose(moments.variance[j], variance, rtol=64 * EPSILON)
        assert_allclose(moments.weight[j], float(total), rtol=16 * EPSILON)
    assert_array_equal([moments.low, moments.high], [np.nanmin(x, axis=0), np.nanmax(x, axis=0)])


@pytest.mark.parametrize("seed", range(24))
def test_moments_match_exact_fractions(seed):
    x, weights = awkward(seed)
    for container in np.array, np.asfortranarray, sparse.csr_array, sparse.csc_array:
        assert_exact(column_moments(container(x), weights), x, weights)


@pytest.mark.parametrize("seed", range(24))
def test_merging_equals_one_pass(seed):
    x, weights = awkward(seed)
    halves = [column_moments(x[rows], None if weights is None else weights[rows]) for rows in np.s_[:-2, -2:]]
    assert_exact(halves[0].merge(halves[1]), x, weights)


def test_rounding_does_not_grow_with_the_number_of_rows():
    values = np.array([0.1, 0.7, 1.9])
    moments = column_moments(np.tile(values, 700_000)[:, None])
    assert_allclose([moments.mean[0], moments.std[0]], [values.mean(), values.std()], rtol=16 * EPSILON)


@pytest.mark.parametrize("shape", [(1, 700), (700, 1), (300, 515), (4001, 300)])
@pytest.mark.parametrize("order", "CF")
def test_every_cell_is_read_whatever_the_shape(shape, order):
    x = np.random.default_rng(0).normal(size=shape).copy(order)
    for view in x, x[::-1, ::2]:
        assert_array_equal(column_ranges(view), [view.min(axis=0), view.max(axis=0)])
        assert_allclose(column_moments(view).std, view.std(axis=0), rtol=1e-13)


def test_a_cell_stored_twice_counts_as_its_sum():
    x = sparse.csr_array(([1.0, 2.0, 5.0], [0, 0, 0], [0, 2, 3, 3]), shape=(3, 1))
    assert_exact(column_moments(x), x.toarray(), None)
    assert x.nnz == 3
