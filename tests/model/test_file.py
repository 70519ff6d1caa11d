import json
from pathlib import Path

import numpy as np
import pytest
from oracles import correlated

import plumbfit
from plumbfit import InputError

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
