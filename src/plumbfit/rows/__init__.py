"""Blocks of numbers, and the runner that maps and merges over them."""

from plumbfit.rows.arrays import Flags, Floats, Index
from plumbfit.rows.rowset import RowSet
from plumbfit.rows.source import Block, Matrix, Rows
from plumbfit.rows.threads import merge_pairwise, single_threaded_blas, spread_over_cores

__all__ = [
    "Block",
    "Flags",
    "Floats",
    "Index",
    "Matrix",
    "RowSet",
    "Rows",
    "merge_pairwise",
    "single_threaded_blas",
    "spread_over_cores",
]
