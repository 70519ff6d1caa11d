"""The lasso: tall, wide and sparse."""

import celer
import numpy as np
import skglm
from scipy.sparse.linalg import LinearOperator, cg
from sklearn.linear_model import LassoCV
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import plumbfit
from benchmarks.data import dense, relative_error, scattered, sparse_bytes, standardised
from benchmarks.harness import Contender, Job
from benchmarks.least_squares import COEFFICIENTS, verified


def lasso_answer(z, y, alpha):
    """skglm proposes the signs, scipy solves for them, and the optimality conditions are asserted."""
    guess = skglm.Lasso(alpha, tol=1e-11, max_iter=200).fit(z, y).coef_
    used, beta = np.flatnonzero(guess), np.zeros(len(guess))
    part, signs = z[:, used], np.sign(guess[used])

    def centred(v):
        return (v - v.mean()) / len(y)

    hessian = LinearOperator((len(used),) * 2, lambda b: part.T @ centred(part @ b))
    beta[used] = cg(hessian, part.T @ centred(y) - alpha * signs, guess[used], rtol=1e-15, maxiter=9999)[0]
    assert (beta[used] * signs > 0).all()
    assert np.abs(z.T @ centred(y - part @ beta[used])).max() <= alpha * (1 + 1e-9)
    return beta


def tuned_error(x, y):
    """Each contender is judged at the alpha that it chose."""
    z = np.asfortranarray(standardised(x)[0])

    def error(model):
        model = model[-1] if hasattr(model, "steps") else model
        return relative_error(getattr(model, "scaled_coef_", model.coef_), lasso_answer(z, y, model.alpha_))

    return error


def scaled(model, x, y):
    return lambda: make_pipeline(StandardScaler(), model).fit(x, y)


def tuned(kind, x, y, alphas, folds):
    """Cross-validation by a peer's own warm-started path. celer's `LassoCV` fails with this scikit-learn."""
    z, losses = StandardScaler().fit_transform(x), np.zeros(len(alphas))
    for train, test in folds.split(z):
        centre, level = z[train].mean(axis=0), y[train].mean()
        path = kind(fit_intercept=False).path(np.asfortranarray(z[train] - centre), y[train] - level, alphas)
        losses += (((z[test] - centre) @ path[1] + level - y[test, None]) ** 2).sum(axis=0)
    model = kind(alphas[losses.argmin()]).fit(z, y)
    model.alpha_ = model.alpha
    return model


def lasso():
    return tall_job("500k x 100", *dense(500_000, 100), 25)


def small_lasso():
    return tall_job("2,000 x 10", *dense(2000, 10), 2)


def tall_job(shape, x, y, target):
    error = tuned_error(x, y)
    contenders = [
        Contender(
            "plumbfit, with its check", lambda: verified(plumbfit.LinearRegressor("lasso").fit(x, y)), error
        ),
        Contender("scaler + `LassoCV`", scaled(LassoCV(), x, y), error, target),
    ]
    return Job(f"Lasso, 5 folds x 100 alphas, {shape}", COEFFICIENTS, x.nbytes, contenders)


def wide_lasso():
    x, _ = dense(500, 20_000)
    z, rng = standardised(x)[0], np.random.default_rng(1)
    y = z[:, rng.choice(20_000, 30, replace=False)] @ rng.standard_normal(30)
    y += 10 + y.std() * 0.5 * rng.standard_normal(500)
    alphas = np.abs(z.T @ (y - y.mean())).max() / len(y) * np.geomspace(1, 0.01, 100)
    folds, error = KFold(5), tuned_error(x, y)
    ours = plumbfit.LinearRegressor("lasso", alphas=alphas, cv=folds)
    contenders = [
        Contender("plumbfit, with its check", lambda: verified(ours.fit(x, y)), error),
        Contender("scaler + `LassoCV`", scaled(LassoCV(alphas=alphas, cv=folds), x, y), error, 2),
        Contender("scaler + celer", lambda: tuned(celer.Lasso, x, y, alphas, folds), error, 2),
        Contender("scaler + skglm", lambda: tuned(skglm.Lasso, x, y, alphas, folds), error, 2),
    ]
    return Job("Lasso, 5 folds x 100 alphas, 500 x 20k", COEFFICIENTS, x.nbytes, contenders)


def sparse_lasso(share=0.2):
    x, y = scattered(200_000, 1_000_000, 10_000_000)

    def scale():
        return StandardScaler(with_mean=False).fit_transform(x).tocsc()

    z = scale()
    alpha = share * np.abs(z.T @ (y - y.mean())).max() / len(y)
    expected = lasso_answer(z, y, alpha)

    def error(model):
        return relative_error(getattr(model, "scaled_coef_", model.coef_), expected)

    ours = plumbfit.LinearRegressor("lasso", alpha)
    contenders = [
        Contender("plumbfit, with its check", lambda: verified(ours.fit(x, y)), error),
        Contender("scaler + skglm", lambda: skglm.Lasso(alpha).fit(scale(), y), error, 2),
        Contender("scaler + celer", lambda: celer.Lasso(alpha).fit(scale(), y), error, 2),
    ]
    title = f"Lasso, sparse 200k x 1M with 10M entries, {np.count_nonzero(expected):,} columns in use"
    return Job(title, COEFFICIENTS, sparse_bytes(x), contenders)


JOBS = [lasso, small_lasso, wide_lasso, sparse_lasso]
