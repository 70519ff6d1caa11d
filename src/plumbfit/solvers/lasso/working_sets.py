"""A lasso path on too many columns for their cross-products.

Few columns matter at any one alpha. So a batch of alphas is solved on the likeliest, and one product with all
the columns then shows which of those answers stand, and which columns to try next.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import csc_array, issparse

from plumbfit.rows import Floats, Index
from plumbfit.solvers.columns import StandardColumns
from plumbfit.solvers.lasso.penalty import Penalty
from plumbfit.solvers.lasso.quadratic import Minimum, minimise_along
from plumbfit.solvers.lasso.sparse import MOST_FACTORED, SparseQuadratic
from plumbfit.solvers.lasso.ties import shared_evenly, twins

_MOST_IN_BATCH = 10
_CELLS_IN_BATCH = 2**22
# How many columns may join at once: so many that solving on them costs about as much as the product.
_DENSE_ROOM, _SPARSE_ROOM = 256, 2**14
# A column whose gradient is under this share of its threshold seldom gets there within one batch.
_LIKELY = 0.7
# A column that ties with those in use must join them, to take its share.
_TIED = 1 - 2.0**-30
# While columns are still waiting for room, the gradients need only be right to this share of a threshold.
_ROUGH = 0.05


@dataclass(frozen=True, eq=False)
class Batch:
    """Answers for some alphas, one a row, that are 0 outside the working set."""

    working: Index
    found: Minimum

    def betas(self, width: int) -> Floats:
        betas = np.zeros((len(self.found.point), width))
        betas[:, self.working] = self.found.point
        return betas


def follow(columns: StandardColumns, alphas: Floats, max_iter: int | None, *, exact: bool) -> Iterator[Batch]:
    """Unless `exact`, a slight ridge breaks ties. `max_iter` is for a single alpha."""
    problem, (height, width) = columns.problem, columns.shape
    size = min(max(_CELLS_IN_BATCH // max(height, width), 1), _MOST_IN_BATCH)
    room = _SPARSE_ROOM if columns.rows.is_sparse else _DENSE_ROOM
    entry = _entry_alphas(columns, -columns.target[:, None])[0]
    beta, kept, spent = np.zeros(width), np.empty(0, dtype=np.intp), 0
    while len(alphas):
        batch = alphas[:size]
        working, crowded = _choose(entry, batch, kept, room)
        penalty, left = Penalty.of(problem, batch, working), max_iter and max_iter - spent
        found, residuals = _solve(columns, working, penalty, beta[working], left, exact=exact, rough=crowded)
        entries, spent = _entry_alphas(columns, residuals), spent + found.iterations
        entry = entries[-1].copy()
        entries[:, working] = 0.0
        stands = (entries.max(axis=1, initial=0.0) < _TIED * batch) & (not crowded)
        count = int(np.append(stands, False).argmin())
        if max_iter and not count and spent >= max_iter:
            count, found = len(batch), replace(found, converged=False)
        if count:
            yield Batch(working, Minimum(found.point[:count], spent, found.converged))
            alphas, spent = alphas[count:], 0
        latest = min(count, len(batch) - 1)
        beta[kept], beta[working] = 0.0, found.point[latest]
        np.maximum(entry, entries[latest] * (batch[-1] / batch[latest]), out=entry)
        # A set that settled nothing may only grow, or two could take turns for ever.
        kept = working[found.point[latest:].any(axis=0)] if count or crowded else working
        room += room // 4 * (not count)


def _entry_alphas(columns: StandardColumns, residuals: Floats) -> Floats:
    """For each column of residuals, a row: the alpha under which each feature's gradient beats its threshold."""
    problem = columns.problem
    entries = columns.transposed_times(residuals * columns.shares[:, None]).T
    np.abs(entries, out=entries)
    with np.errstate(over="ignore", under="ignore"):
        entries /= problem.stretch
        entries *= problem.target_unit / problem.settings.l1_share
    return entries


def _choose(entry: Floats, alphas: Floats, kept: Index, room: int) -> tuple[Index, bool]:
    """The kept columns and the likeliest others; and whether some that must join found no room."""
    likely = entry > _LIKELY * alphas[-1]
    likely[kept] = False
    joining, crowded, room = np.flatnonzero(likely), False, max(room, len(kept) // 2)
    if len(joining) > room:
        joining = joining[np.argpartition(-entry[joining], room)]
        joining, crowded = joining[:room], bool(entry[joining[room]] > alphas[0]) and len(alphas) == 1
    return np.sort(np.append(kept, joining)), crowded


def _solve(
    columns: StandardColumns,
    working: Index,
    penalty: Penalty,
    start: Floats,
    max_iter: int | None,
    *,
    exact: bool,
    rough: bool,
) -> tuple[Minimum, Floats]:
    """The answers on the working set alone, and a column of residuals for each."""
    matrix, means = columns.take(working)
    if issparse(matrix) or len(working) > MOST_FACTORED:
        found = _by_sweeps(columns, csc_array(matrix), penalty, start, max_iter, rough)
    else:
        found = _by_products(columns, matrix, penalty if exact else penalty.breaking_ties(), start, max_iter)
    return found, matrix @ found.point.T - found.point.dot(means) - columns.target[:, None]


def _by_products(
    columns: StandardColumns, matrix: Floats, penalty: Penalty, start: Floats, max_iter: int | None
) -> Minimum:
    roots = np.sqrt(columns.shares)
    weighted = matrix * roots[:, None]
    hessian, linear = weighted.T.dot(weighted), (roots * columns.target).dot(weighted)
    return minimise_along(hessian, linear, penalty.diagonal, penalty.thresholds, start, max_iter)


def _by_sweeps(
    columns: StandardColumns, matrix: Any, penalty: Penalty, start: Floats, max_iter: int | None, rough: bool
) -> Minimum:
    shares, intercept = columns.shares, columns.problem.settings.intercept
    points, iterations, converged, labels = np.empty(penalty.thresholds.shape), 0, True, None
    for k, (diagonal, thresholds) in enumerate(zip(penalty.diagonal, penalty.thresholds, strict=True)):
        quadratic = SparseQuadratic(
            matrix, shares, shares * (matrix @ start - columns.target), start, intercept
        )
        found = quadratic.minimise(diagonal, thresholds, max_iter, _ROUGH * rough * thresholds)
        start, iterations, converged = (
            found.point,
            iterations + found.iterations,
            converged and found.converged,
        )
        if found.converged and not rough:
            labels = twins(matrix, quadratic.means, thresholds) if labels is None else labels
            start = shared_evenly(start, quadratic.gradient(start), labels)
        points[k] = start
    return Minimum(points, iterations, converged)
