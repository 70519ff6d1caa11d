import json
import random
import warnings
from contextlib import suppress
from copy import deepcopy
from functools import reduce
from itertools import product
from operator import delitem, getitem, setitem
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from oracles import correlated

import plumbfit
from plumbfit import InputError
from plumbfit.model.file import MODEL

SAVED = Path(__file__).parent / "saved"


@pytest.fixture
def table():
    x, y = correlated(np.random.default_rng(0), 40, 3)
    return {"a": x[:, 0] + 1.7e12, "é\n": x[:, 1] * 1e-200, "c": x[:, 2], "same": np.ones(40), "y": y}


@pytest.fixture
def path(table, tmp_path):
    plumbfit.fit(table, "y", output=tmp_path / "model.json")
    return tmp_path / "model.json"


@pytest.mark.parametrize(
    "options", [{}, {"penalty": "ridge", "test_size": 0.25}, {"solver": "gd", "max_iter": np.int64(999)}]
)
def test_a_model_reloads_whole_with_identical_predictions(table, tmp_path, options):
    model = plumbfit.fit(table, "y", **options)
    model.save(tmp_path / "model.json")
    loaded = plumbfit.load(tmp_path / "model.json")
    assert (loaded.predict(table) == model.predict(table)).all()
    assert (loaded.to_dict(), repr(loaded)) == (model.to_dict(), repr(model))


def test_every_truncation_is_refused(path):
    whole = path.read_bytes().rstrip()
    for length in range(0, len(whole), 23):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match="damaged"):
            plumbfit.load(path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 99, "equations": "new"}, "newer plumbfit"),
        ({"format": "other"}, "not a plumbfit model"),
        ({"features": []}, "do not match"),
        ({"rows": "many"}, "rows"),
        ({"recipe": {"inputs": [{"name": "a", "kind": "text", "digits": 10**9}]}}, "format"),
        ({"recipe": {"inputs": [{"name": "a", "kind": "number", "decimal": ";"}]}}, "format"),
        ({"cv": {"method": "", "rows": 1, "scores": {"r2": 1}, "baseline": {}}}, "baseline"),
        ({"settings": {"scaler": "other"}}, "scaler"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused(path, change, message):
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=message):
        plumbfit.load(path)


@pytest.mark.parametrize("content", [b"\x80\x04\x95pickle", b"[" * 100_000, b"[1, 2]", b'{"a": ' * 100_000])
def test_other_files_are_refused(path, content):
    path.write_bytes(content)
    with pytest.raises(InputError, match="not a plumbfit model"):
        plumbfit.load(path)


@pytest.mark.parametrize(
    "saved", sorted(SAVED.glob("v*/*.model.json")), ids=lambda path: f"{path.parent.name}-{path.stem}"
)
def test_a_model_from_every_format_version_opens_whole(saved):
    """These files are never written again. Beside each is what it held and predicted when it was saved."""
    model, expected = (
        plumbfit.load(saved),
        json.loads(saved.with_suffix("").with_suffix(".expected.json").read_text()),
    )
    found, rows = model.to_dict(), saved.with_name("new.csv")
    for key in ("rows", "intercept", "coefficients", "std_errors", "alpha", "cv", "check", "findings"):
        assert found[key] == expected["results"][key]
    with warnings.catch_warnings(action="ignore", category=plumbfit.DataWarning):
        if not model.target.classes:
            assert model.predict(rows) == pytest.approx(expected["predictions"], rel=1e-13)
        else:
            assert model.predict(rows).tolist() == expected["predictions"]
            assert model.predict_proba(rows) == pytest.approx(np.array(expected["probabilities"]), rel=1e-12)
        if "interval" in expected:
            assert np.array(model.predict_interval(rows)) == pytest.approx(
                np.array(expected["interval"]), rel=1e-12
            )


def test_the_current_format_version_has_saved_models():
    assert list(SAVED.glob(f"v{MODEL.version}/*.model.json"))


JUNK = [None, True, -1, 0, 2**70, 1e308, -1e-320, "", "x = y", [], [[]], [0.5], {}]


def places(value, path=()):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value[:2]) if isinstance(value, list) else ()
    )
    return [path, *(place for key, child in children for place in places(child, (*path, key)))]


@pytest.mark.parametrize("name", ["regression", "classes"])
def test_a_file_with_values_changed_or_removed_works_or_is_refused(name, tmp_path):
    """Each value becomes each kind of junk, or is removed; then several are at once."""
    text = (SAVED / "v1" / f"{name}.model.json").read_text()
    rows, refused = pl.read_csv(SAVED / "v1" / "new.csv"), 0
    changes = list(product(places(json.loads(text))[1:], [*JUNK, ...]))
    rng = random.Random(0)
    for together in [*zip(changes), *(rng.sample(changes, 3) for _ in range(300))]:
        fields = json.loads(text)
        for (*parents, key), junk in together:
            with suppress(LookupError, TypeError):  # An earlier change took the place away.
                parent = reduce(getitem, parents, fields)
                delitem(parent, key) if junk is ... else setitem(parent, key, deepcopy(junk))
        (tmp_path / "model.json").write_text(json.dumps(fields))
        try:
            with warnings.catch_warnings(action="ignore"):
                model = plumbfit.load(tmp_path / "model.json")
                assert len(model.predict(rows)) == len(rows)
                assert model.inference is None or len(model.predict_interval(rows)[0]) == len(rows)
                assert json.dumps(model.to_dict(), allow_nan=False)
        except InputError:
            refused += 1
    assert refused


def test_a_path_may_start_at_home(table, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    model = plumbfit.fit(table, "y", output="~/model.json")
    assert (tmp_path / "model.json").exists()
    assert plumbfit.load("~/model.json").coefficients == model.coefficients


@pytest.mark.parametrize("mode", ["r", "rb"])
def test_an_open_file_is_read_and_never_replaced(tmp_path, mode):
    data = tmp_path / "data.csv"
    data.write_text("x,y\n" + "".join(f"{x},{x * x}\n" for x in range(20)))
    with data.open(mode) as file:
        with pytest.raises(InputError, match="also an input"):
            plumbfit.fit(file, "y", output=data)
        assert plumbfit.fit(file, "y", report=True).coefficients == plumbfit.fit(data, "y").coefficients
    with pytest.raises(InputError, match="closed file"):
        plumbfit.fit(file, "y")
