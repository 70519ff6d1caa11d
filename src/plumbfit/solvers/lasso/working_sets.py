"""A lasso path on too many columns for their cross-products.

Few columns matter at any one alpha. So a batch of alphas is solved on the likeliest, and one product with all
the columns then shows which of those answers stand, and which columns to try next.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import issparse

from plumbfit.rows import Floats, Index, single_threaded_blas
from plumbfit.solvers.columns import StandardColumns
from plumbfit.solvers.lasso.dual import minimise_by_rows
from plumbfit.solvers.lasso.quadratic import Minimum, minimise_along
from plumbfit.solvers.lasso.sparse import MOST_FACTORED, SparseQuadratic, as_csc
from plumbfit.solvers.lasso.ties import shared_evenly, twins
from plumbfit.solvers.penalty import Penalty

_MOST_IN_BATCH = 16
_CELLS_IN_BATCH = 2**22
# How many columns may join at once: so many that solving on them costs about as much as the product.
_DENSE_ROOM, _SPARSE_ROOM = 256, 2**14
# A column whose gradient is under this share of its threshold seldom gets there within one batch.
_LIKELY = 0.7
# A column that ties with those in use must join them, to take its share.
_TIED = 1 - 2.0**-20
# While columns are still waiting for room, the gradients need only be right to this share of a threshold.
_ROUGH = 0.05
# This share leaves a held-out loss right to about eight digits.
_FINE = 2.0**-27
# Each stage divides alpha by this. Far enough down, the columns in use no longer change.
_STAGE, _MOST_STAGES = 2.0, 16
# Working on the residuals pays for many more columns than rows, but it divides rounding by the diagonal.
_COLUMNS_PER_ROW, _LEAST_DIAGONAL = 2, 1e-4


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
    """Unless `exact`, it aims only at good predictions. `max_iter` is for a single alpha."""
    size = min(max(_CELLS_IN_BATCH // max(columns.shape), 1), _MOST_IN_BATCH)
    search = _Search(columns, max_iter, exact)
    while len(alphas):
        search.approach(alphas[0])
        if batch := search.attempt(alphas[:size]):
            yield batch
            alphas = alphas[len(batch.found.point) :]


class _Search:
    """The latest point, and what its gradient says about the next working set."""

    def __init__(self, columns: StandardColumns, max_iter: int | None, exact: bool) -> None:
        self._columns, self._max_iter, self._exact = columns, max_iter, exact
        self._room = _SPARSE_ROOM if columns.rows.is_sparse else _DENSE_ROOM
        self._stages = 0 if columns.rows.is_sparse else _MOST_STAGES
        self._entry = _entry_alphas(columns, (columns.shares * columns.target)[:, None])[0]
        self._alpha = min(float(self._entry.max(initial=0.0)), sys.float_info.max)
        self._beta, self._kept, self._spent = np.zeros(columns.shape[1]), np.empty(0, dtype=np.intp), 0

    def approach(self, alpha: float) -> None:
        """Come down to a far alpha in stages, since a leap would bring in many columns only to drop them."""
        while self._stages and self._alpha / _STAGE**2 > alpha and not self._is_spent():
            self._alpha, self._stages = self._alpha / _STAGE, self._stages - 1
            self._round(np.array([self._alpha]), final=False)

    def attempt(self, alphas: Floats) -> Batch | None:
        """The answers that stand after one more round, if any do."""
        if self._is_spent():
            return Batch(self._kept, Minimum(self._beta[None, self._kept], self._spent, False))
        working, found, count = self._round(alphas, final=True)
        if not count:
            self._room += self._room // 4
            return None
        batch = Batch(working, Minimum(found.point[:count], self._spent, found.converged))
        self._alpha, self._spent = alphas[count - 1], 0
        return batch

    def _is_spent(self) -> bool:
        return self._max_iter is not None and self._spent >= self._max_iter

    def _round(self, alphas: Floats, *, final: bool) -> tuple[Index, Minimum, int]:
        """A working set, the answers on it, and how many of the first stand among all the columns."""
        columns, left = self._columns, self._max_iter and self._max_iter - self._spent
        working, crowded = _choose(self._entry, alphas, self._kept, self._room)
        penalty, start = Penalty.of(columns.problem, alphas, working), self._beta[working]
        found, forces = _solve(columns, working, penalty, start, left, exact=self._exact, rough=crowded)
        entries, self._spent = _entry_alphas(columns, forces), self._spent + found.iterations
        self._entry = entries[-1].copy()
        entries[:, working] = 0.0
        stands = ~((entries >= _TIED * alphas[:, None]).any(axis=1) | crowded)
        count = int(np.append(stands, False).argmin())
        latest = min(count, len(alphas) - 1)
        self._beta[working] = found.point[latest]
        np.maximum(self._entry, entries[latest] * (alphas[-1] / alphas[latest]), out=self._entry)
        # A set that settled nothing may only grow, or two could take turns for ever.
        shrinks = count or crowded or not final
        self._kept = working[found.point[latest:].any(axis=0)] if shrinks else working
        return working, found, count


def _entry_alphas(columns: StandardColumns, forces: Floats) -> Floats:
    """The alpha under which each feature would enter: a row for each column of weighted residuals."""
    problem = columns.problem
    entries = columns.transposed_times(forces).T
    np.abs(entries, out=entries)
    with np.errstate(over="ignore", under="ignore"):
        entries /= problem.stretch
        entries *= problem.target_unit / problem.settings.l1_share
    return entries


def _choose(entry: Floats, alphas: Floats, kept: Index, room: int) -> tuple[Index, bool]:
    """The kept columns and the likeliest others; and whether a lone alpha needs some that found no room."""
    likely = entry > _LIKELY * alphas[-1]
    likely[kept] = False
    joining, crowded, room = np.flatnonzero(likely), False, max(room, len(kept) // 2)
    if len(joining) > room:
        joining = joining[np.argpartition(-entry[joining], room)]
        joining, crowded = joining[:room], bool(entry[joining[room]] > alphas[0]) and len(alphas) == 1
    return np.sort(np.append(kept, joining)), crowded


@single_threaded_blas()  # Its threads would change the rounding.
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
    """The answers on the working set alone, and a column of weighted residuals for each."""
    matrix, means = columns.take(working)
    height, width = matrix.shape
    by_rows = width > _COLUMNS_PER_ROW * height + _DENSE_ROOM and penalty.diagonal.min() > _LEAST_DIAGONAL
    if issparse(matrix) or (height if by_rows else width) > MOST_FACTORED:
        tolerance = _ROUGH if rough else 0.0 if exact else _FINE
        found = _by_sweeps(columns, as_csc(matrix), penalty, start, max_iter, tolerance)
        residuals = matrix @ found.point.T - found.point.dot(means) - columns.target[:, None]
        return found, residuals * columns.shares[:, None]
    roots = np.sqrt(columns.shares)
    matrix *= roots[:, None]
    y = roots * columns.target
    if by_rows:
        found = minimise_by_rows(matrix, y, penalty, start, max_iter)
    else:
        hessian, penalty = matrix.T.dot(matrix), penalty if exact else penalty.breaking_ties()
        found = minimise_along(hessian, y.dot(matrix), penalty.diagonal, penalty.thresholds, start, max_iter)
    return found, (matrix.dot(found.point.T) - y[:, None]) * roots[:, None]


def _by_sweeps(
    columns: StandardColumns,
    matrix: Any,
    penalty: Penalty,
    start: Floats,
    max_iter: int | None,
    tolerance: float,
) -> Minimum:
    shares, intercept = columns.shares, columns.problem.settings.intercept
    points, iterations, converged, labels = np.empty(penalty.thresholds.shape), 0, True, None
    for k, (diagonal, thresholds) in enumerate(zip(penalty.diagonal, penalty.thresholds, strict=True)):
        quadratic = SparseQuadratic(
            matrix, shares, shares * (matrix @ start - columns.target), start, intercept
        )
        found = quadratic.minimise(diagonal, thresholds, max_iter, tolerance * thresholds)
        start, iterations, converged = (
            found.point,
            iterations + found.iterations,
            converged and found.converged,
        )
        if found.converged and tolerance < _ROUGH:
            labels = twins(matrix, quadratic.means, thresholds) if labels is None else labels
            start = shared_evenly(start, quadratic.gradient(start), labels)
        points[k] = start
        if 0 < k < len(points) - 1:
            start = _extrapolated(points[k - 1], points[k], penalty.thresholds[k - 1 : k + 2].sum(axis=1))
    return Minimum(points, iterations, converged)


def _extrapolated(before: Floats, latest: Floats, strengths: Floats) -> Floats:
    """The next point of a lasso path, which is straight for as long as no sign changes."""
    last, coming = -np.diff(strengths)
    guess = latest + (latest - before) * (min(coming / last, 1.0) if last else 0.0)
    return np.where(guess * latest > 0, guess, 0.0)
