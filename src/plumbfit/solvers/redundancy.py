"""Naming the columns that can be computed from the others."""

import numpy as np

from plumbfit.findings import Finding, fitting
from plumbfit.rows import Floats
from plumbfit.rows.arrays import ROUNDOFF
from plumbfit.solvers.curvature import Curvature, from_products

# A column's share in a redundant direction is its coefficient in the relation. Smaller ones are rounding.
_LEAST_SHARE = 1e-6


def involved(directions: Floats) -> np.ndarray:
    """Which columns take part in these redundant directions."""
    return np.asarray(np.linalg.norm(directions, axis=1) > _LEAST_SHARE)


def redundancy_findings(curvature: Curvature) -> tuple[Finding, ...]:
    problem = curvature.problem
    directions = curvature.redundant
    hidden = curvature.unique and curvature.is_penalised
    if hidden:
        directions = _hidden_by_ridge(curvature)
    if not directions.shape[1]:
        return ()
    names = [problem.sample.table.names[j] for j in problem.active[curvature.columns[involved(directions)]]]
    rows, spare = problem.moments.count, directions.shape[1]
    return (fitting.redundant_columns(names, spare, rows=rows, shared_by_penalty=hidden),)


def _hidden_by_ridge(curvature: Curvature) -> Floats:
    """A penalised answer does not hang on the exact rank, so the cross-products are evidence enough."""
    problem, columns = curvature.problem, curvature.columns
    if problem.moments.count <= len(columns) or from_products(problem, np.zeros(len(columns)), columns):
        return curvature.redundant
    values, vectors = np.linalg.eigh(problem.products[np.ix_(columns, columns)])
    return np.asarray(vectors[:, values <= 32 * ROUNDOFF * values[-1]])
