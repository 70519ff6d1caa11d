"""Independent answers: exact fractions, and plain numpy on the rows."""

import math
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np

from plumbfit.validation.assignment import Places


def saw(n, a, m):
    return (a * np.arange(n) % m).astype(float)


def fractions(values):
    return np.vectorize(Fraction, otypes=[object])(np.asarray(values, dtype=float))


def root(value):
    """The square root of a fraction, to 60 digits."""
    with localcontext(prec=60):
        return Fraction((Decimal(value.numerator) / Decimal(value.denominator)).sqrt())


def solve_exactly(matrix, vector):
    """Gauss-Jordan elimination. Unknowns without a pivot are 0."""
    rows = np.column_stack([matrix, vector])
    answer, pivots = np.full(len(vector), Fraction(0)), []
    for column in range(len(vector)):
        if rows[column, column] != 0:  # The matrix is semi-definite, so a 0 here means a row of them.
            rows[column] /= rows[column, column]
            for other in set(range(len(vector))) - {column}:
                rows[other] -= rows[other, column] * rows[column]
            pivots.append(column)
    answer[pivots] = rows[pivots, -1]
    return answer


class ExactFit:
    """Weighted least squares or ridge on the given floats, with no rounding anywhere."""

    def __init__(self, x, y, weights=None, alpha=0.0, intercept=True, scaler="zscore"):
        self.x, self.y = x, y = fractions(x), fractions(y)
        weights = fractions(np.ones(len(y)) if weights is None else weights)
        self.shares = shares = weights / weights.sum()
        self.means = means = shares @ x
        present = x[weights > 0]
        squared_scales = {
            "zscore": shares @ (x - means) ** 2,
            "minmax": (present.max(axis=0) - present.min(axis=0)) ** 2,
            "none": fractions(np.ones(x.shape[1])),
        }[scaler]
        self.scales = np.array([root(value) for value in squared_scales])
        centred = x - means if intercept else x
        self.hessian = (centred.T * shares) @ centred + np.diag(Fraction(alpha) * squared_scales)
        self.pull = (centred.T * shares) @ y
        self.slopes = solve_exactly(self.hessian, self.pull)
        self.intercept = shares @ y - means @ self.slopes if intercept else Fraction(0)
        self.fitted = x @ self.slopes + self.intercept

    def scaled_error(self, scaled_coefficients):
        exact = self.slopes * self.scales
        return math.sqrt(((fractions(scaled_coefficients) - exact) ** 2).sum() / (exact**2).sum())

    def fitted_error(self, slopes):
        """Of the centred fitted values that these slopes give."""
        centred = self.x - self.means
        gap, exact = centred @ (fractions(slopes) - self.slopes), centred @ self.slopes
        return math.sqrt(self.shares @ gap**2 / (self.shares @ exact**2))


def scaled(x, scaler="zscore", weights=None):
    """A function that scales rows as the scaler learned from `x` would."""
    if scaler == "zscore":
        centre = np.average(x, axis=0, weights=weights)
        scale = np.sqrt(np.average((x - centre) ** 2, axis=0, weights=weights))
    elif scaler == "minmax":
        centre, scale = x.min(axis=0), np.ptp(x, axis=0)
    elif scaler == "robust":
        centre, scale = np.median(x, axis=0), np.subtract(*np.percentile(x, [75, 25], axis=0))
    else:
        centre, scale = 0.0, 1.0
    return lambda rows: (rows - centre) / np.where(scale > 0, scale, 1.0)


def plain_refit(x, y, alpha=0.0, scaler="zscore", weights=None):
    """A function that predicts, from numpy's least squares on the scaled rows."""
    scale, width = scaled(x, scaler, weights), x.shape[1]
    roots = np.sqrt(
        (np.ones(len(y)) if weights is None else weights) / (len(y) if weights is None else weights.sum())
    )
    design = np.vstack(
        [np.column_stack([scale(x), np.ones(len(y))]) * roots[:, None], alpha**0.5 * np.eye(width, width + 1)]
    )
    theta = np.linalg.lstsq(design, np.append(y * roots, np.zeros(width)))[0]
    return lambda rows: scale(rows) @ theta[:-1] + theta[-1]


def correlated(rng, n, p, noise=1.0):
    """Correlated columns in mixed units, and a target that depends on them."""
    z = rng.normal(size=(n, p)) + 0.7 * rng.normal(size=(n, 1))
    x = (z + rng.normal(0, 3, p)) * 10.0 ** rng.uniform(-2, 3, p)
    return x, 5 + z @ rng.normal(size=p) + noise * rng.normal(size=n)


def codes(findings):
    return {finding.code for finding in findings}


def _places(classes):
    totals = np.array([classes]) if np.isscalar(classes) else np.bincount(classes)
    return Places(None if np.isscalar(classes) else classes, totals, 0 * totals, totals)


def fold_labels(classes, folds, seed):
    """Each row's fold, given each row's class or just the number of rows."""
    return _places(classes).folds(folds, seed)


def held_out(classes, share, seed):
    return _places(classes).held_out(share, seed)


def findings_on(model, data):
    stream = model.forecasts(data, lambda forecast: None)
    list(stream)
    return stream.findings
