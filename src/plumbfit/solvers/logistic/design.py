"""The rows as a classifier's solvers meet them: standard columns, then a column of ones for the intercept.

A point `theta` has a line of coefficients for each equation. The rows stay as they are stored, and the
scaling is applied to the coefficients on the way in and to the sums on the way out.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from plumbfit.rows import Floats, Index, Rows, RowSet, merge_pairwise, spread_over_cores
from plumbfit.rows.arrays import is_extreme
from plumbfit.solvers.logistic.loss import Pairs, curving, pair_curvatures
from plumbfit.solvers.logistic.pieces import FusedPiece, Piece
from plumbfit.solvers.problem import Problem

Result = TypeVar("Result")

# A copy of this many cells stays in the cache from one pass to the next, and threads would gain nothing.
MOST_HELD = 2**20
_CELLS_IN_PIECE = 2**18
_PIECES_IN_PART, _FEWEST_PARTS = 6, 4
# Only a table this large repays the half second that numba takes to load.
_WORTH_COMPILING = 2**24


Part = Callable[[], Iterable[Piece]]


@dataclass(frozen=True, eq=False)
class Design:
    """The standard columns are `x[:, kept] * factor - mean`, over the pieces of all the parts."""

    parts: Sequence[Part]
    stored: int
    """How many columns a piece has."""
    kept: Index | slice
    factor: Floats
    mean: Floats
    intercept: bool
    equations: int

    @classmethod
    def of_standard(cls, parts: Sequence[Part], mean: Floats, intercept: bool, equations: int) -> Design:
        return cls(parts, len(mean), slice(None), np.ones(len(mean)), mean, intercept, equations)

    @classmethod
    def of_piece(cls, piece: Piece, mean: Floats, intercept: bool) -> Design:
        return cls.of_standard([[piece].copy], mean, intercept, len(piece.marks))

    @property
    def columns(self) -> int:
        return len(self.mean)

    @property
    def shape(self) -> tuple[int, int]:
        """That of a point."""
        return self.equations, self.columns + self.intercept

    def each(self, work: Callable[[Piece], Result], merge: Callable[[Result, Result], Result]) -> Result:
        """One pass."""
        if len(self.parts) == 1:
            return merge_pairwise(merge, map(work, self.parts[0]()))
        totals = spread_over_cores(lambda part: merge_pairwise(merge, map(work, part())), self.parts)
        return merge_pairwise(merge, totals)

    def scorer(self, thetas: Floats) -> Callable[[Piece], Floats]:
        """A function that gives a piece's scores at one point, or at many."""
        slopes, levels = self._as_stored(thetas)
        return lambda piece: piece.scores(slopes, levels).reshape(*thetas.shape[:-1], -1)

    def _as_stored(self, thetas: Floats) -> tuple[Floats, Floats]:
        """The slopes of the stored columns and the levels, a line for each equation of each point."""
        lines = thetas.reshape(math.prod(thetas.shape[:-1]), thetas.shape[-1])
        slopes = np.zeros((len(lines), self.stored))
        slopes[:, self.kept] = lines[:, : self.columns] * self.factor
        return slopes, lines[:, -1] - lines[:, :-1].dot(self.mean) if self.intercept else np.zeros(len(lines))

    def scores(self, theta: Floats) -> Floats:
        """Of all the rows."""
        return self.each(self.scorer(theta), lambda first, second: np.hstack([first, second]))

    def standard(self, sums: Floats) -> Floats:
        """Turns sums over the stored columns and then the ones, along the last axis, into standard ones."""
        centred = sums[..., :-1][..., self.kept] * self.factor - sums[..., -1:] * self.mean
        return np.concatenate([centred, sums[..., -1:]], axis=-1) if self.intercept else centred

    def evaluate(self, thetas: Floats) -> tuple[Floats, Floats]:
        """The cost and its gradient at each of these points, in one pass."""
        slopes, levels = self._as_stored(thetas)
        totals = self.each(lambda piece: piece.totals(slopes, levels), operator.add)
        totals = totals.reshape(len(thetas), self.equations, -1)
        return totals[:, 0, -1], self.standard(totals[..., :-1])

    def pulled(self, values: Callable[[Piece], Floats]) -> Floats:
        """The sum over the rows of each column times `values`, which has a line for each equation."""
        return self.standard(self.each(lambda piece: piece.pulled(values(piece)), operator.add))

    def curved(self, theta: Floats) -> tuple[Callable[[Floats], Floats], Floats]:
        """For rows in memory: a function that multiplies by the Hessian in one pass, and all the scores."""
        scores = self.scorer(theta)
        kept = list(spread_over_cores(lambda part: list(map(scores, part())), self.parts))
        curves = [(part, list(map(curving, own))) for part, own in zip(self.parts, kept, strict=True)]

        def product(direction: Floats) -> Floats:
            change = self.scorer(direction)

            def of_part(part: Part, own: list[Callable[[Floats], Floats]]) -> Floats:
                pairs = zip(part(), own, strict=True)
                sums = (piece.pulled(curve(change(piece)) * piece.shares) for piece, curve in pairs)
                return merge_pairwise(operator.add, sums)

            sums = spread_over_cores(lambda pair: of_part(*pair), curves)
            return self.standard(merge_pairwise(operator.add, sums))

        return product, np.hstack([each for own in kept for each in own])

    def hessian(self, theta: Floats, basis: Floats | None = None) -> Floats:
        """Of the cost, for a flattened point."""
        scores = self.scorer(theta)
        return self.couple(lambda piece: pair_curvatures(scores(piece)), basis)

    def couple(self, pairs: Callable[[Piece], Pairs], basis: Floats | None = None) -> Floats:
        """The quadratic form that is the mean of `weights * (score[first] - score[second])^2` over the pairs.

        With a basis, it is the form of the standard columns times that matrix.
        """
        frame = self
        if basis is not None:
            frame = Design.of_standard((), np.zeros(basis.shape[1]), self.intercept, self.equations)
        count, size = self.equations, frame.stored + 1

        def work(piece: Piece) -> Floats:
            blocks = np.zeros((count, count, size, size))
            turned = piece if basis is None else replace(piece, x=self.dense(piece).dot(basis))
            for first, second, weights in pairs(piece):
                products = turned.products(weights * piece.shares)
                blocks[first, first] += products
                if count > 1:
                    blocks[second, second] += products
                    blocks[first, second] = blocks[second, first] = -products
            return blocks

        blocks = frame.standard(frame.standard(self.each(work, operator.add)).swapaxes(-1, -2))
        return blocks.swapaxes(1, 2).reshape(2 * [count * frame.shape[1]])

    def dense(self, piece: Piece) -> Floats:
        """The standard columns of a dense piece, without the ones."""
        columns: Floats = np.multiply(piece.x[:, self.kept], self.factor, order="F")
        columns -= self.mean
        return columns

    def restricted(self, columns: Index) -> Design:
        """Some of the columns, copied out of the pieces."""
        kept = np.arange(self.stored)[self.kept][columns]

        def joined(part: Part) -> Part:
            x, marks, shares = zip(
                *((each.x[:, kept].T, each.marks, each.shares) for each in part()), strict=True
            )
            return [Piece(np.hstack(x).T, np.hstack(marks), np.hstack(shares))].copy

        parts = list(spread_over_cores(joined, self.parts))
        narrowed = Design.of_standard(parts, self.mean[columns], self.intercept, self.equations)
        return replace(narrowed, factor=self.factor[columns])


@dataclass(frozen=True, eq=False)
class _ShardedDesign(Design):
    """It has no parts here: each pass makes the pieces where the rows are."""

    rows: RowSet
    pieces: Callable[[Rows], Iterator[Piece]]

    def each(self, work: Callable[[Piece], Result], merge: Callable[[Result, Result], Result]) -> Result:
        pieces = self.pieces
        return self.rows.reduce(lambda part: merge_pairwise(merge, map(work, pieces(part))), merge)

    def restricted(self, columns: Index) -> Design:
        kept, pieces = np.arange(self.stored)[self.kept][columns], self.pieces
        return replace(
            self,
            stored=len(kept),
            kept=slice(None),
            factor=self.factor[columns],
            mean=self.mean[columns],
            pieces=lambda part: (replace(piece, x=piece.x[:, kept]) for piece in pieces(part)),
        )


def stream(problem: Problem, rows: RowSet, classes: Floats, share_per_weight: Floats) -> Design:
    """Dense blocks of `rows`, whose shares depend on their class. Each of `classes` has an equation."""
    origin, reach, active = problem.origin[:-1], problem.reach[:-1], problem.active
    shifted, extreme = origin.any(), is_extreme(reach)
    kind = FusedPiece if len(problem.sample) * rows.width >= _WORTH_COMPILING else Piece
    held = isinstance(rows, Rows) and len(rows) * rows.width <= MOST_HELD
    size = len(rows) if held else max(_CELLS_IN_PIECE // (rows.width or 1), rows.block_size)

    def pieces(part: Rows) -> Iterator[Piece]:
        shares = share_per_weight.take(part.pick(part.y).astype(np.intp))
        shares *= 1.0 if part.weights is None else part.pick(part.weights)
        for start in range(0, len(part), size):
            x, y, _ = part.read(slice(start, start + size))
            x = x - origin if shifted else x
            yield kind(x / reach if extreme else x, classes[:, None] == y, shares[start : start + size])

    factor = 1 / problem.spread if extreme else 1 / problem.spread / reach[active]
    kept = slice(None) if len(active) == rows.width else active
    layout = rows.width, kept, factor, problem.mean, problem.settings.intercept, len(classes)
    if not isinstance(rows, Rows):
        return _ShardedDesign((), *layout, rows, pieces)
    parts = rows.parts(size if held else min(size * _PIECES_IN_PART, -(-len(rows) // _FEWEST_PARTS)))
    design = Design([partial(pieces, part) for part in parts], *layout)
    if not held:
        return design
    (piece,) = pieces(rows)
    whole = replace(piece, x=design.dense(piece))
    return Design.of_piece(whole, np.zeros(len(active)), design.intercept)
