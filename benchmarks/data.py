"""Generated inputs, and reference answers that owe nothing to plumbfit."""

import numpy as np


def dense(rows, columns, seed=0):
    """Correlated columns with spreads from 0.01 to 1000 and means a few spreads from 0."""
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((rows, columns))
    x += 0.6 * rng.standard_normal((rows, 1))
    y = x @ (rng.standard_normal(columns) * (rng.random(columns) < 0.5))
    y += 10 + y.std() * 0.5 * rng.standard_normal(rows)
    x += rng.uniform(-5, 5, columns)
    x *= np.geomspace(0.01, 1000, columns)
    return x, y


def column_moments(x):
    """Means and standard deviations, each by pairwise summation of one column."""
    columns = (np.ascontiguousarray(column) for column in x.T)
    return np.array([(column.mean(), column.std()) for column in columns]).T


def standardised(x):
    mean, std = column_moments(x)
    return (x - mean) / std, std


def ridge_answer(x, y, alpha=0.0):
    """Scaled coefficients by normal equations, refined twice; and the scales."""
    z, std = standardised(x)
    hessian, beta = z.T @ z / len(y) + alpha * np.eye(len(std)), np.zeros(len(std))
    for _ in range(3):
        beta += np.linalg.solve(hessian, (y - y.mean() - z @ beta) @ z / len(y) - alpha * beta)
    return beta, std


def relative_error(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)
