"""Where the scalers must be right although the usual formulas are not."""

import re
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from threadpoolctl import threadpool_limits

from plumbfit import MinMaxScaler, RobustScaler, StandardScaler

every_scaler = pytest.mark.parametrize("scaler", [StandardScaler, MinMaxScaler, RobustScaler])
incremental = pytest.mark.parametrize("scaler", [StandardScaler, MinMaxScaler])


def column(*values):
    return np.array(values, dtype=float)[:, None]


@every_scaler
def test_constant(scaler):
    x = np.full((100, 2), 1413.71)
    fitted = scaler().fit(x)
    assert not fitted.transform(x).any()
    assert_allclose(fitted.transform([[1500, 1500]]), 86.29, rtol=1e-14)


@every_scaler
@pytest.mark.parametrize(
    "values", [[7.7e22] * 7, [1000.1 + 0.2, 1000.3, 1000.3], [0.0] * 3, [1.7e308] * 2, [3.0]]
)
def test_large_constants_and_rounding_noise_become_exactly_zero(scaler, values):
    fitted = scaler().fit(column(*values))
    assert not fitted.transform(column(*values)).any()
    assert fitted.scale_.tolist() == [1]


@every_scaler
def test_a_constant_that_is_mostly_missing_becomes_exactly_zero(scaler):
    x = np.full((1000, 1), np.nan)
    x[1:8] = 0.1
    assert not scaler().fit_transform(x)[1:8].any()


@incremental
def test_rounding_noise_across_batches_is_constant(scaler):
    fitted = scaler().partial_fit(column(1000.1 + 0.2)).partial_fit(column(1000.3, 1000.3))
    assert not fitted.transform(column(1000.1 + 0.2, 1000.3)).any()


def test_an_uncentred_constant_is_left_as_it_is():
    x = column(1000.1 + 0.2, 1000.3, 1000.3)
    assert_array_equal(StandardScaler(with_mean=False).fit_transform(x), x)
    assert_array_equal(RobustScaler(with_centering=False, unit_variance=True).fit_transform(x), x)


def test_tiny_unit():
    assert_allclose(
        MinMaxScaler().fit_transform(column(1.6e-19, 3.2e-19, 8e-19)), column(0, 0.25, 1), rtol=1e-15
    )


def test_huge_unit():
    expected = column(-0.925820099773, -0.462910049886, 1.38873014966)
    assert_allclose(StandardScaler().fit_transform(column(1e160, 2e160, 6e160)), expected, rtol=1e-11)


@incremental
@pytest.mark.parametrize("order", [1, -1])
def test_empty_batch(scaler, order):
    x, fitted = column(1, 2, 6), scaler()
    for batch in [x, column(np.nan, np.nan)][::order]:
        fitted.partial_fit(batch)
    assert_array_equal(fitted.transform(x), scaler().fit_transform(x))


@every_scaler
def test_a_column_with_no_values_learns_nan(scaler):
    fitted = scaler().fit([[np.nan, 1.0], [np.nan, 2.0]])
    assert np.isnan(fitted.scale_).tolist() == [True, False]
    assert np.isnan(fitted.transform([[1.0, 1.0]])).tolist() == [[True, False]]


def test_no_iqr():
    dollars = column(*[0] * 8, 5e4, 9e4)
    assert_array_equal(RobustScaler().fit_transform(dollars), RobustScaler().fit_transform(100 * dollars))


def test_an_iqr_of_rounding_noise_is_no_iqr():
    assert_allclose(RobustScaler().fit(column(*[1000.1 + 0.2, 1000.3] * 5, 1002.3)).scale_, 2)


def test_a_rare_indicator_is_left_alone_by_robust_scaling():
    x = column(*[0] * 9, 1)
    assert_array_equal(RobustScaler().fit_transform(x), x)


@every_scaler
@pytest.mark.parametrize("power", [-1000, -600, -60, 60, 600, 1020])
def test_no_result_depends_on_the_unit(scaler, power):
    x = np.random.default_rng(0).uniform(-1, 1, (40, 3)) * [15.9, 1, 1] + [0, 9, 0]
    x[:, 0] = np.where(np.arange(40) < 4, 15.9, x[:, 0] / 10 - 14)
    x[5:, 2] = 0
    fitted = scaler().fit(x * 2.0**power)
    scaled = fitted.transform(x * 2.0**power)
    assert_array_equal(scaled, scaler().fit_transform(x))
    assert_allclose(fitted.inverse_transform(scaled) / 2.0**power, x, atol=1e-14)


def test_min_max_loses_nothing_to_an_offset():
    steps = np.arange(30.0)[:, None]
    assert_array_equal(MinMaxScaler().fit_transform(1.7e15 + steps), steps / 29)


@every_scaler
def test_float32_is_worked_in_float64(scaler):
    x = (np.random.default_rng(0).normal(size=(10_001, 3)) + 1e4).astype(np.float32)
    assert_array_equal(scaler().fit_transform(x), scaler().fit_transform(x.astype(float)).astype(np.float32))


@every_scaler
@pytest.mark.parametrize("seed", range(5))
def test_whole_weights_equal_repeating_rows(scaler, seed):
    random = np.random.default_rng(seed)
    x, repeats = random.normal(size=(20, 3)), random.integers(0, 4, 20)
    x[repeats == 0] = 900
    weighted, repeated = scaler().fit(x, sample_weight=repeats), scaler().fit(x.repeat(repeats, axis=0))
    assert_allclose(weighted.transform(x), repeated.transform(x), rtol=1e-14, atol=1e-15)


@every_scaler
def test_a_row_of_weight_zero_does_not_stop_a_column_being_constant(scaler):
    assert scaler().fit_transform(column(5, 5, 7), sample_weight=[1, 2, 0]).ravel().tolist() == [0, 0, 2]


@pytest.mark.parametrize(
    ("scaler", "container"),
    [
        (StandardScaler(), np.array),
        (StandardScaler(), np.asfortranarray),
        (StandardScaler(with_mean=False), sparse.csr_array),
        (MinMaxScaler(), np.array),
        (RobustScaler(), np.array),
    ],
)
def test_the_number_of_threads_changes_no_bit(scaler, container):
    x = container(np.random.default_rng(0).normal(size=(80_001, 21)))
    together = scaler.fit_transform(x)
    with threadpool_limits(1):
        assert (scaler.fit_transform(x) != together).sum() == 0


@pytest.mark.parametrize(
    "name", ["Lew", "Lottery", "Mavro", "Michelso", "NumAcc1", "NumAcc2", "NumAcc3", "NumAcc4", "PiDigits"]
)
def test_nist_means_and_deviations_reach_the_float64_ceiling(reference, name):
    path = reference / "nist" / f"{name}.dat"
    certified = [float(re.search(rf"{label}:\s+(\S+)", path.read_text())[1]) for label in ("ybar", r"\bs")]
    x = np.loadtxt(path, skiprows=60)
    values = [Fraction(value) for value in x]
    mean = sum(values) / len(x)
    ceiling = [float(mean), float(sum((value - mean) ** 2 for value in values) / (len(x) - 1)) ** 0.5]

    fitted = StandardScaler().fit(x[:, None])
    found = [fitted.mean_[0], fitted.scale_[0] * (len(x) / (len(x) - 1)) ** 0.5]
    assert_allclose(found, ceiling, rtol=1e-15)
    assert_allclose(found, certified, rtol=1e-8)
