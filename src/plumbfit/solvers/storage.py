"""The two ways to hold `F = (x - origin) / divisor`, each with the few products that solvers need of it."""

import operator
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np

from plumbfit.rows import Floats, Index, Rows, merge_pairwise, spread_over_cores
from plumbfit.rows.arrays import PAIRWISE_ROUNDINGS
from plumbfit.summary import Sample
from plumbfit.summary.compressed import framed
from plumbfit.summary.patched import Patched

_TERMS_IN_LEAF = 32
_CELLS_IN_PIECE = 2**19
_FEWEST_ROWS_IN_PIECE = 8
# A strip's own product costs as much as adding it to the total once it has a few dozen columns.
_COLUMNS_IN_STRIP = 1024


class DenseStorage:
    """Read from the user's array, a few rows at a time."""

    def __init__(self, sample: Sample, origin: Floats, divisor: Floats | None) -> None:
        self._rows, self._divisor = sample.held, divisor
        self._origin = origin if divisor is None else origin / divisor
        self._moved, self.cells = bool(origin.any()), len(self._rows) * self._rows.width
        self._step = max(_CELLS_IN_PIECE // (self._rows.width or 1), _FEWEST_ROWS_IN_PIECE)
        self._pieces = [slice(top, top + self._step) for top in range(0, len(self._rows), self._step)]
        self._plain_roundings = min(self._step, len(self._rows)) + len(self._pieces).bit_length()

    def times(self, slopes: Floats, careful: bool) -> Floats:
        product = _pairwise_dot if careful else np.dot
        return np.concatenate(
            list(spread_over_cores(lambda at: product(self._read(at), slopes), self._pieces))
        )

    def transposed_times(self, v: Floats, careful: bool) -> Floats:
        if careful and self._plain_roundings > PAIRWISE_ROUNDINGS:
            return self._total(lambda x, at: _pairwise_dot(x.T, v[at]))
        if not careful and v.size > len(v) and self._rows.width > len(v):
            # Each piece's total would be larger than the piece.
            return np.concatenate(list(self._by_strips(lambda x, _: v.T.dot(x))), axis=1).T
        return self._total(lambda x, at: v[at].T.dot(x).T)

    def squares(self, weights: Floats) -> Floats:
        return self._total(lambda x, at: weights[at].dot(x * x))

    def row_squares(self, weights: Floats) -> Floats:
        return np.concatenate(
            list(spread_over_cores(lambda at: np.square(self._read(at)).dot(weights), self._pieces))
        )

    def take(self, features: Index, factor: Floats) -> Any:
        matrix = np.empty((len(self._rows), len(features)), order="F")

        def fill(at: slice) -> None:
            rows = self._rows.select(self._rows.selection[at])
            matrix[at] = self._framed(_cells(rows, features), features) * factor

        step = max(_CELLS_IN_PIECE // max(len(features), 1), 1)
        list(spread_over_cores(fill, [slice(top, top + step) for top in range(0, len(matrix), step)]))
        return matrix

    def kernel(self, factor: Floats) -> Floats:
        """`F @ diag(factor^2) @ F.T`."""

        def product(x: Floats, strip: slice) -> Floats:
            scaled = x * factor[strip]
            return np.asarray(scaled.dot(scaled.T))

        total: Floats = merge_pairwise(operator.iadd, self._by_strips(product))
        return total

    def through_columns(self, v: Floats, weights: Floats) -> Floats:
        """`F @ diag(weights) @ F.T @ v`."""
        return self.times(weights * self.transposed_times(v, False), False)

    def through_rows(self, slopes: Floats, shift: float, weights: Floats) -> Floats:
        """`F.T @ diag(weights) @ (F @ slopes - shift)`."""
        return self._total(lambda x, at: (weights[at] * (x.dot(slopes) - shift)).dot(x))

    def roundings(self, careful: bool) -> tuple[int, int]:
        """How many a sum can gather: along a row, and down a column."""
        if careful:
            return PAIRWISE_ROUNDINGS, min(self._plain_roundings, PAIRWISE_ROUNDINGS)
        return self._rows.width, self._plain_roundings

    def _by_strips(self, work: Callable[[Floats, slice], Floats]) -> Iterator[Floats]:
        strips = [
            slice(left, left + _COLUMNS_IN_STRIP) for left in range(0, self._rows.width, _COLUMNS_IN_STRIP)
        ]
        return spread_over_cores(lambda at: work(self._framed(_cells(self._rows, at), at), at), strips)

    def _total(self, work: Callable[[Floats, slice], Floats]) -> Floats:
        sums = spread_over_cores(lambda at: work(self._read(at), at), self._pieces)
        total: Floats = merge_pairwise(operator.iadd, sums)
        return total

    def _read(self, at: slice) -> Floats:
        return self._framed(self._rows.read(at).x, slice(None))

    def _framed(self, x: Floats, features: slice | Index) -> Floats:
        x = x if self._divisor is None else x / self._divisor[features]
        return x - self._origin[features] if self._moved else x


def _cells(rows: Rows, features: slice | Index) -> Floats:
    """Some columns of the rows, reading no others if `x` is an array."""
    if not isinstance(rows.x, np.ndarray):
        return np.concatenate([block.x[:, features] for block in rows.blocks()])
    if isinstance(features, slice):
        return np.asarray(rows.pick(rows.x[:, features]), dtype=np.float64)
    if isinstance(rows.selection, range):
        return np.asarray(rows.pick(rows.x)[:, features], dtype=np.float64)
    return np.asarray(rows.x[np.ix_(rows.index, features)], dtype=np.float64)


def _pairwise_dot(x: Floats, vectors: Floats) -> Floats:
    """`x @ vectors`, with BLAS adding only a few terms at a time, and those sums added by halving."""
    columns, leaves = vectors.reshape(len(vectors), -1), len(vectors) // _TERMS_IN_LEAF
    whole = leaves * _TERMS_IN_LEAF
    sums = np.empty((leaves + 1, len(x), columns.shape[1]))
    cut = x[:, :whole].reshape(len(x), leaves, _TERMS_IN_LEAF).swapaxes(0, 1)
    np.matmul(cut, columns[:whole].reshape(leaves, _TERMS_IN_LEAF, columns.shape[1]), out=sums[:-1])
    sums[-1] = x[:, whole:] @ columns[whole:]
    while half := len(sums) // 2:
        sums[:half] += sums[-half:]
        sums = sums[:-half]
    return np.array(sums[0]).reshape(len(x), *vectors.shape[1:])


class SparseStorage:
    """Compressed along the longer side. Only the columns that have an origin are filled in."""

    def __init__(self, sample: Sample, origin: Floats, divisor: Floats | None) -> None:
        from plumbfit.summary.patched_lines import lines_of

        self._matrix = framed(sample.compressed, origin, divisor)
        self.cells: int = self._matrix.nnz
        self._lines, self._by_row = lines_of(self._matrix), self._matrix.format == "csr"
        ways: list[Callable[..., Floats]] = [self._lines.dots, self._lines.combined]
        self._across, self._down = ways if self._by_row else ways[::-1]

    def times(self, slopes: Floats, careful: bool) -> Floats:
        return _each(partial(self._across, careful=careful), slopes)

    def transposed_times(self, v: Floats, careful: bool) -> Floats:
        return _each(partial(self._down, careful=careful), v)

    def squares(self, weights: Floats) -> Floats:
        return self._down(weights, squared=True)

    def row_squares(self, weights: Floats) -> Floats:
        return self._across(weights, squared=True)

    def take(self, features: Index, factor: Floats) -> Any:
        matrix = self._by_column[:, features]
        matrix.data *= factor.repeat(np.diff(matrix.indptr))
        return matrix

    def kernel(self, factor: Floats) -> Floats:
        from plumbfit.summary.lines import Lines

        return Lines.of(self._by_column.tocsc()).outer(factor * factor)

    def through_columns(self, v: Floats, weights: Floats) -> Floats:
        if self._by_row:
            return self._across(weights * self._down(v))
        return self._lines.there_and_back(v, 0.0, weights)

    def through_rows(self, slopes: Floats, shift: float, weights: Floats) -> Floats:
        if self._by_row:
            return self._lines.there_and_back(slopes, shift, weights)
        return self._down(weights * (self._across(slopes) - shift))

    def roundings(self, careful: bool) -> tuple[int, int]:
        along, over = self._lines.roundings(careful)
        return (along, over) if self._by_row else (over, along)

    @cached_property
    def _by_column(self) -> Any:
        """A patched matrix writes out only the columns that are asked for."""
        return self._matrix if isinstance(self._matrix, Patched) else self._matrix.tocsc()


def _each(product: Callable[[Floats], Floats], vectors: Floats) -> Floats:
    """The product with a vector, or with each column of a matrix."""
    return product(vectors) if vectors.ndim == 1 else np.array([product(vector) for vector in vectors.T]).T


Storage = DenseStorage | SparseStorage
