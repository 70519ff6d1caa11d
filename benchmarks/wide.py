"""Ridge on wide and on sparse tables."""

import numpy as np
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import plumbfit
from benchmarks.data import (
    dense,
    one_hot,
    relative_error,
    scattered,
    sparse_bytes,
    sparse_ridge_answer,
    standardised,
)
from benchmarks.harness import Contender, Job
from benchmarks.least_squares import COEFFICIENTS, verified


def ours(x, y, alpha, error):
    model = plumbfit.LinearRegressor("ridge", alpha)
    return Contender(
        "plumbfit, with its check", lambda: verified(model.fit(x, y)), lambda _: error(model.scaled_coef_)
    )


def peer(name, model, x, y, error, target=2):
    pipeline = make_pipeline(StandardScaler(with_mean=isinstance(x, np.ndarray)), model)
    return Contender(f"scaler + `{name}`", lambda: pipeline.fit(x, y), lambda _: error(model.coef_), target)


def sparse_job(title, x, y):
    alpha = 1 / len(y)  # scikit-learn's default: it sums the squares that plumbfit averages.
    expected, _ = sparse_ridge_answer(x, y, alpha)

    def error(coefficients):
        return relative_error(coefficients, expected)

    contenders = [
        ours(x, y, alpha, error),
        peer("Ridge", Ridge(solver="lsqr"), x, y, error),
        peer("Ridge(tol=1e-8)", Ridge(solver="lsqr", tol=1e-8), x, y, error),
    ]
    return Job(title, COEFFICIENTS, sparse_bytes(x), contenders)


def sparse_ridge():
    return sparse_job("Ridge, sparse 200k x 1M with 10M entries", *scattered(200_000, 10**6, 10**7))


def one_hot_ridge():
    return sparse_job("Ridge, one-hot 1M x 2,000", *one_hot(10**6, 10, 200))


def dense_answers(x, y):
    """A function from alpha to the scaled coefficients, by the singular value decomposition."""
    left, sizes, right = np.linalg.svd(standardised(x)[0], full_matrices=False)
    along = (y - y.mean()) @ left
    return lambda alpha: (along * sizes / (sizes**2 + alpha * len(y))) @ right


def wide_ridge():
    x, y = dense(500, 20_000)
    expected = dense_answers(x, y)(1 / len(y))

    def error(coefficients):
        return relative_error(coefficients, expected)

    contenders = [ours(x, y, 1 / len(y), error), peer("Ridge", Ridge(), x, y, error)]
    return Job("Ridge, dense 500 x 20k", COEFFICIENTS, x.nbytes, contenders)


def wide_ridge_tuning():
    x, y = dense(500, 20_000)
    answer, model = dense_answers(x, y), plumbfit.LinearRegressor("ridge")
    rival = RidgeCV(np.geomspace(1e3, 1e-7, 100) * len(y))
    contenders = [
        Contender(
            "plumbfit, with its check and each fold's own scaler",
            lambda: verified(model.fit(x, y)),
            lambda _: relative_error(model.scaled_coef_, answer(model.alpha_)),
        ),
        peer("RidgeCV", rival, x, y, lambda found: relative_error(found, answer(rival.alpha_ / len(y)))),
    ]
    return Job("Ridge, 100 alphas, dense 500 x 20k", COEFFICIENTS, x.nbytes, contenders)


JOBS = [sparse_ridge, one_hot_ridge, wide_ridge, wide_ridge_tuning]
