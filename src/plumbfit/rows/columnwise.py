"""Arithmetic down the columns of a block, at full speed whatever its shape.

numpy pays a fixed cost for each row of a C-ordered array. Viewing several rows as one long row spreads it.
"""

import math

import numpy as np

from plumbfit.rows.arrays import Floats

_LONG_ROW = 4096


def _rows_to_join(block: Floats) -> int:
    if block.size < 2 * _LONG_ROW or not block.flags.c_contiguous:
        return 1
    return math.gcd(len(block), 1 << (_LONG_ROW // block.shape[1] | 1).bit_length() - 1)


def reduce_columns(operation: np.ufunc, block: Floats) -> Floats:
    """`operation.reduce(block, axis=0)`."""
    joined = _rows_to_join(block)
    if joined > 1:
        block = operation.reduce(block.reshape(len(block) // joined, -1)).reshape(joined, -1)
    reduced: Floats = operation.reduce(block)
    return reduced


class Shift:
    """Subtracts one row from each block, into a buffer that the next call overwrites."""

    def __init__(self, origin: Floats) -> None:
        self._origin = origin
        self._repeated = origin
        self._buffer = np.empty((0, len(origin)))

    def __call__(self, block: Floats) -> Floats:
        if self._buffer.shape != block.shape:
            self._buffer = np.empty_like(block)
            joined = _rows_to_join(block)
            self._repeated = np.tile(self._origin, joined) if joined > 1 else self._origin
        if self._repeated is self._origin:
            np.subtract(block, self._origin, out=self._buffer)
        else:
            long = (-1, len(self._repeated))
            np.subtract(block.reshape(long), self._repeated, out=self._buffer.reshape(long))
        return self._buffer
