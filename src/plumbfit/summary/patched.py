"""A sparse matrix in which many rows share a long run of values, which is stored once.

A category's gap takes the mean of each of its levels. Written out, a few such rows outweigh all others.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from plumbfit.rows import Flags, Floats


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

    def written_out(self, columns: Flags) -> Patched:
        """The same matrix, with no patch on these columns."""
        if not columns[self.patches.indices].any():
            return self
        taken, left = (self.patches.multiply(which).tocsr() for which in (columns, ~columns))
        taken.eliminate_zeros()
        left.eliminate_zeros()
        taken.resize(taken.shape[0], self.stored.shape[1])
        cells = self.stored[:, self.shape[1] :] @ taken
        cells.sort_indices()
        return Patched(self.stored + cells, left)
