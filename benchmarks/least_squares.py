"""Scaling, least squares, ridge and gradient descent."""

import numpy as np
from cvmatrix.cvmatrix import CVMatrix
from sklearn import preprocessing
from sklearn.linear_model import LinearRegression, Ridge, SGDRegressor
from sklearn.pipeline import make_pipeline

import plumbfit
from benchmarks.data import column_moments, dense, relative_error, ridge_answer
from benchmarks.harness import Contender, Job

COEFFICIENTS = "relative 2-norm error of the scaled coefficients"


def verified(model):
    assert model.check_.verified
    return model


def zscore():
    x, _ = dense(1_000_000, 100)
    mean, std = column_moments(x)

    def error(scaled):
        return np.abs(scaled[::100] - (x[::100] - mean) / std).max()

    contenders = [
        Contender("plumbfit", lambda: plumbfit.StandardScaler().fit_transform(x), error),
        Contender("scikit-learn", lambda: preprocessing.StandardScaler().fit_transform(x), error, 5),
        Contender("`X.copy()`, for scale", x.copy, None),
    ]
    return Job("z-score `fit_transform`, 1M x 100", "largest error in a scaled value", x.nbytes, contenders)


def least_squares():
    x, y = dense(1_000_000, 100)
    expected, std = ridge_answer(x, y)

    def error(model):
        return relative_error(model.coef_ * std, expected)

    contenders = [
        Contender("plumbfit, with its check", lambda: verified(plumbfit.LinearRegressor().fit(x, y)), error),
        Contender("`LinearRegression`", lambda: LinearRegression().fit(x, y), error, 10),
        Contender('`Ridge(0, solver="cholesky")`', lambda: Ridge(0, solver="cholesky").fit(x, y), error, 2),
    ]
    return Job("Least squares, 1M x 100", COEFFICIENTS, x.nbytes, contenders)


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
        Contender("cvmatrix, the fold matrices alone", fold_matrices, None, 4),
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
            "a scaler with `SGDRegressor`",
            lambda: peer.fit(x, y),
            lambda model: relative_error(model[-1].coef_, expected),
            50,
        ),
    ]
    return Job("Gradient descent to a verified answer, 1M x 100", COEFFICIENTS, x.nbytes, contenders)


JOBS = [zscore, least_squares, ridge, descent]
