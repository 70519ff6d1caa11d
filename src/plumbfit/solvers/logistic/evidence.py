"""The cost's gradient at an answer as the user gets it, with a bound on its rounding.

This pass starts from the predictor and the rows as given, and shares no loss code with the solvers.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from plumbfit.rows import Block, Floats, Rows, merge_pairwise
from plumbfit.rows.arrays import PAIRWISE_ROUNDINGS, ROUNDOFF, is_extreme
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.logistic.pieces import product
from plumbfit.solvers.logistic.task import Task
from plumbfit.solvers.twofold import SlicedMatrix, add_pairs

# An exponential is good to four ulps. A residual takes two, with a sum, a quotient and the row's share.
_ROUNDINGS_IN_RESIDUAL = 24
_ROUNDINGS_IN_MERGES = 64
_BLOCKS_AT_ONCE = 4


@dataclass(frozen=True, eq=False)
class Evidence:
    """`gradient` is within `error` of the gradient for scores that are each within `score_error`."""

    theta: Floats
    cost: float
    gradient: Floats
    error: Floats
    score_error: float
    """As a root mean square over the rows."""
    scores: Floats | None = None
    """Kept for a wide table, whose check moves the intercept."""


def worst_score_error(task: Task, theta: Floats) -> float:
    """In any row, however the products are added up."""
    terms = int(np.count_nonzero(theta, axis=1).max()) + 8
    return 2 * terms * ROUNDOFF * float(np.abs(theta).dot(task.extent).max())


def losses_and_residuals(task: Task, scores: Floats, y: Floats) -> tuple[Floats, Floats]:
    """From each class's odds against the likeliest, so that nothing cancels. Rows run along the last axis."""
    if len(scores) == 1:
        signs = 1.0 - 2.0 * y
        against = signs * scores[0]
        lesser = np.exp(-np.abs(against))
        missed = np.maximum(lesser, against > 0) / (1 + lesser)
        return np.maximum(against, 0.0) + np.log1p(lesser), (signs * missed)[None]
    own, shifted = task.classes[:, None] == y, scores - scores.max(axis=0)
    odds = np.exp(shifted)
    total, others = odds.sum(axis=0), np.where(own, 0.0, odds)
    losses = np.log(total) - np.where(own, shifted, 0.0).sum(axis=0)
    return losses, np.where(own, -others.sum(axis=0), others) / total


def measure(task: Task, predictor: Predictor, *, careful: bool) -> Evidence:
    """A `careful` pass is several times slower, and its sums lose nothing."""
    if task.wide:
        return _of_wide_rows(task, task.point(predictor))
    problem, rows = task.problem, task.rows
    slopes, levels = task.equations_of(predictor)
    origin, reach = problem.origin[:-1], problem.reach[:-1]
    framed = careful or is_extreme(reach)
    size = rows.block_size * (1 if careful else _BLOCKS_AT_ONCE)

    def of_block(block: Block) -> _Sums:
        x = block.x - origin if origin.any() else block.x
        losses, residuals = losses_and_residuals(task, product(slopes, x.T) + levels[:, None], block.y)
        shares = block.own_weights() / problem.moments.weight
        pulls = residuals * shares
        sums = _exact_sums(x / reach, pulls) if careful else _sums(x / reach if framed else x, pulls)
        return _Sums(*sums, float(losses.dot(shares)), np.einsum("ij,ij->i", pulls, residuals))

    def of_part(part: Rows) -> _Sums:
        blocks = (part.read(slice(start, start + size)) for start in range(0, len(part), size))
        return merge_pairwise(_Sums.merge, map(of_block, blocks))

    summing = 0 if careful else min(size, len(rows)) + _ROUNDINGS_IN_MERGES
    unit = problem.spread * (1.0 if framed else reach[problem.active])
    return _of_sums(task, task.point(predictor), rows.reduce(of_part, _Sums.merge), unit, summing)


def _of_sums(task: Task, theta: Floats, sums: "_Sums", unit: Floats, summing: int) -> Evidence:
    """The sums are of columns whose spread is `unit`, and each has gathered `summing` roundings."""
    problem = task.problem
    totals = sums.high + sums.low
    raw = totals[:, problem.active] / unit
    centring = totals[:, -1:] * problem.mean
    gradient = np.column_stack([raw - centring, totals[:, -1]])
    # By Cauchy-Schwarz, the sizes of a sum's terms add up to at most the residuals' norm times the column's.
    roundings = _ROUNDINGS_IN_RESIDUAL + len(theta) + summing * np.append(1 + 2 * np.abs(problem.mean), 1.0)
    error = np.sqrt(sums.squares)[:, None] * roundings * ROUNDOFF + sums.lost * task.extent.max(initial=1.0)
    error[:, :-1] += 4 * ROUNDOFF * (np.abs(raw) + np.abs(centring))
    entries, score_error = task.shape[1], worst_score_error(task, theta)
    return Evidence(theta, sums.cost, gradient[:, :entries], error[:, :entries], score_error)


class _Sums(NamedTuple):
    """`high + low` are the products of the residuals with the columns and the ones, to within `lost`."""

    high: Floats
    low: Floats
    lost: float
    cost: float
    squares: Floats

    def merge(self, other: "_Sums") -> "_Sums":
        high, low = add_pairs((self.high, self.low), (other.high, other.low))
        return _Sums(high, low, self.lost + other.lost, self.cost + other.cost, self.squares + other.squares)


def _sums(x: Floats, pulls: Floats) -> tuple[Floats, Floats, float]:
    high = np.column_stack([product(pulls, x), pulls.sum(axis=1)])
    return high, np.zeros_like(high), 0.0


def _exact_sums(x: Floats, pulls: Floats) -> tuple[Floats, Floats, float]:
    # A constant column may lie anywhere, and its sum is never used.
    columns = SlicedMatrix.of(np.column_stack([x.clip(-2, 2), np.ones(len(x))]), None).transposed()
    pairs, errors = zip(*map(columns.times, pulls), strict=True)
    high, low = np.array(pairs).swapaxes(0, 1)
    return high, low, max(errors)


def _of_wide_rows(task: Task, theta: Floats) -> Evidence:
    columns, betas = task.standard_columns, theta[:, : task.columns]
    scores = np.ascontiguousarray(columns.times(betas.T, careful=True).T)
    scores += theta[:, -1:] if task.settings.intercept else 0.0
    rounding = max(columns.times_error(beta, careful=True) for beta in betas)
    # Restating the predictor as a point rounds each coefficient, and the intercept by a sum over the means.
    sizes = np.abs(betas).dot(1 + np.abs(task.problem.mean)) + np.abs(theta[:, task.columns :]).sum(axis=1)
    rounding += 8 * ROUNDOFF * float(sizes.max())
    return of_scores(task, theta, scores, rounding)


def of_scores(task: Task, theta: Floats, scores: Floats, score_error: float) -> Evidence:
    """The evidence for wide rows that have these scores."""
    columns, entries = task.standard_columns, task.shape[1]
    losses, residuals = losses_and_residuals(task, scores, task.labels.astype(np.float64))
    pulls = np.multiply(residuals, task.shares, order="C")
    gradient = np.column_stack([columns.transposed_times(pulls.T, careful=True).T, pulls.sum(axis=1)])
    in_slopes = [columns.transposed_times_error(v, careful=True) for v in pulls]
    error = np.column_stack([in_slopes, PAIRWISE_ROUNDINGS * ROUNDOFF * np.abs(pulls).sum(axis=1)])
    size = np.sqrt(np.einsum("ij,ij->i", pulls, residuals))
    error += (_ROUNDINGS_IN_RESIDUAL + len(theta)) * ROUNDOFF * size[:, None]
    cost = float(losses.dot(task.shares))
    return Evidence(theta, cost, gradient[:, :entries], error[:, :entries], score_error, scores)
