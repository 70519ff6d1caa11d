"""Logistic regression: large and small, with each penalty, for many classes and on sparse rows."""

import numpy as np
import pandas as pd
import skglm
from glum import GeneralizedLinearRegressor
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.data import dense, one_hot, relative_error, scattered, standardised
from benchmarks.harness import Contender, Job
from benchmarks.least_squares import COEFFICIENTS, verified
from plumbfit import LinearClassifier


def two_classes(rows, columns):
    """The columns of `dense`, and whether its noisy target is in the top third."""
    x, y = dense(rows, columns)
    return x, (y > np.quantile(y, 2 / 3)).astype(int)


def logistic_answer(x, y, alpha=0.0):
    """Scaled coefficients by plain Newton's method, run until rounding stops it; and the scales."""
    z, std = standardised(x)
    z = np.column_stack([z, np.ones(len(y))])
    theta, ridge = np.zeros(z.shape[1]), np.append(np.full(len(std), alpha), 0.0)
    for _ in range(50):
        p = expit(z @ theta)
        weighted = z * np.sqrt(p * (1 - p) / len(y))[:, None]
        step = np.linalg.solve(weighted.T @ weighted + np.diag(ridge), (p - y) @ z / len(y) + ridge * theta)
        theta -= step
        if np.abs(step).max() < 1e-10:
            return theta[:-1], std
    raise AssertionError("The reference did not converge.")


def logistic():
    x, y = two_classes(1_000_000, 100)
    expected, std = logistic_answer(x, y)

    def error(model):
        return relative_error(np.ravel(model.coef_) * std, expected)

    def scikit_learn(solver):
        peer = make_pipeline(
            StandardScaler(), LogisticRegression(C=np.inf, solver=solver, tol=1e-8, max_iter=1000)
        )
        return Contender(
            f"scaler + {solver}",
            lambda: peer.fit(x, y),
            lambda model: relative_error(model[-1].coef_[0], expected),
            8,
        )

    glum = GeneralizedLinearRegressor(family="binomial", alpha=0, gradient_tol=1e-8)
    contenders = [
        Contender("plumbfit, with its check", lambda: verified(LinearClassifier(None).fit(x, y)), error),
        *map(scikit_learn, ("newton-cholesky", "lbfgs", "newton-cg")),
        Contender("glum", lambda: glum.fit(x, y), error, 8),
    ]
    return Job("Logistic regression to gradient 1e-8, 1M x 100", COEFFICIENTS, x.nbytes, contenders)


def tuned_logistic():
    return tuned_job("100k x 100", *two_classes(100_000, 100), 4)


def small_classifier():
    rng = np.random.default_rng(0)
    dummies = [np.eye(levels)[rng.integers(levels, size=7000), 1:] for levels in [2] * 5 + [4] * 12]
    x = np.hstack([dense(7000, 4)[0], *dummies])
    y = standardised(x)[0] @ rng.normal(0, 0.25, 45) + rng.logistic(size=7000) > 1
    return tuned_job("7,000 x 45 with dummies", x, y.astype(int), 2)


def tuned_job(shape, x, y, target):
    folds = list(StratifiedKFold(5, shuffle=True, random_state=0).split(x, y))
    alphas = LinearClassifier(cv=folds).fit(x, y).alphas_

    def scikit_learn(solver, tol):
        # Its C multiplies the sum of the losses, so the same penalty is another C for another number of rows.
        search = LogisticRegressionCV(
            Cs=1 / (alphas * len(folds[0][0])),
            l1_ratios=(0,),
            cv=folds,
            scoring="neg_log_loss",
            solver=solver,
            tol=tol,
            max_iter=1000,
            use_legacy_attributes=False,
        )

        def error(model):
            return relative_error(model[-1].coef_[0], logistic_answer(x, y, 1 / (model[-1].C_ * len(y)))[0])

        peer = make_pipeline(StandardScaler(), search)
        name = f"scaler + `LogisticRegressionCV`, {solver}"
        return Contender(name, lambda: peer.fit(x, y), error, target)

    contenders = [
        Contender(
            "plumbfit, with its check",
            lambda: verified(LinearClassifier(cv=folds).fit(x, y)),
            lambda model: relative_error(model.scaled_coef_[0], logistic_answer(x, y, model.alpha_)[0]),
        ),
        scikit_learn("lbfgs", 1e-4),
        scikit_learn("newton-cholesky", 1e-8),
    ]
    return Job(f"Logistic ridge, 5 folds x {len(alphas)} alphas, {shape}", COEFFICIENTS, x.nbytes, contenders)


def ridge_job(shape, x, y, alpha, solvers, calls=1):
    """One alpha. The reference is scikit-learn's Newton method, run until rounding stops it."""

    def peer(solver, tol):
        model = LogisticRegression(C=1 / (alpha * len(y)), solver=solver, tol=tol, max_iter=1000)
        return make_pipeline(StandardScaler(with_mean=not hasattr(x, "nnz")), model)

    expected = peer("newton-cg", 1e-12).fit(x, y)[-1].coef_
    contenders = [
        Contender(
            "plumbfit, with its check",
            lambda: verified(LinearClassifier(alpha=alpha).fit(x, y)),
            lambda model: relative_error(model.scaled_coef_, expected),
            calls=calls,
        )
    ]
    contenders += [
        Contender(
            f"scaler + {solver}",
            lambda solver=solver: peer(solver, 1e-8).fit(x, y),
            lambda model: relative_error(model[-1].coef_, expected),
            2,
            calls,
        )
        for solver in solvers
    ]
    return Job(f"Logistic ridge, {shape}", COEFFICIENTS, None, contenders)


def tiny_logistic():
    return ridge_job("100 x 5", *two_classes(100, 5), 0.01, ["newton-cholesky", "lbfgs"], calls=50)


def frame_logistic():
    x, y = two_classes(200_000, 100)
    return ridge_job("a pandas frame of 200k x 100", pd.DataFrame(x), y, 1 / len(y), ["lbfgs"])


def thin_logistic():
    return ridge_job("2M x 3", *two_classes(2_000_000, 3), 5e-7, ["lbfgs"])


def broad_logistic():
    return ridge_job("10k x 1,000", *two_classes(10_000, 1000), 1e-4, ["lbfgs", "newton-cg"])


def ten_classes():
    x, rng = dense(20_000, 50)[0], np.random.default_rng(1)
    y = (standardised(x)[0] @ rng.normal(0, 0.3, (50, 10)) + rng.gumbel(size=(len(x), 10))).argmax(axis=1)
    return ridge_job("10 classes, 20k x 50", x, y, 1 / len(y), ["lbfgs", "newton-cg"])


def one_hot_logistic():
    x, y = one_hot(200_000, 10, 200)
    return ridge_job("one-hot 200k x 2,000", x, y > np.median(y), 1e-4, ["lbfgs", "newton-cg"])


def sparse_logistic():
    x, y = scattered(50_000, 100_000, 2_500_000)
    return ridge_job("sparse 50k x 100k with 2.5M entries", x, y > np.median(y), 0.01, ["newton-cg"])


def lasso_logistic():
    (x, y), alpha = two_classes(50_000, 100), 1e-3

    def peer(tol):
        return make_pipeline(StandardScaler(), skglm.SparseLogisticRegression(alpha, tol=tol)).fit(x, y)[-1]

    expected = peer(1e-12).coef_
    contenders = [
        Contender(
            "plumbfit, with its check",
            lambda: verified(LinearClassifier("lasso", alpha).fit(x, y)),
            lambda model: relative_error(model.scaled_coef_, expected),
        ),
        Contender(
            "scaler + skglm", lambda: peer(1e-8), lambda model: relative_error(model.coef_, expected), 2
        ),
    ]
    return Job("Logistic lasso, 50k x 100", COEFFICIENTS, x.nbytes, contenders)


JOBS = [
    logistic,
    tuned_logistic,
    small_classifier,
    tiny_logistic,
    frame_logistic,
    thin_logistic,
    broad_logistic,
    ten_classes,
    one_hot_logistic,
    sparse_logistic,
    lasso_logistic,
]
