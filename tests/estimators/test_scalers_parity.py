"""On ordinary data, the scalers and scikit-learn's cannot be told apart."""

import inspect

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import preprocessing
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.linear_model import SGDRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVR

from plumbfit.estimators import scalers

NAMES = ["StandardScaler", "MinMaxScaler", "RobustScaler"]
UNCENTRED = [("StandardScaler", {"with_mean": False}), ("RobustScaler", {"with_centering": False})]
SETTINGS = [
    *[(name, {}) for name in NAMES],
    *UNCENTRED,
    ("StandardScaler", {"with_std": False}),
    ("StandardScaler", {"with_mean": False, "with_std": False}),
    ("MinMaxScaler", {"feature_range": (-2, 3), "clip": True}),
    ("RobustScaler", {"with_scaling": False}),
    ("RobustScaler", {"quantile_range": (10, 80), "unit_variance": True}),
]
CONTAINERS = {
    "float64": np.array,
    "fortran": np.asfortranarray,
    "strided": lambda x: np.repeat(x, 2, axis=1)[:, ::2],
    "float32": np.float32,
    "big-endian": lambda x: x.astype(">f8"),
    "integers": lambda x: (100 * x).astype(np.int32),
    "nan": lambda x: np.where(np.arange(x.size).reshape(x.shape) % 7 == 0, np.nan, x),
    "list": np.ndarray.tolist,
    "pandas": lambda x: pd.DataFrame(x, columns=list("abcd")),
    "mixed pandas": lambda x: pd.DataFrame(x, columns=list("abcd")).astype({"a": "Float64", "c": int}),
    "polars": lambda x: pl.DataFrame(x, schema=list("abcd")),
}


def table(seed, height=50):
    return np.random.default_rng(seed).normal(size=(height, 4)) * [0.1, 1, 30, 200] + [1, -3, 0, 50]


def both(name, **parameters):
    return getattr(scalers, name)(**parameters), getattr(preprocessing, name)(**parameters)


def assert_same(ours, theirs, tolerance=1e-12):
    if sparse.issparse(theirs):
        assert type(ours) is type(theirs)
        assert ours.nnz == theirs.nnz
        ours, theirs = ours.toarray(), theirs.toarray()
    if theirs is None or np.asarray(theirs).dtype == object:
        assert_array_equal(ours, theirs)
    else:
        assert_allclose(ours, theirs, rtol=tolerance, atol=tolerance, strict=True)


def assert_same_fit(ours, theirs, tolerance=1e-12):
    learned = [{key for key in vars(scaler) if key.endswith("_")} for scaler in (ours, theirs)]
    assert learned[0] == learned[1]
    for key in learned[0] - {"n_samples_seen_"}:
        assert_same(getattr(ours, key), getattr(theirs, key), tolerance)
    assert_allclose(getattr(ours, "n_samples_seen_", 0), getattr(theirs, "n_samples_seen_", 0))


@pytest.mark.parametrize("name", NAMES)
def test_parameters_and_methods(name):
    ours, theirs = both(name)
    signatures = [inspect.signature(type(scaler)).parameters.values() for scaler in (ours, theirs)]
    assert [(p.name, p.kind, p.default) for p in signatures[0]] == [
        (p.name, p.kind, p.default) for p in signatures[1]
    ]
    assert {key for key in dir(theirs) if not key.startswith("_")} <= set(dir(ours))
    assert hasattr(ours, "partial_fit") == hasattr(theirs, "partial_fit")


@pytest.mark.parametrize(("name", "parameters"), SETTINGS)
@pytest.mark.parametrize("kind", CONTAINERS)
def test_dense(name, parameters, kind):
    train, new = (CONTAINERS[kind](table(seed)) for seed in (0, 1))
    tolerance = 1e-4 if kind == "float32" else 1e-12
    ours, theirs = (scaler.fit(train) for scaler in both(name, **parameters))
    assert_same_fit(ours, theirs, tolerance)
    assert_same(ours.transform(new), theirs.transform(new), tolerance)
    assert_same(ours.inverse_transform(new), theirs.inverse_transform(new), tolerance)
    assert_array_equal(ours.get_feature_names_out(), theirs.get_feature_names_out())


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("order", "CF")
def test_an_array_large_enough_to_be_cut_up(name, order):
    x = table(0, 400_003).copy(order)
    ours, theirs = (scaler.fit_transform(x) for scaler in both(name))
    assert_same(ours, theirs)
    assert ours.flags.f_contiguous == theirs.flags.f_contiguous


@pytest.mark.parametrize("name", NAMES)
def test_float16_stays_float16(name):
    x = table(0).astype(np.float16)
    assert_same(*(scaler.fit_transform(x) for scaler in both(name)), tolerance=2e-2)


@pytest.mark.parametrize(("name", "parameters"), UNCENTRED)
@pytest.mark.parametrize(
    "container", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array, sparse.lil_matrix]
)
def test_sparse(name, parameters, container):
    x = CONTAINERS["nan"](table(0))
    x[::3] = x[:, 3] = 0
    x = container(x)
    ours, theirs = (scaler.fit(x) for scaler in both(name, **parameters))
    assert_same_fit(ours, theirs)
    assert_same(ours.transform(x), theirs.transform(x))
    assert_same(ours.inverse_transform(x), theirs.inverse_transform(x))


@pytest.mark.parametrize(("name", "parameters"), UNCENTRED)
def test_sparse_input_is_never_filled_in(name, parameters):
    x = 3 * sparse.eye_array(200_000, format="csr")
    assert getattr(scalers, name)(**parameters).fit_transform(x).nnz == x.nnz


@pytest.mark.parametrize("name", ["StandardScaler", "MinMaxScaler"])
@pytest.mark.parametrize("seed", range(5))
def test_partial_fit(name, seed):
    ours, theirs = both(name)
    for batch in np.array_split(CONTAINERS["nan"](table(seed)), 2 + seed):
        weights = {"sample_weight": 1 + np.arange(len(batch)) / 3} if name == "StandardScaler" else {}
        assert_same_fit(ours.partial_fit(batch, **weights), theirs.partial_fit(batch, **weights))
    assert_same_fit(ours.fit(table(9)[:, :2]), theirs.fit(table(9)[:, :2]))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "model",
    [SGDRegressor(random_state=0), SVR(), KNeighborsRegressor(), KMeans(3, random_state=0), PCA(2)],
    ids=lambda model: type(model).__name__,
)
def test_pipelines(name, model):
    x = table(0, 200)
    pipelines = (make_pipeline(scaler, model).fit(x, x @ [10, 1, 0.03, 0.005]) for scaler in both(name))
    results = [p.predict(x) if hasattr(p, "predict") else p.transform(x) for p in pipelines]
    assert_same(*results, tolerance=1e-7)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "misuse",
    [
        lambda scaler: scaler.transform(table(0)),
        lambda scaler: scaler.inverse_transform(table(0)),
        lambda scaler: scaler.fit([1.0, 2.0]),
        lambda scaler: scaler.fit(np.empty((0, 2))),
        lambda scaler: scaler.fit(pd.DataFrame(columns=["a"], dtype=float)),
        lambda scaler: scaler.fit([["a"], ["b"]]),
        lambda scaler: scaler.fit([[1.0], [np.inf]]),
        lambda scaler: scaler.fit(np.float32([[-np.inf], [np.nan], [1]])),
        lambda scaler: scaler.fit(sparse.eye_array(3)),
        lambda scaler: scaler.fit(np.eye(2)).transform([[1.0, -np.inf]]),
        lambda scaler: scaler.fit(np.eye(2)).transform(np.eye(3)),
        lambda scaler: scaler.fit(np.eye(2)).transform(np.ones(2)),
        lambda scaler: scaler.fit(pd.DataFrame({"a": [1], "b": [2]})).transform(
            pd.DataFrame({"b": [1], "a": [2]})
        ),
        lambda scaler: scaler.fit(pd.DataFrame({"a": [1], "b": [2]})).transform(
            pd.DataFrame({"a": [1], "c": ["x"]})
        ),
        lambda scaler: scaler.fit(pd.DataFrame({"a": [1]})).transform(np.eye(1)),
        lambda scaler: scaler.set_params(copy="yes").fit(np.eye(2)),
    ],
)
def test_errors(name, misuse):
    errors = []
    for scaler in both(name):
        with pytest.raises((ValueError, TypeError, UserWarning)) as caught:
            misuse(scaler)
        error = caught.value
        errors.append((isinstance(error, ValueError), isinstance(error, TypeError), str(error)[:31]))
    assert errors[0] == errors[1]
