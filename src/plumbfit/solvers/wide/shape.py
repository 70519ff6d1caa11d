"""When a table has too many columns for their cross-products."""

import os

from plumbfit.findings import InputError
from plumbfit.rows import Rows, RowSet

# Up to here the cross-products take milliseconds, however few the rows.
_ALWAYS_NARROW = 256
# From here one matrix of them is over 128 MB, and factoring it outlasts hundreds of passes.
_ALWAYS_WIDE = 4096
# The folds' summaries, the Hessian, its factors and the QR route's workspace.
_MATRICES_HELD = 16
_MEMORY_IF_UNKNOWN = 2**34


def is_wide(rows: RowSet, equations: int = 1) -> bool:
    """Whether passes over the rows beat a matrix with a side for each coefficient. Only the shape counts."""
    if not isinstance(rows, Rows):  # The wide solvers hold a number for each row, which shards rule out.
        refuse_too_large(rows.width * equations, "Use fewer columns, or load the table into memory.")
        return False
    return rows.width > max(len(rows), _ALWAYS_NARROW) or rows.width * equations > _ALWAYS_WIDE


def fits_in_memory(coefficients: int) -> bool:
    """Whether this machine can hold an exact solve."""
    return _bytes_needed(coefficients) <= _memory()


def refuse_too_large(
    coefficients: int, remedy: str = "Leave the solver to plumbfit, which then works without them."
) -> None:
    if not fits_in_memory(coefficients):
        raise InputError(
            f"An exact solve needs about {_bytes_needed(coefficients) / 1e9:,.0f} GB, for matrices of "
            f"{coefficients:,} by {coefficients:,} numbers, and this machine has {_memory() / 1e9:,.0f} GB. "
            + remedy
        )


def _bytes_needed(coefficients: int) -> int:
    return _MATRICES_HELD * 8 * coefficients**2


def _memory() -> int:
    try:
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    except (AttributeError, ValueError, OSError):  # Windows has no `sysconf`.
        return _MEMORY_IF_UNKNOWN
