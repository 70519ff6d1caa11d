"""Generated inputs, and reference answers that owe nothing to plumbfit."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, lsqr


def dense(rows, columns, seed=0):
    """Correlated columns with spreads from 0.01 to 1000 and means a few spreads from 0. Half matter."""
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((rows, columns))
    x += 0.6 * rng.standard_normal((rows, 1))
    y = x[:, ::2] @ rng.standard_normal((columns + 1) // 2)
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


def ridge_answer(x, y, alpha=0.0, weights=None):
    """Scaled coefficients by normal equations, refined twice; and the scales, which ignore the weights."""
    z, std = standardised(x)
    shares = np.full(len(y), 1 / len(y)) if weights is None else weights / weights.sum()
    z -= shares @ z
    hessian, beta = (z.T * shares) @ z + alpha * np.eye(len(std)), np.zeros(len(std))
    for _ in range(3):
        beta += np.linalg.solve(hessian, ((y - shares @ y - z @ beta) * shares) @ z - alpha * beta)
    return beta, std


def relative_error(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


def scattered(rows, columns, entries, seed=0):
    """A CSR matrix with entries in random cells and columns in mixed units. 1% of them make the target."""
    rng = np.random.default_rng(seed)
    cells = (
        rng.integers(rows, size=entries, dtype=np.int32),
        rng.integers(columns, size=entries, dtype=np.int32),
    )
    x = sparse.csr_array((rng.standard_normal(entries), cells), (rows, columns))
    y = x @ (rng.standard_normal(columns) * (rng.random(columns) < 0.01))
    y += 10 + y.std() * 0.5 * rng.standard_normal(rows)
    x.data *= rng.permutation(np.geomspace(0.01, 1000, columns))[x.indices]
    return x, y


def one_hot(rows, factors, levels, seed=0):
    """A CSR matrix with a column for each level of each factor. Level k is k times rarer than level 1."""
    rng = np.random.default_rng(seed)
    chances = 1 / np.arange(1, levels + 1)
    indices = rng.choice(levels, (rows, factors), p=chances / chances.sum()) + levels * np.arange(factors)
    starts = np.arange(0, indices.size + 1, factors, dtype=np.int32)
    x = sparse.csr_array((np.ones(indices.size), indices.ravel().astype(np.int32), starts))
    y = x @ rng.standard_normal(x.shape[1])
    return x, y + 10 + y.std() * 0.5 * rng.standard_normal(rows)


def sparse_bytes(x):
    return x.data.nbytes + x.indices.nbytes + x.indptr.nbytes


def sparse_ridge_answer(x, y, alpha):
    """Scaled coefficients by scipy's LSQR, run until rounding stops it; and the scales."""
    mean = x.mean(axis=0)
    std = np.sqrt(x.power(2).mean(axis=0) - mean**2)
    std[std == 0] = 1
    scaled = LinearOperator(
        x.shape, lambda b: x @ (b / std) - mean @ (b / std), lambda r: (x.T @ r - mean * r.sum()) / std
    )
    return lsqr(scaled, y - y.mean(), (alpha * len(y)) ** 0.5, atol=1e-15, btol=1e-15, conlim=0)[0], std
