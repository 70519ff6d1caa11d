"""A sparse matrix in which many rows share a long run of values, which is stored once.

A category's gap takes the mean of each of its levels. Written out, a few such rows outweigh all others.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from plumbfit.rows import Flags, Floats, Index


@dataclass(frozen=True, eq=False)
class Patched:
    """`stored[:, :width] + stored[:, width:] @ patches`, from two canonical float64 CSR matrices.

    The last columns of `stored` are marks: 1 in each row that has that patch. No cell comes from two places.
    It answers as much of scipy's interface as its readers use, and has no `indices` to be misread by.
    """

    stored: Any
    patches: Any
    format = "csr"
    has_canonical_format = True

    @property
    def shape(self) -> tuple[int, int]:
        return self.stored.shape[0], self.patches.shape[1]

    @property
    def indptr(self) -> Any:
        return self.stored.indptr

    @property
    def nnz(self) -> int:
        return int(self.stored.nnz)

    size = nnz

    def __getitem__(self, key: Any) -> Any:
        """Some rows, still patched; or `[:, columns]`, written out as a CSC matrix."""
        if not isinstance(key, tuple):
            return replace(self, stored=self.stored[key])
        from scipy import sparse

        spread = sparse.vstack([sparse.eye_array(self.shape[1], format="csr"), self.patches], format="csr")
        return (self.stored @ spread[key]).tocsc()

    def __matmul__(self, slopes: Floats) -> Any:
        return self.stored @ np.concatenate([slopes, self.patches @ slopes])

    def tocsc(self) -> Any:
        return self[:, :]

    def tocsr(self) -> Any:
        return self.tocsc().tocsr()

    def toarray(self) -> Floats:
        cells, marks = np.hsplit(self.stored.toarray(), [self.shape[1]])
        marked = np.flatnonzero(marks.any(axis=1))
        cells[marked] += marks[marked] @ self.patches
        return np.asarray(cells)

    def collapsed(self, weights: Floats) -> tuple[Any, Floats, Index]:
        """Column by column: a CSC matrix in which each patch is one more row, the weights of its rows, and
        how many zeros each column has."""
        from scipy import sparse

        cells, marks = self.stored[:, : self.shape[1]].tocsc(), self._marks
        used = np.flatnonzero(marked := marks.count_nonzero(axis=0))
        zeros = self.shape[0] - np.diff(cells.indptr) - marked @ self.patches.astype(bool)
        matrix = sparse.vstack([cells, self.patches[used]], format="csc")
        return matrix, np.append(weights, (weights @ marks)[used]), zeros

    def patches_moved(self, origin: Floats) -> tuple[Patched, Floats]:
        """Each column that has a patch made ready to lose its origin, and the origins that are still to go.

        One with entries of its own is written out. For the others, the unmarked rows get a patch too.
        """
        from scipy import sparse

        width, moved = self.shape[1], self.patches.astype(bool).multiply(origin).tocsr()
        if not moved.count_nonzero():
            return self, origin
        has_entries = np.bincount(self.stored.indices, minlength=width)[:width] > 0
        written = has_entries & (origin != 0)
        taken, shift = _on(self.patches, written), _on(moved, ~has_entries)
        taken.resize(taken.shape[0], self.stored.shape[1])
        stored = self.stored + (self._marks @ taken).sorted_indices()
        stored = sparse.hstack([stored, sparse.csr_array(1 - self._marks.toarray())], format="csr")
        patches = sparse.vstack([_on(self.patches, ~written) - shift, -shift], format="csr")
        return Patched(stored, patches), origin - shift.sum(axis=0)

    @property
    def _marks(self) -> Any:
        return self.stored[:, self.shape[1] :]


def _on(matrix: Any, columns: Flags) -> Any:
    """The entries in these columns."""
    kept = matrix.multiply(columns).tocsr()
    kept.eliminate_zeros()
    return kept
