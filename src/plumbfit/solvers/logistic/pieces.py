"""Rows with their classes and shares, and the products that a pass takes of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from plumbfit.rows import Flags, Floats
from plumbfit.solvers.logistic.loss import losses_and_residuals
from plumbfit.summary.compressed import CELLS_PER_ENTRY

# Only a row with more entries than this is worth handing to BLAS, whose sums are plain.
_FEW_ENTRIES = 64
_ROWS_FILLED_IN = 2048


def product(lines: Floats, x: Floats) -> Floats:
    """`dot` lets other threads run, but first copies a block that was cut from a table in column order."""
    return np.asarray(lines.dot(x) if x.flags.forc else lines @ x)


@dataclass(frozen=True, eq=False)
class Piece:
    """Dense rows. `marks` has a line for each equation, which is true for the rows of its class."""

    x: Any
    marks: Flags
    shares: Floats

    def times(self, slopes: Floats) -> Floats:
        """A line of scores for each line of slopes."""
        return product(slopes, self.x.T)

    def sums(self, values: Floats) -> Floats:
        """For each line of values, its product with each column."""
        return product(values, self.x)

    def pulled(self, values: Floats) -> Floats:
        """The same, and then with the ones."""
        return np.column_stack([self.sums(values), values.sum(axis=-1)])

    def products(self, weights: Floats) -> Floats:
        """Of each column with each other and, last, with the ones."""
        weighted = self.x * np.sqrt(weights)[:, None]
        products = np.empty((self.x.shape[1] + 1,) * 2)
        products[:-1, :-1] = weighted.T.dot(weighted)
        products[-1] = products[:, -1] = self.pulled(weights[None])[0]
        return products

    def scores(self, slopes: Floats, levels: Floats) -> Floats:
        values = self.times(slopes)
        values += levels[:, None]
        return values

    def totals(self, slopes: Floats, levels: Floats) -> Floats:
        """For each equation of each point: the gradient in the slopes, that in the level, and the cost."""
        scores = self.scores(slopes, levels).reshape(-1, *self.marks.shape)
        losses, residuals = losses_and_residuals(scores, self.marks)
        residuals *= self.shares
        totals = np.empty((len(slopes), slopes.shape[1] + 2))
        totals[:, :-2] = self.sums(residuals.reshape(len(slopes), -1))
        totals[:, -2] = residuals.sum(axis=-1).ravel()
        totals[:, -1] = losses.dot(self.shares).repeat(len(self.marks))
        return totals


class FusedPiece(Piece):
    """Dense rows of a table so large that a pass is bound by memory."""

    def totals(self, slopes: Floats, levels: Floats) -> Floats:
        x, (down, across) = self.x, self.x.strides
        by_columns = down == x.itemsize < across
        if len(slopes) > 1 or not (x.flags.c_contiguous or by_columns):
            return super().totals(slopes, levels)
        from plumbfit.solvers.logistic import fused

        terms = self.marks[0], self.shares, slopes[0], levels[0]
        # Always read-only, since numba would compile once for each setting.
        if not by_columns:
            return fused.by_rows(as_strided(x, writeable=False), *terms)[None]
        pitch = across // down
        cells = as_strided(x, ((x.shape[1] - 1) * pitch + len(x),), (down,), writeable=False)
        return fused.by_columns(cells, pitch, *terms)[None]


class SparsePiece(Piece):
    """`x` is a CSC matrix."""

    def times(self, slopes: Floats) -> Floats:
        return np.ascontiguousarray((self.x @ slopes.T).T)

    def sums(self, values: Floats) -> Floats:
        return np.asarray(self.x.T @ values.T).T

    def products(self, weights: Floats) -> Floats:
        """Compensated: plain sums of a level's many equal terms would hide that two levels are redundant."""
        from plumbfit.summary.lines import Lines

        x = self.x.tocsr()
        is_full = np.diff(x.indptr) > max(x.shape[1] / CELLS_PER_ENTRY, _FEW_ENTRIES)
        full, lines, own = np.flatnonzero(is_full), Lines.of(x[~is_full]), weights[~is_full]
        products = lines.outer(own, careful=True, spare=1)
        products[-1] = products[:, -1] = np.append(lines.combined(own, careful=True), own.sum())
        for top in range(0, len(full), _ROWS_FILLED_IN):
            rows = full[top : top + _ROWS_FILLED_IN]
            products += Piece(x[rows].toarray(), self.marks, self.shares).products(weights[rows])
        return products


class ImplicitPiece(Piece):
    """`x` is a `StandardColumns`, whose products with each other are never formed."""

    def times(self, slopes: Floats) -> Floats:
        return np.ascontiguousarray(self.x.times(slopes.T).T)

    def sums(self, values: Floats) -> Floats:
        return np.asarray(self.x.transposed_times(values.T).T)
