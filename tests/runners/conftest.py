from itertools import pairwise

import numpy as np
import polars as pl
import pytest

from plumbfit.rows import store
from plumbfit.tables import pieces
from plumbfit.tables.sources import stretches


@pytest.fixture(scope="session")
def table():
    """Gaps, a rare level, an offset, a redundant pair, groups, times, weights and three kinds of target."""
    rng, rows = np.random.default_rng(0), 12_000
    a, b = rng.normal(size=(2, rows))
    town = rng.choice(
        ["north", "south", "east, far", 'the "west"', "x", "y"], rows, p=[0.4, 0.3, 0.2, 0.0994, 3e-4, 3e-4]
    )
    y = 20 + 2 * a - b + (town == "south") + rng.normal(size=rows)
    columns = {
        "a": np.where(rng.random(rows) < 0.1, np.nan, a),
        "stamp": 1.7e9 + np.round(1000 * b),
        "town": [None if rng.random() < 0.05 else level for level in town],
        "shop": [f"s{number}" for number in rng.integers(0, 300, rows)],
        "day": np.datetime64("2020-01-01") + np.sort(rng.integers(0, 900, rows)),
        "w": rng.integers(0, 4, rows) * 0.5,
        "y": np.where(rng.random(rows) < 0.01, np.nan, y),
        "sold": np.where(y > 21, "yes", "no"),
        "grade": np.array(["low", "mid", "high"])[np.digitize(y, [19, 22])],
    }
    return pl.DataFrame(columns, nan_to_null=True)


@pytest.fixture(scope="session")
def folder(table, tmp_path_factory):
    """The table in parts of very different sizes, one of them empty."""
    folder, cuts = tmp_path_factory.mktemp("parts"), [0, 3, 1000, 1000, 7001, 7008, *range(8000, 12_001, 800)]
    for number, (start, stop) in enumerate(pairwise(cuts)):
        table[start:stop].write_csv(folder / f"part-{number}.csv")
    (folder / "_SUCCESS").touch()
    return folder


@pytest.fixture
def small_pieces(monkeypatch):
    """Files of a few hundred kB are cut up, and spill to disk, as those of many GB are."""
    monkeypatch.setattr(pieces, "WHOLE_BYTES", 60_000)
    monkeypatch.setattr(pieces, "WHOLE_CELLS", 1000)
    monkeypatch.setattr(pieces, "_CELLS_IN_PIECE", 20_000)
    monkeypatch.setattr(stretches, "STRETCH_BYTES", 70_000)
    monkeypatch.setattr(store, "MEMORY_BUDGET", 200_000)


FEATURES = {"features": "a,stamp,town"}
FITS = [
    {"target": "y", **FEATURES},
    {"target": "y", **FEATURES, "penalty": "ridge", "weights": "w", "scaler": "robust", "folds": 3},
    {"target": "y", **FEATURES, "penalty": "lasso", "groups": "shop", "test_size": 0.2},
    {"target": "y", **FEATURES, "solver": "gd", "tol": 1e-11, "time": "day", "log_target": True},
    {
        "target": "y",
        **FEATURES,
        "derive": ["month = month(day)", "twice = 2 * stamp"],
        "categorical": "month",
    },
    {"target": "y", "features": "stamp", "folds": "loo", "robust_errors": True},
    {"target": "sold", **FEATURES, "alpha": 0.001, "test_size": 0.3},
    {"target": "sold", **FEATURES, "penalty": "none", "weights": "w", "folds": 2},
    {"target": "grade", **FEATURES, "penalty": "lasso", "alpha": 0.01, "folds": 2},
]


@pytest.fixture(params=FITS, ids=lambda options: "-".join(list(options)[2:]) or "plain")
def options(request):
    return request.param


@pytest.fixture(
    params=[
        {"target": "y", "weights": "w", "test_size": 0.2},
        {"target": "y", "penalty": "lasso", "alpha": 0.01, "time": "day", "scaler": "robust"},
        {"target": "y", "penalty": "ridge", "folds": 3},
        {"target": "sold", "alpha": 0.01, "folds": 2},
    ],
    ids=lambda options: "-".join(list(options)[1:]),
)
def with_levels(request):
    return {"features": "a,stamp,town,shop", **request.param}


@pytest.fixture(scope="session")
def assert_same():
    def numbers(value):
        if isinstance(value, dict):
            return [number for each in value.values() for number in numbers(each)]
        return [] if value is None else [value]

    def assert_same(model, expected):
        one, other = model.to_dict(), expected.to_dict()
        assert (one["rows"], one["check"]["verified"]) == (other["rows"], True)
        assert [each.name for each in model.features] == [each.name for each in expected.features]
        for key in ("intercept", "scaled_coefficients", "std_errors", "alpha", "cv", "cv_baseline", "test"):
            assert numbers(one[key]) == pytest.approx(numbers(other[key]), rel=1e-9, abs=1e-9), key
        assert {each.code for each in model.findings} == {each.code for each in expected.findings}

    return assert_same
