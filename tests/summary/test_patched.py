"""A patched matrix, against the array that it stands for."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from plumbfit.rows import Rows
from plumbfit.rows.arrays import ROUNDOFF
from plumbfit.summary import CrossProducts, Moments, Sample
from plumbfit.summary.compressed import framed
from plumbfit.summary.patched import Patched
from plumbfit.summary.patched_lines import lines_of
from plumbfit.summary.quantiles import column_quantiles

ROWS, LEVELS = 300, (40, 25)


def both_forms(seed, unit=1.0):
    """A number, and two categories with few gaps, many or nothing else. One level may be in most rows."""
    rng = np.random.default_rng(seed)
    number = (rng.normal(size=(ROWS, 1)) + rng.choice([0, 1e9])) * unit
    marks = rng.random((ROWS, 2)) < [rng.choice([0, 0.05]), rng.choice([0.4, 1], p=[0.8, 0.2])]
    shares = [rng.dirichlet(np.append(rng.choice([1, 500]), np.ones(count - 1))) for count in LEVELS]
    levels = [rng.multinomial(1, own, ROWS) * ~marks[:, [at]] for at, own in enumerate(shares)]
    patches = sparse.block_diag([np.zeros((0, 1)), shares[0][None], shares[1][None]], format="csr")
    filled = [np.where(marks[:, [at]], shares[at], levels[at]) for at in range(2)]
    stored = sparse.csr_array(np.hstack([number, *levels, marks]))
    return Patched(stored, sparse.csr_array(patches)), np.hstack([number, *filled]), rng


@pytest.mark.parametrize("seed", range(6))
def test_every_way_of_reading_it_gives_the_same_cells(seed):
    x, cells, rng = both_forms(seed)
    np.testing.assert_array_equal(x.toarray(), cells)
    np.testing.assert_array_equal(x[5:90].tocsr().toarray(), cells[5:90])
    np.testing.assert_array_equal(x[:, np.array([0, 7, 50])].toarray(), cells[:, [0, 7, 50]])
    origin, divisor = rng.random(66) * (rng.random(66) < 0.2), 2.0 ** rng.integers(-5, 5, 66)
    np.testing.assert_array_equal(framed(x, origin, divisor).toarray(), (cells - origin) / divisor)


@pytest.mark.parametrize("careful", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_its_products_are_those_of_the_cells(seed, careful):
    x, cells, rng = both_forms(seed, unit=1e-9)
    lines, vector, weights = lines_of(x), rng.random(66), rng.random(ROWS)
    pairs = [
        (x @ vector, cells @ vector),
        (lines.dots(vector, careful=careful), cells @ vector),
        (lines.dots(vector, squared=True), cells**2 @ vector),
        (lines.combined(weights, careful=careful), weights @ cells),
        (lines.combined(weights, squared=True), weights @ cells**2),
        (lines.there_and_back(vector, -1.0, weights), (weights * (cells @ vector + 1)) @ cells),
        (lines.outer(weights, careful=careful), (cells.T * weights) @ cells),
    ]
    for found, expected in pairs:
        np.testing.assert_allclose(found, expected, rtol=1e-12, atol=1e-20)


@pytest.mark.parametrize("kind", [Moments, CrossProducts])
@pytest.mark.parametrize("seed", range(16))
def test_its_summary_is_that_of_the_cells(seed, kind):
    x, cells, rng = both_forms(seed, unit=[1, 1e250][seed % 2])
    weights = 10.0 ** rng.uniform(-6, 6, ROWS) if seed // 8 else None
    rows = Rows.of(cells, rng.normal(size=ROWS), weights, []).select(np.arange(0, ROWS, 2))
    expected, found = (Sample(each).summary(kind) for each in (rows, replace(rows, x=x)))
    for name in ("low", "high", "constant"):
        np.testing.assert_array_equal(getattr(found, name), getattr(expected, name))
    spreads, tolerance = np.sqrt(expected.variance), (expected.roundings + found.roundings) * ROUNDOFF
    assert (np.abs(found.mean_from(expected.origin) - expected.offset) <= tolerance * spreads).all()
    sizes = spreads**2 if kind is Moments else np.outer(spreads, spreads)
    assert (np.abs(found.second - expected.second) <= tolerance * sizes).all()


@pytest.mark.parametrize("seed", range(12))
def test_its_quantiles_are_those_of_the_repeated_rows(seed):
    x, cells, rng = both_forms(seed)
    counts, levels = rng.integers(1, 4, ROWS) if seed % 2 else None, [0, 0.25, 0.5, 0.6, 0.75, 0.99, 1]
    expected = np.quantile(cells.repeat(1 if counts is None else counts, axis=0), levels, axis=0)
    found = column_quantiles(x, levels, None if counts is None else counts.astype(float))
    np.testing.assert_allclose(found, expected, rtol=1e-12)


def test_centring_rows_that_are_nearly_all_gaps_fills_in_nothing():
    x, cells, _ = both_forms(0)
    gaps = np.flatnonzero(x.stored[:, [-1]].toarray())
    rows = np.append(gaps, np.setdiff1d(np.arange(ROWS), gaps)[0])
    origin = np.append(np.zeros(41), cells[rows, 41:].mean(axis=0))
    centred = framed(x[rows], origin)
    np.testing.assert_array_equal(centred.toarray(), cells[rows] - origin)
    assert centred.nnz <= 6 * len(rows)
