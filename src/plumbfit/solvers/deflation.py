"""Finding exact redundancy without a QR pass, which is ten times slower and would fill in sparse rows."""

import operator
from typing import NamedTuple

import numpy as np

from plumbfit.rows import Floats, Index, Rows
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.problem import Problem

# Below this many operations the QR pass takes a few milliseconds.
_WORTH_AVOIDING = 2**24


class Deflation(NamedTuple):
    """The cross-products are `spanned @ diag(sizes^2) @ spanned.T`, and 0 along `redundant`."""

    sizes: Floats
    spanned: Floats
    redundant: Floats


def deflate(problem: Problem, columns: Index, noise: Floats, thinnest: float) -> Deflation | None:
    """None unless the rows show every direction with an eigenvalue under `thinnest` to be only `noise`.

    That is the usual case for categories with a column for every level.
    """
    if problem.moments.count * len(columns) ** 2 < _WORTH_AVOIDING:
        return None
    values, vectors = np.linalg.eigh(problem.products[np.ix_(columns, columns)])
    kept = values > thinnest
    thin = vectors[:, ~kept]
    if kept.all() or not (_spreads_along(problem, columns, thin) <= noise.dot(np.abs(thin))).all():
        return None
    return Deflation(np.sqrt(values[kept]), vectors[:, kept], thin)


def _spreads_along(problem: Problem, columns: Index, directions: Floats) -> Floats:
    """The root mean square of the standard columns times each direction, from the rows."""
    features, total = problem.active[columns], problem.moments.weight
    slopes = np.zeros((problem.width, directions.shape[1]))
    slopes[features] = directions / problem.spread[columns, None] / problem.reach[features, None]
    along = Predictor(problem.origin[:-1], slopes, -problem.mean[columns].dot(directions))

    def squares(part: Rows) -> Floats:
        return np.asarray((part.own_weights() / total).dot(along.predict(part) ** 2))

    return np.asarray(np.sqrt(problem.sample.rows.reduce(squares, operator.add)))
