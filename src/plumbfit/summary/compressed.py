"""Reading scipy's CSR and CSC matrices without importing scipy."""

from typing import Any

import numpy as np

from plumbfit.rows import Floats, Rows
from plumbfit.summary.patched import Patched

# BLAS multiplies filled-in blocks as quickly as a loop does the entries, once 1 cell in this many is stored.
CELLS_PER_ENTRY = 8


def canonical(x: Any) -> Any:
    """The matrix with each cell stored at most once. The caller's is left as it is."""
    if not x.has_canonical_format:
        x = x.copy()
        x.sum_duplicates()
    return x


def by_rows(x: Any) -> Any:
    """In canonical CSR form, and as float64."""
    return x if isinstance(x, Patched) else canonical(x.tocsr().astype(np.float64, copy=False))


def along_longer_side(rows: Rows) -> Any:
    """Sparse rows in canonical form: CSC if they are wide, and otherwise CSR.

    Either way a product jumps about only in the shorter vector, which stays in the cache.
    """
    x = rows.gathered()
    return canonical(x.tocsc().astype(np.float64, copy=False)) if rows.width > len(rows) else by_rows(x)


def framed(x: Any, origin: Floats, divisor: Floats | None = None) -> Any:
    """`(x - origin) / divisor`. A column with an origin is filled in, so it should be nearly full already."""
    if divisor is not None:
        x, origin = _divided(x, divisor), origin / divisor
    if isinstance(x, Patched):
        x, origin = x.patches_moved(origin)
        return Patched(framed(x.stored, np.pad(origin, (0, x.patches.shape[0]))), x.patches)
    moved, height = np.flatnonzero(origin), x.shape[0]
    if not len(moved):
        return x
    cells = np.arange(height).repeat(len(moved)), np.tile(moved, height)
    return x - type(x)((np.tile(origin[moved], height), cells), x.shape)


def _divided(x: Any, divisor: Floats) -> Any:
    if isinstance(x, Patched):
        with_marks = np.pad(divisor, (0, x.patches.shape[0]), constant_values=1.0)
        return Patched(_divided(x.stored, with_marks), _divided(x.patches, divisor))
    by_entry = divisor[x.indices] if x.format == "csr" else divisor.repeat(np.diff(x.indptr))
    return type(x)((x.data / by_entry, x.indices, x.indptr), x.shape)
