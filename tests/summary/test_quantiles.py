import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from plumbfit.rows import Rows
from plumbfit.summary.quantiles import column_quantiles, row_quantiles

LEVELS = (0.0, 0.1, 0.25, 0.5, 0.75, 0.999, 1.0)


def table(seed, height, width=6):
    """Ties, zeros and NaN, with no column entirely NaN."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(height, width)).round(random.integers(1, 9))
    x[random.random(x.shape) < random.random(width)] = 0
    x[1:][random.random((height - 1, width)) < 0.1] = np.nan
    return x


@pytest.mark.parametrize("height", [1, 2, 7, 100, 2049, 40_000])
@pytest.mark.parametrize("weight", [None, 1.0, 0.1, 1e-300])
@pytest.mark.parametrize("container", [np.array, np.asfortranarray, sparse.csr_array, sparse.csc_matrix])
def test_equal_weights_of_one_or_less_give_numpys_percentile(height, weight, container):
    x = table(height, height)
    weights = None if weight is None else np.full(height, weight)
    assert_array_equal(column_quantiles(container(x), LEVELS, weights), np.nanquantile(x, LEVELS, axis=0))


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_whole_weights_equal_repeating_rows(seed, container):
    x = table(seed, 2 + seed)
    repeats = np.random.default_rng(seed).integers(1 + seed % 2, 6, len(x))
    expected = np.nanquantile(x.repeat(repeats, axis=0), LEVELS, axis=0)
    assert_array_equal(column_quantiles(container(x), LEVELS, repeats.astype(float)), expected)


def test_quantiles_are_continuous_in_the_weights():
    x, weights = table(0, 9), np.arange(1.0, 10.0)
    for nudge in 1 - 1e-9, 1 + 1e-9:
        nudged = column_quantiles(x, LEVELS, weights * nudge)
        assert_allclose(nudged, column_quantiles(x, LEVELS, weights), atol=1e-7)


def test_weights_may_span_all_of_float64():
    x, weights = np.array([[1.0], [2.0], [3.0]]), np.array([5e-324, 1e308, 1e-200])
    assert column_quantiles(x, (0, 0.5, 1), weights).ravel().tolist() == [1, 2, 3]


def test_interpolation_does_not_overflow():
    assert column_quantiles(np.array([[-1.5e308], [1.5e308]]), (0, 0.5, 1)).ravel().tolist() == [
        -1.5e308,
        0,
        1.5e308,
    ]


@pytest.mark.parametrize("height", [3, 5000])
def test_a_column_of_nan_gives_nan(height):
    x = np.full((height, 1), np.nan)
    for matrix, weights in (x, None), (x, np.ones(height)), (sparse.csr_array(x), None):
        assert np.isnan(column_quantiles(matrix, LEVELS, weights)).all()


@pytest.mark.parametrize("period", range(15, 25))
def test_rows_that_mislead_the_sample_still_give_exact_quantiles(period):
    x = (np.arange(8000.0) % period + np.arange(8000) / 1e4)[:, None]
    assert_array_equal(column_quantiles(x, LEVELS), np.quantile(x, LEVELS, axis=0))


def test_a_cell_stored_twice_counts_as_its_sum():
    x = sparse.csc_array(([1.0, 2.0, 5.0], [0, 0, 1], [0, 3]), shape=(3, 1))
    assert column_quantiles(x, (0, 0.5, 1)).ravel().tolist() == [0, 3, 5]
    assert x.nnz == 3


class NoArray:
    def __init__(self, x):
        self.shape, self._x, self.most_read = x.shape, x, 0

    def __getitem__(self, key):
        self.most_read = max(self.most_read, self._x[key].size)
        return self._x[key]


def test_a_tall_table_is_read_a_column_at_a_time():
    x = NoArray(np.zeros((100_000, 16)))
    row_quantiles(Rows.of(x, np.zeros(100_000), None, ()), LEVELS)
    assert x.most_read == 100_000


@pytest.mark.parametrize(
    "container", [np.array, np.asfortranarray, np.float32, np.int8, sparse.csr_array, NoArray]
)
@pytest.mark.parametrize("selection", [range(30), range(5, 25, 2), np.array([1, 4, 5, 20])])
@pytest.mark.parametrize("weighted", [False, True])
def test_only_the_selected_rows_count(container, selection, weighted):
    random = np.random.default_rng(0)
    x = random.integers(-9, 9, (30, 3)).astype(float)
    repeats = random.integers(1, 4, 30) if weighted else np.ones(30, int)
    rows = Rows.of(container(x), x[:, 0], repeats * 1.0 if weighted else None, "abc").select(selection)
    expected = np.quantile(x[selection].repeat(repeats[selection], axis=0), LEVELS, axis=0)
    assert_array_equal(row_quantiles(rows, LEVELS), expected)
