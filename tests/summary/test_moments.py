import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from oracles import correlated, fractions
from scipy import sparse
from threadpoolctl import threadpool_limits

from plumbfit import InputError, LinearRegressor
from plumbfit.rows import Rows, source
from plumbfit.rows.arrays import ROUNDOFF
from plumbfit.summary import CrossProducts, Factor, Moments, Sample


def covariance(summary):
    second = summary.second
    return second.T @ second if isinstance(summary, Factor) else second


@pytest.mark.parametrize("kind", [Moments, CrossProducts, Factor])
@pytest.mark.parametrize("seed", range(25))
def test_any_way_of_merging_gives_the_exact_moments_within_the_stated_rounding(kind, seed):
    rng = np.random.default_rng(seed)
    table = (rng.normal(size=(24, 4)) + rng.choice([0, 1e9, 1e14], 4)) * 10.0 ** rng.uniform(-250, 250, 4)
    table[: rng.integers(12), 0] = 0
    weights = [np.ones(24), rng.random(24), 10.0 ** rng.uniform(-20, 20, 24)][seed % 3]
    rows = Rows.of(table[:, :-1], table[:, -1], weights if seed % 3 else None, [])
    pieces = np.split(np.arange(24), np.sort(rng.choice(np.arange(1, 24), seed % 6, replace=False)))
    summary = Sample([Sample(rows.select(piece)) for piece in pieces]).summary(kind)

    shares = fractions(weights) / fractions(weights).sum()
    exact = fractions(table) / fractions(summary.unit)
    centred = exact - shares @ exact
    expected = ((centred.T * shares) @ centred).astype(float)
    spreads, tolerance = np.sqrt(expected.diagonal()), summary.roundings * ROUNDOFF
    assert np.abs(summary.variance / spreads**2 - 1).max() <= tolerance
    if kind is not Moments:
        assert np.abs((covariance(summary) - expected) / np.outer(spreads, spreads)).max() <= tolerance
    mean = fractions(summary.origin) / fractions(summary.unit) + fractions(summary.offset)
    assert np.abs((mean - shares @ exact).astype(float) / spreads).max() <= tolerance
    assert (summary.low == table.min(axis=0)).all()
    assert (summary.high == table.max(axis=0)).all()


@pytest.mark.parametrize(
    "form",
    [
        np.asarray,
        np.asfortranarray,
        np.float32,
        np.int64,
        sparse.csr_array,
        lambda x: np.repeat(x, 2, axis=1)[:, ::2],
    ],
)
@pytest.mark.parametrize("width", [3, 70])
def test_every_layout_and_type_gives_the_same_summary(form, width):
    rng = np.random.default_rng(0)
    table = rng.integers(-1000, 5000, size=(1_500_000 // (width + 6), width + 1)).astype(float)
    rows = Rows.of(form(table[:, :-1].copy()), table[:, -1], None, [])
    for selection in (rows.selection, np.flatnonzero(table[:, 0] > 0)):
        summary = Sample(rows.select(selection)).summary(CrossProducts)
        found = summary.second * np.outer(summary.unit, summary.unit)
        np.testing.assert_allclose(found, np.cov(table[selection].T, bias=True), atol=1e-6)


def test_the_number_of_threads_changes_no_bit():
    rows = Rows.of(*correlated(np.random.default_rng(1), 300_000, 5), None, [])
    with threadpool_limits(1):
        alone = Sample(rows).summary(CrossProducts)
    assert (Sample(rows).summary(CrossProducts).second == alone.second).all()


@pytest.mark.parametrize("options", [{}, {"penalty": "ridge"}])
@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, np.float32])
def test_a_fit_makes_no_copy_of_x(options, form):
    x, y = correlated(np.random.default_rng(2), 200_000, 100)
    x = form(x)
    tracemalloc.start()
    with threadpool_limits(2):
        LinearRegressor(**options).fit(x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 5


@pytest.mark.parametrize(("value", "word"), [(np.inf, "inf"), (-np.inf, "inf"), (np.nan, "NaN")])
@pytest.mark.parametrize("row", [0, 77, 99_999])
def test_a_value_that_is_not_finite_is_refused_by_name(value, word, row):
    x = np.ones((100_000, 2))
    x[row, 1] = value
    with pytest.raises(InputError, match=f"'b' contains {word}"):
        Sample(Rows.of(x, x[:, 0], None, ["a", "b"])).summary(CrossProducts)


@pytest.mark.parametrize(("dtype", "order"), [(np.float64, "C"), (np.float64, "F"), (np.float32, "C")])
@pytest.mark.parametrize("width", [1, 2, 3, 4, 9, 14])
@pytest.mark.parametrize("kind", [Moments, CrossProducts])
def test_the_compiled_loops_agree_with_numpy(monkeypatch, kind, width, dtype, order):
    rng = np.random.default_rng(width)
    x, y = correlated(rng, 3001 + width, width)
    x = np.array(x, dtype, order=order)
    rows = Rows.of(x, y, rng.random(len(y)) if width % 2 else None, "abcdefghijklmn")
    rows = rows.select(np.flatnonzero(y > np.median(y))) if width % 3 else rows
    plain = Sample(rows).summary(kind)
    monkeypatch.setattr(source, "_WORTH_COMPILING", 0)
    compiled = Sample(rows).summary(kind)
    np.testing.assert_array_equal([compiled.low, compiled.high], [plain.low, plain.high])
    np.testing.assert_allclose(compiled.mean, plain.mean, rtol=1e-12)
    np.testing.assert_allclose(compiled.second, plain.second, rtol=1e-11)
    for bad, word in (np.nan, "NaN"), (-np.nan, "NaN"), (-np.inf, "inf"):
        x[rows.index[1], 0] = bad
        with pytest.raises(InputError, match=f"'a' contains {word}"):
            Sample(rows).summary(kind)


@pytest.mark.parametrize("kind", [Moments, CrossProducts])
@pytest.mark.parametrize("seed", range(8))
def test_mostly_empty_rows_give_the_summary_of_the_filled_in_ones(kind, seed):
    rng = np.random.default_rng(seed)
    n = [30, 200][seed % 2]
    x = rng.normal(size=(n, 60)) * (rng.random((n, 60)) < 0.04)
    x[:, 0], x[:, 1] = 1.7e9 + rng.normal(size=n), rng.random(n) < 0.9
    x *= 10.0 ** (rng.uniform(-1, 1, 60) * [3, 250][seed % 4 // 2])
    rows = Rows.of(x, 1e6 + rng.normal(size=n), rng.random(n) if seed // 4 else None, [])
    expected, found = (Sample(each).summary(kind) for each in (rows, replace(rows, x=sparse.csr_array(x))))
    spreads = np.sqrt(expected.variance)
    tolerance = (expected.roundings + found.roundings) * ROUNDOFF
    assert (found.low == expected.low).all()
    assert (found.high == expected.high).all()
    assert (np.abs(found.mean_from(expected.origin) - expected.offset) <= tolerance * spreads).all()
    sizes = spreads**2 if kind is Moments else np.outer(spreads, spreads)
    assert (np.abs(found.second - expected.second) <= tolerance * sizes).all()


def test_the_rounding_of_sparse_cross_products_does_not_grow_with_the_rows():
    """Ten rows, over and over, round every plain sum the same way each time."""
    few, repeats = np.zeros((10, 41)), 50_000
    few[:, [0, 1, -1]], few[:, 2:12] = np.random.default_rng(0).normal(size=(10, 3)), np.eye(10) * 0.1
    x = sparse.csr_array(few[:, :-1])[np.tile(np.arange(10), repeats)]
    summary = Sample(Rows.of(x, np.tile(few[:, -1], repeats), None, [])).summary(CrossProducts)
    exact = fractions(few) / fractions(summary.unit)
    centred = exact - exact.sum(axis=0) / 10
    expected = (centred.T @ centred / 10).astype(float)
    spreads = np.sqrt(expected.diagonal())
    assert summary.roundings < 2000
    assert (np.abs(summary.second - expected) <= 16 * ROUNDOFF * np.outer(spreads, spreads)).all()


def test_a_union_of_light_rows_is_read_and_not_merged():
    rng = np.random.default_rng(0)
    x = sparse.random_array((300, 200), density=0.01, rng=rng, format="csr")
    rows = Rows.of(x, rng.normal(size=300), None, [])
    pieces = [Sample(rows.select(range(start, 300, 3))) for start in range(2)]
    summary, kept = Sample(pieces).summary(CrossProducts), np.arange(300) % 3 < 2
    expected = np.cov(np.column_stack([x.toarray(), rows.y])[kept].T, bias=True)
    np.testing.assert_allclose(summary.second * np.outer(summary.unit, summary.unit), expected, atol=1e-15)
    assert not any(piece._summaries for piece in pieces)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("value", "word"), [(-np.inf, "inf"), (np.nan, "NaN")])
def test_wide_rows_refuse_what_is_not_finite(form, value, word):
    x, names = np.eye(1000, 5000), [f"c{j}" for j in range(5000)]
    with pytest.raises(InputError, match=f"target contains {word}"):
        Sample(Rows.of(form(x), np.append(np.ones(999), value), None, names)).summary(Moments)
    x[5, 77] = value
    with pytest.raises(InputError, match=f"'c77' contains {word}"):
        Sample(Rows.of(form(x), np.ones(1000), None, names)).summary(Moments)


def test_subnormal_weights_merge_as_any_others_do():
    rows = Rows.of(np.array([[1.0], [2.0], [6.0]]), np.zeros(3), np.array([1, 1, 2]) * 5e-324, [])
    summary = Sample([Sample(rows.select(range(2))), Sample(rows.select(range(2, 3)))]).summary(Moments)
    assert (summary.mean[0], summary.std[0] ** 2) == pytest.approx((3.75, 5.1875))
