"""Reading scipy's CSR and CSC matrices without importing scipy."""

from typing import Any


def canonical(x: Any) -> Any:
    """The matrix with each cell stored at most once. The caller's is left as it is."""
    if not x.has_canonical_format:
        x = x.copy()
        x.sum_duplicates()
    return x
