"""On a real cluster of worker processes, on loopback."""

import os
import signal
import socket

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pytest
from distributed import Client, LocalCluster
from oracles import correlated

import plumbfit
from plumbfit import InputError, LinearClassifier, LinearRegressor
from plumbfit.rows.cluster import ClusterRunner

PLAIN = {"target": "y", "features": "a,stamp,town"}


@pytest.fixture(scope="module")
def cluster():
    place = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **place) as cluster:
        yield cluster


@pytest.fixture
def client(cluster):
    with Client(cluster) as client:
        yield client


def test_a_cluster_gives_the_same_model_and_score(cluster, table, folder, options, assert_same):
    parts = folder.parent / "three"
    if not parts.exists():
        parts.mkdir()
        for number, part in enumerate(table.iter_slices(5001)):
            part.write_parquet(parts / f"{number}.parquet")
    assert_same(
        plumbfit.fit(parts, **options, cluster=cluster.scheduler_address), plumbfit.fit(table, **options)
    )


@pytest.mark.usefixtures("client")
def test_many_levels_stay_on_the_workers(table, assert_same, monkeypatch):
    options = {"target": "y", "features": "a,stamp,shop"}
    expected = plumbfit.fit(table, **options)
    monkeypatch.setattr("plumbfit.design.sparsity._WORTH_SPARSE", 0)
    monkeypatch.setattr("plumbfit.design.design.gather", lambda _: pytest.fail("Rows left the workers."))
    assert_same(plumbfit.fit(dd.from_pandas(table.to_pandas(), npartitions=2), **options), expected)


def test_a_dask_frame_is_fitted_with_or_without_a_client(cluster, table, assert_same):
    frame, expected = dd.from_pandas(table.to_pandas(), npartitions=4), plumbfit.fit(table, **PLAIN)
    assert_same(plumbfit.fit(frame, **PLAIN), expected)
    with Client(cluster):
        model = plumbfit.fit(frame, **PLAIN)
        for each in frame, frame.persist():
            assert model.predict(each) == pytest.approx(expected.predict(table))
    assert_same(model, expected)


@pytest.mark.usefixtures("client")
@pytest.mark.parametrize(
    "model",
    [LinearRegressor(), LinearRegressor("elasticnet"), LinearClassifier(alphas=[0.1, 0.001])],
    ids=str,
)
def test_the_estimators_take_dask_arrays(model):
    rng = np.random.default_rng(0)
    (x, y), weights = correlated(rng, 30_000, 5), rng.integers(0, 3, 30_000)
    y = np.where(y > 5, "up", "down") if isinstance(model, LinearClassifier) else y
    model.fit(x, y, weights)
    coefficients, loss, predictions = model.scaled_coef_, model.cv_loss_, model.predict(x)
    chunked = da.from_array(x, chunks=(11_000, 2))
    model.fit(chunked, da.from_array(y, chunks=7000), weights)
    assert model.scaled_coef_ == pytest.approx(coefficients, rel=1e-9)
    assert model.cv_loss_ == (None if loss is None else pytest.approx(loss, rel=1e-9))
    assert model.predict(chunked).compute().tolist() == pytest.approx(predictions.tolist())


def test_a_bad_part_is_named_from_a_worker(client, tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,2\n2,5\n3,4\n")
    (tmp_path / "b.csv").write_text("x,y\n1,2\n2,3,4\n5,6\n")
    with pytest.raises(InputError, match=r"Line 3 of .*b\.csv"):
        plumbfit.fit(tmp_path, "y", cluster=client)


def test_what_travels_does_not_grow_with_the_rows(client, monkeypatch):
    from distributed.protocol.pickle import dumps

    def largest_message(rows):
        sizes, gather = [], ClusterRunner._gather
        with monkeypatch.context() as patch:
            patch.setattr(
                ClusterRunner, "_gather", lambda *args: sizes.append(len(dumps(got := gather(*args)))) or got
            )
            x = da.random.default_rng(0).normal(size=(2 * rows, 6), chunks=(rows, 6))
            LinearRegressor("ridge").fit(x, x.sum(axis=1) + da.sin(99 * x[:, 0]))
        return max(sizes)

    # A pickle's size varies by a few hundred bytes with the workers that it passed through. One bit for
    # each of the extra rows would be 22,500.
    assert largest_message(100_000) <= largest_message(10_000) + 1000


def test_a_worker_that_dies_in_mid_fit_changes_nothing(client, table, folder, assert_same, monkeypatch):
    victim, passes, reduce = next(iter(client.run(os.getpid).values())), [], ClusterRunner.reduce

    def reduce_after_a_loss(*arguments):
        passes.append(None)
        if len(passes) == 9:
            os.kill(victim, signal.SIGKILL)
        return reduce(*arguments)

    monkeypatch.setattr(ClusterRunner, "reduce", reduce_after_a_loss)
    assert_same(plumbfit.fit(folder, **PLAIN, cluster=client), plumbfit.fit(table, **PLAIN))
    assert len(passes) > 9
    assert victim not in client.run(os.getpid).values()


def test_an_unreachable_scheduler_is_named(folder, monkeypatch):
    monkeypatch.setattr("plumbfit.rows.cluster._SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unlistening.getsockname()[1]}"
        with pytest.raises(InputError, match=f"Cannot reach .*{address}"):
            plumbfit.fit(folder, **PLAIN, cluster=address)
