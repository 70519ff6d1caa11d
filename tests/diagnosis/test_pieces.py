"""A table that is read in pieces is explained as it is in memory."""

from dataclasses import astuple

import numpy as np
import polars as pl
import pytest

import plumbfit
from plumbfit.tables import pieces


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=900), rng.lognormal(0, 2, 900)
    columns = {"a": np.where(a > 1.5, np.nan, a), "b": b, "town": rng.choice(list("pqr"), 900)}
    return pl.DataFrame(columns | {"y": a + np.log(b)}, nan_to_null=True)


@pytest.fixture
def folder(table, tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "WHOLE_BYTES", 1000)
    for number, part in enumerate(table.iter_slices(250)):
        part.write_csv(tmp_path / f"{number}.csv")
    return tmp_path


def figures(diagnosis):
    spreads = [(*astuple(column.spread), column.missing) for column in diagnosis.columns if column.spread]
    records = [*spreads, *map(astuple, [*diagnosis.scalers.values(), *diagnosis.leak.models])]
    return [value for record in records for value in record]


def test_the_diagnosis_is_the_same(table, folder):
    whole, in_pieces = (figures(plumbfit.diagnose(data, "y")) for data in (table, folder))
    assert in_pieces == pytest.approx(whole)


def test_quantiles_in_pieces_are_exact_among_zeros_and_extremes(tmp_path):
    rng = np.random.default_rng(0)
    x = rng.choice([-1, 1], 12_000) * 10 ** rng.uniform(-320, 100, 12_000) * (rng.random(12_000) > 0.001)
    for number, part in enumerate(pl.DataFrame({"x": x, "y": rng.normal(size=len(x))}).iter_slices(5000)):
        part.write_parquet(tmp_path / f"{number}.parquet")
    spread = plumbfit.diagnose(tmp_path, "y").columns[0].spread
    assert (spread.low, spread.median, spread.high) == tuple(np.quantile(x, [0, 0.5, 1]))


def test_the_cross_check_gathers_every_piece(folder):
    model = plumbfit.fit(folder, "y", cross_check=True)
    assert [each.cost for each in model.cross_check.values()] == pytest.approx([model.cost] * 3)


def test_a_report_never_replaces_a_piece(folder):
    with pytest.raises(plumbfit.InputError, match="also an input"):
        plumbfit.diagnose(folder, "y", report=folder / "1.csv")
