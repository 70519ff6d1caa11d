"""Answers that owe nothing to plumbfit, and the inputs and fits that the tests share."""

import warnings
from decimal import Decimal, localcontext

import numpy as np
from oracles import scaled, solve_exactly
from scipy.special import expit, softmax

from plumbfit import LinearClassifier, NotVerifiedWarning

L1_SHARES = {None: 0.0, "ridge": 0.0, "elasticnet": 0.5, "lasso": 1.0}


def labelled(rng, n, p, classes=2, strength=1.0):
    """Correlated columns in mixed units, and classes that follow a logistic model of them."""
    z = rng.normal(size=(n, p)) + 0.5 * rng.normal(size=(n, 1))
    scores = z @ rng.normal(size=(p, classes)) * strength / p**0.5
    y = (scores + rng.gumbel(size=(n, classes))).argmax(axis=1)
    y[:classes] = np.arange(classes)
    return (z + rng.normal(0, 3, p)) * 10.0 ** rng.uniform(-2, 3, p), y


def quietly(x, y, weights=None, **options):
    with warnings.catch_warnings(action="ignore", category=NotVerifiedWarning):
        return LinearClassifier(**options).fit(x, y, sample_weight=weights)


def unrest(model, x, y, weights=None):
    """The largest breach of the optimality conditions, in the scaled coefficients."""
    shares = np.ones(len(y)) if weights is None else weights
    scores, own = x @ model.coef_.T + model.intercept_, y[:, None] == model.classes_
    residuals = expit(scores) - own[:, 1:] if scores.shape[1] == 1 else softmax(scores, axis=1) - own
    residuals *= (shares / shares.sum())[:, None]
    scale, b = scaled(x, model.scaler, weights), model.scaled_coef_
    z = scale(x) if model.fit_intercept else scale(x) - scale(0 * x)
    threshold = model.alpha_ * L1_SHARES[model.penalty]
    gradient = residuals.T @ z + (model.alpha_ - threshold) * b
    breach = np.where(b == 0, np.maximum(np.abs(gradient) - threshold, 0), gradient + threshold * np.sign(b))
    return max(np.abs(breach).max(), np.abs(residuals.sum(axis=0)).max() * model.fit_intercept)


def decimals(values):
    return np.vectorize(Decimal, otypes=[object])(np.asarray(values, dtype=float))


def precise_error(model, x, y, weights=None, near=None):
    """The scaled coefficients' relative error, by Newton's method with 60 digits from the model `near`.

    A lasso keeps that model's signs, and the optimality conditions then confirm them.
    """
    near = near or model
    with localcontext(prec=60):
        x, shares = decimals(x), decimals(np.ones(len(y)) if weights is None else weights)
        shares /= shares.sum()
        means = shares @ x
        scales = {
            "zscore": np.sqrt(shares @ (x - means) ** 2),
            "minmax": x.max(axis=0) - x.min(axis=0),
            "none": decimals(np.ones(x.shape[1])),
        }[model.scaler]
        z, theta = x / scales, decimals(near.coef_) * scales
        if model.fit_intercept:
            z = np.column_stack([z - means / scales, decimals(np.ones(len(y)))])
            theta = np.column_stack([theta, decimals(near.intercept_) + decimals(near.coef_) @ means])
        penalised = decimals(np.arange(z.shape[1]) < x.shape[1]) * Decimal(model.alpha_)
        thresholds = penalised * Decimal(L1_SHARES[model.penalty])
        exact = _newton(z, y[:, None] == model.classes_, shares, theta, penalised - thresholds, thresholds)
        exact = exact[:, : x.shape[1]]
        error, size = (((decimals(model.scaled_coef_) - exact) ** 2).sum(), (exact**2).sum())
        return float((error / (size or 1)).sqrt())


def _newton(z, own, shares, theta, ridge, thresholds):
    count, signs = len(theta), np.sign(theta.astype(float)).astype(int)
    free = ((signs != 0) | (thresholds == 0)).ravel()
    shift = np.kron(np.ones((count, count), int), np.diag((thresholds == 0) * (count > 1)).astype(int))
    for _ in range(12):
        odds = np.exp(z @ theta.T)
        p = odds / (odds.sum(axis=1, keepdims=True) + (count == 1))
        slope = (p - own[:, -count:].astype(int)).T * shares @ z + ridge * theta
        gradient = (slope + thresholds * signs).ravel() + shift @ theta.ravel()
        blocks = [
            [z.T * (shares * p[:, k] * ((k == m) - p[:, m])) @ z for m in range(count)] for k in range(count)
        ]
        hessian = np.block(blocks) + np.diag(np.tile(ridge, count)) + shift
        step = decimals(np.zeros(theta.size))
        step[free] = solve_exactly(hessian[np.ix_(free, free)], gradient[free])
        theta = theta - step.reshape(theta.shape)
        if np.abs(step).max() <= Decimal("1e-22") * np.abs(theta).max() + Decimal("1e-50"):
            assert np.where(
                free.reshape(theta.shape), thresholds * signs * theta >= 0, np.abs(slope) <= thresholds
            ).all()
            return theta
    raise AssertionError("The reference did not converge.")
