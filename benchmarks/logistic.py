"""Logistic regression, unpenalised and with a tuned ridge penalty."""

import numpy as np
from glum import GeneralizedLinearRegressor
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.data import dense, relative_error, standardised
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
            f"a scaler with `LogisticRegression`, {solver}",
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
    x, y = two_classes(100_000, 100)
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
        name = f"a scaler with `LogisticRegressionCV`, {solver}, `tol={tol:g}`"
        return Contender(name, lambda: peer.fit(x, y), error, 4)

    contenders = [
        Contender(
            "plumbfit, with its check",
            lambda: verified(LinearClassifier(cv=folds).fit(x, y)),
            lambda model: relative_error(model.scaled_coef_[0], logistic_answer(x, y, model.alpha_)[0]),
        ),
        scikit_learn("lbfgs", 1e-4),
        scikit_learn("newton-cholesky", 1e-8),
    ]
    return Job(
        f"Logistic ridge, 5 folds x {len(alphas)} alphas, 100k x 100", COEFFICIENTS, x.nbytes, contenders
    )


JOBS = [logistic, tuned_logistic]
