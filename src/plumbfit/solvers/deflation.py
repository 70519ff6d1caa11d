"""Finding exact redundancy without a QR pass, which would fill in sparse rows and cost `n p^2`."""

from typing import NamedTuple

import numpy as np

from plumbfit.rows import Floats, Index
from plumbfit.rows.arrays import norm
from plumbfit.solvers.columns import StandardColumns
from plumbfit.solvers.problem import Problem

# Below this many operations the QR pass takes under a second.
_WORTH_AVOIDING = 2**32


class Deflation(NamedTuple):
    """The cross-products are `spanned @ diag(sizes^2) @ spanned.T`, and 0 along `redundant`."""

    sizes: Floats
    spanned: Floats
    redundant: Floats


def deflate(problem: Problem, columns: Index, noise: Floats, thinnest: float) -> Deflation | None:
    """None unless the rows show every direction with an eigenvalue under `thinnest` to be only `noise`.

    That is the usual case for categories with a column for every level.
    """
    if not problem.sample.table.is_sparse or problem.moments.count * len(columns) ** 2 < _WORTH_AVOIDING:
        return None
    values, vectors = np.linalg.eigh(problem.products[np.ix_(columns, columns)])
    kept, standard = values > thinnest, StandardColumns(problem)
    beta, roots = np.zeros(len(problem.active)), np.sqrt(standard.shares)
    for direction in vectors.T[~kept]:
        beta[columns] = direction
        if norm(roots * standard.times(beta, careful=True)) > np.abs(direction).dot(noise):
            return None
    return Deflation(np.sqrt(values[kept]), vectors[:, kept], vectors[:, ~kept])
