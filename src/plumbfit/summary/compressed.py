"""Reading scipy's CSR and CSC matrices without importing scipy."""

from typing import Any

import numpy as np

from plumbfit.rows import Floats, Rows


def canonical(x: Any) -> Any:
    """The matrix with each cell stored at most once. The caller's is left as it is."""
    if not x.has_canonical_format:
        x = x.copy()
        x.sum_duplicates()
    return x


def along_longer_side(rows: Rows) -> Any:
    """Sparse rows in canonical form: CSC if they are wide, and otherwise CSR.

    Either way a product jumps about only in the shorter vector, which stays in the cache.
    """
    x = rows.gathered()
    return canonical((x.tocsc() if rows.width > len(rows) else x.tocsr()).astype(np.float64, copy=False))


def framed(x: Any, origin: Floats, divisor: Floats | None = None) -> Any:
    """`(x - origin) / divisor`. A column with an origin is filled in, so it should be nearly full already."""
    if divisor is not None:
        by_entry = divisor[x.indices] if x.format == "csr" else divisor.repeat(np.diff(x.indptr))
        x, origin = type(x)((x.data / by_entry, x.indices, x.indptr), x.shape), origin / divisor
    moved, height = np.flatnonzero(origin), x.shape[0]
    if not len(moved):
        return x
    cells = np.arange(height).repeat(len(moved)), np.tile(moved, height)
    return x - type(x)((np.tile(origin[moved], height), cells), x.shape)
