"""On a local Dask cluster of two worker processes, with the arrays already in its memory."""

import atexit
import logging
from functools import cache

import dask.array as da
import numpy as np
from dask_ml.linear_model import LinearRegression, LogisticRegression
from dask_ml.preprocessing import StandardScaler
from distributed import Client, LocalCluster, wait
from distributed.protocol.pickle import dumps
from sklearn import linear_model

import plumbfit
from benchmarks.data import dense, relative_error, ridge_answer, standardised
from benchmarks.harness import Contender, Job
from benchmarks.least_squares import COEFFICIENTS, verified
from plumbfit.rows.cluster import ClusterRunner

ROWS, COLUMNS, PARTS = 2_000_000, 50, 8


@cache
def client():
    place = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=logging.ERROR, **place)
    atexit.register(cluster.close)
    connection = Client(cluster)
    atexit.register(connection.close)
    return connection


def on_the_workers(*arrays):
    def placed(array):
        chunks = np.array_split(array, PARTS)
        futures = client().scatter(chunks, hash=False)
        parts = [
            da.from_delayed(future, chunk.shape, chunk.dtype)
            for future, chunk in zip(futures, chunks, strict=True)
        ]
        return da.concatenate(parts).persist()

    results = [placed(array) for array in arrays]
    wait(results)
    return results


def traffic(make, x, y):
    """The rounds of tasks in a fit, and the bytes that one part gets and sends over all of them."""
    rounds, start = [], ClusterRunner._start

    def counting(runner, work, columns):
        futures = start(runner, work, columns)
        rounds.append([len(dumps(work)), 0])
        return futures

    def gathering(runner, futures):
        results = gather(runner, futures)
        rounds[-1][1] = len(dumps(results[0]))
        return results

    gather, ClusterRunner._start, ClusterRunner._gather = ClusterRunner._gather, counting, gathering
    try:
        make().fit(x, y)
    finally:
        ClusterRunner._start, ClusterRunner._gather = start, gather
    return len(rounds), *np.sum(rounds, axis=0)


def against_dask_ml(title, x, y, expected, make, peer):
    fewer, (X, Y) = on_the_workers(x[: ROWS // 10], y[: ROWS // 10]), on_the_workers(x, y)
    contenders = [
        Contender(
            "plumbfit, with its check",
            lambda: verified(make().fit(X, Y)),
            lambda model: relative_error(model.scaled_coef_.ravel(), expected),
        ),
        Contender(
            "dask-ml",
            lambda: peer.fit(StandardScaler().fit_transform(X).persist(), Y),
            lambda model: relative_error(model.coef_, expected),
            5,
        ),
    ]
    note = " ".join(
        "With {:,} rows a part: {} rounds, in which a part gets {:,} bytes and sends {:,}.".format(
            len(arrays[1]) // PARTS, *traffic(make, *arrays)
        )
        for arrays in (fewer, (X, Y))
    )
    return Job(f"{title} on a cluster, 2M x {COLUMNS} in {PARTS} parts", COEFFICIENTS, None, contenders, note)


def dask_least_squares():
    x, y = dense(ROWS, COLUMNS)
    peer = LinearRegression(solver="newton", C=1e12)
    return against_dask_ml("Least squares", x, y, ridge_answer(x, y)[0], plumbfit.LinearRegressor, peer)


def dask_logistic():
    x, y = dense(ROWS, COLUMNS)
    y = (y > np.median(y)).astype(int)
    reference = linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    expected, peer = (
        reference.fit(standardised(x)[0], y).coef_[0],
        LogisticRegression(solver="newton", C=1e12),
    )
    return against_dask_ml(
        "Logistic regression", x, y, expected, lambda: plumbfit.LinearClassifier(None), peer
    )


JOBS = [dask_least_squares, dask_logistic]
