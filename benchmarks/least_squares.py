"""Least squares, ridge and gradient descent."""

from importlib import import_module
from importlib.util import find_spec

import numpy as np
from cvmatrix.cvmatrix import CVMatrix
from sklearn import preprocessing
from sklearn.linear_model import LinearRegression, Ridge, SGDRegressor
from sklearn.pipeline import make_pipeline

import plumbfit
from benchmarks.data import dense, relative_error, ridge_answer
from benchmarks.harness import Contender, Job, calls_for

COEFFICIENTS = "relative 2-norm error of the scaled coefficients"


def verified(model):
    assert model.check_.verified
    return model


def least_squares():
    return least_squares_job("1M x 100", *dense(1_000_000, 100), aim=10)


def least_squares_job(shape, x, y, weights=None, aim=2):
    """`aim` is over `LinearRegression`. No peer scales or checks, so each has less to do."""
    cells = np.asarray(x)
    expected, std = ridge_answer(cells.astype(np.float64, copy=False), y.astype(np.float64), weights=weights)
    calls = calls_for(cells.size)

    def error(model):
        return relative_error(model.coef_ * std, expected)

    def peer(name, model, target):
        return Contender(name, lambda: model.fit(x, y, sample_weight=weights), error, target, calls)

    def ours():
        return verified(plumbfit.LinearRegressor().fit(x, y, sample_weight=weights))

    contenders = [
        Contender("plumbfit, with its check", ours, error, calls=calls),
        peer("`Ridge`", Ridge(0, solver="cholesky"), 2),
        peer("`LinearRegression`", LinearRegression(), aim),
    ]
    if find_spec("sklearnex") and weights is None:  # With weights it calls scikit-learn.
        contenders.append(peer("intelex", import_module("sklearnex.linear_model").LinearRegression(), 2))
    return Job(f"Least squares, {shape}", COEFFICIENTS, cells.nbytes, contenders)


def ridge():
    x, y = dense(500_000, 100)
    folds = [np.sort(fold) for fold in np.array_split(np.random.default_rng(0).permutation(len(y)), 5)]

    def fold_matrices():
        matrices = CVMatrix(center_X=True, center_Y=True, scale_X=True, scale_Y=False, copy=False)
        matrices.fit(x, y[:, None])
        return [matrices.training_XTX_XTY(fold) for fold in folds]

    def error(model):
        return relative_error(model.scaled_coef_, ridge_answer(x, y, model.alpha_)[0])

    contenders = [
        Contender(
            "plumbfit, with its check", lambda: verified(plumbfit.LinearRegressor("ridge").fit(x, y)), error
        ),
        Contender("cvmatrix, fold matrices alone", fold_matrices, None, 4),
    ]
    return Job("Ridge, 5 folds x 100 alphas, 500k x 100", COEFFICIENTS, x.nbytes, contenders)


def descent():
    x, y = dense(1_000_000, 100)
    expected, _ = ridge_answer(x, y)
    peer = make_pipeline(
        preprocessing.StandardScaler(), SGDRegressor(max_iter=2000, tol=1e-6, random_state=0)
    )
    contenders = [
        Contender(
            "plumbfit, with its check",
            lambda: verified(plumbfit.LinearRegressor(solver="gd").fit(x, y)),
            lambda model: relative_error(model.scaled_coef_, expected),
        ),
        Contender(
            "scaler + `SGDRegressor`",
            lambda: peer.fit(x, y),
            lambda model: relative_error(model[-1].coef_, expected),
            50,
        ),
    ]
    return Job("Gradient descent to a verified answer, 1M x 100", COEFFICIENTS, x.nbytes, contenders)


JOBS = [least_squares, ridge, descent]
