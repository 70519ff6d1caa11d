"""One sweep down the columns of a dense or sparse matrix, for ranges and sums that skip NaN."""

from typing import Any, NamedTuple

import numpy as np

from plumbfit.rows import Floats, merge_pairwise
from plumbfit.rows.arrays import power_of_two
from plumbfit.summary.compiled import Array, compiled, in_parts, inlined, is_column_major


class Totals(NamedTuple):
    """For each column: its range, and `sum(w)`, `sum(w d)` and `sum(w d^2)` over the values that it has.

    `d = x * frame[1] - frame[0]`, where the caller's `frame` has a column for each of the matrix's.
    A column with no values has the range from inf to -inf.
    """

    low: Floats
    high: Floats
    weight: Floats
    first: Floats
    second: Floats


# The rows of a ledger, which has a column for each of the matrix's. Only sparse sweeps keep the last three.
_LOW, _HIGH, _WEIGHT, _FIRST, _SECOND, _STORED, _STORED_COARSE, _STORED_FINE = range(8)

# The columns swept together: as many as keep their ledger in the nearest cache, or, when each column is a
# separate run of memory, as many runs as a processor fetches ahead.
_LANES = 256
_RUNS = 8
# Only this many terms are summed plainly, so a sum's rounding does not grow with the number of rows.
_ROWS_IN_CHUNK = 128
# A part should do more work on its entries than on its ledger.
_ENTRIES_PER_LEDGER_COLUMN = 16


def dense_totals(x: Array, weights: Floats | None, frame: Floats | None) -> Totals:
    """With no `frame`, only the range is found."""
    lanes = _RUNS if is_column_major(x) else _LANES

    def work(top: int, bottom: int) -> Floats:
        ledger = _blank_ledger(_SECOND + 1, x.shape[1], "C")
        _sweep_rows(x, weights, frame, top, bottom, lanes, ledger)
        return ledger

    parts = in_parts(work, len(x), x.size, _ROWS_IN_CHUNK * x.shape[1])
    return Totals(*merge_pairwise(_merged, parts))


def sparse_totals(x: Any, weights: Floats | None, frame: Floats) -> Totals:
    """`x` is a CSR or CSC matrix with no cell stored twice. Its absent entries are zeros."""
    height, width = x.shape
    frame, by_row = np.asfortranarray(frame), x.format == "csr"
    split = None if weights is None else _split(weights)

    def work(first: int, last: int) -> Floats:
        ledger = _blank_ledger(_STORED_FINE + 1, width, "F")
        _sweep_entries(x.data, x.indices, x.indptr, by_row, split, frame, first, last, ledger)
        return ledger

    parts = in_parts(work, len(x.indptr) - 1, x.nnz, _ENTRIES_PER_LEDGER_COLUMN * width)
    ledger = merge_pairwise(_merged, parts)
    zeros = height - ledger[_STORED]
    if split is not None:
        absent = (split.sum(axis=1, keepdims=True) - ledger[_STORED_COARSE:]).sum(axis=0)
        # However much has cancelled, each zero weighs at least as much as the lightest row.
        zeros = np.maximum(absent, zeros * split.sum(axis=0).min()) * (zeros > 0)
    _enter_zeros(zeros, frame, ledger)
    return Totals(*ledger[: _SECOND + 1].copy())


def _split(weights: Floats) -> Floats:
    """Each weight as a coarse part, whose sums are exact, and the fine remainder.

    A column's zeros weigh what its stored entries do not, and that difference would otherwise lose digits.
    """
    above_any_sum = 2 * power_of_two(weights.sum())
    coarse = (weights + above_any_sum) - above_any_sum
    return np.array([coarse, weights - coarse])


def _blank_ledger(rows: int, width: int, order: Any) -> Floats:
    ledger = np.zeros((rows, width), order=order)
    ledger[_LOW], ledger[_HIGH] = np.inf, -np.inf
    return ledger


def _merged(ledger: Floats, other: Floats) -> Floats:
    np.minimum(ledger[_LOW], other[_LOW], out=ledger[_LOW])
    np.maximum(ledger[_HIGH], other[_HIGH], out=ledger[_HIGH])
    ledger[_WEIGHT:] += other[_WEIGHT:]
    return ledger


@inlined
def _enter_range(ledger: Floats, column: Any, value: float) -> None:
    low, high = ledger[_LOW, column], ledger[_HIGH, column]
    ledger[_LOW, column] = value if value < low else low
    ledger[_HIGH, column] = value if value > high else high


@inlined
def _enter_sums(ledger: Floats, column: Any, value: float, weight: float, frame: Floats, at: Any) -> None:
    present = value == value
    shifted = value * frame[1, at] - frame[0, at]
    shifted = shifted if present else 0.0
    ledger[_WEIGHT, column] += weight if present else 0.0
    ledger[_FIRST, column] += weight * shifted
    ledger[_SECOND, column] += weight * shifted * shifted


@compiled
def _sweep_rows(
    x: Array, weights: Floats | None, frame: Floats | None, top: int, bottom: int, lanes: int, ledger: Floats
) -> None:
    # A ledger of its own, with a fixed shape, is what lets the compiler vectorise across columns.
    chunk = np.zeros((_SECOND + 1, _LANES))
    for left in range(0, x.shape[1], lanes):
        width = min(lanes, x.shape[1] - left)
        chunk[_LOW, :width], chunk[_HIGH, :width], chunk[_WEIGHT:, :width] = np.inf, -np.inf, 0.0
        for first in range(top, bottom, _ROWS_IN_CHUNK):
            for row in range(first, min(first + _ROWS_IN_CHUNK, bottom)):
                weight = 1.0 if weights is None else weights[row]
                for lane in range(width):
                    column = np.uintp(left + lane)
                    value = np.float64(x[row, column])
                    _enter_range(chunk, lane, value)
                    if frame is not None:
                        _enter_sums(chunk, lane, value, weight, frame, column)
            _carry(chunk, ledger, left, width)


@inlined
def _carry(chunk: Floats, ledger: Floats, left: int, width: int) -> None:
    """Move the chunk's sums into the ledger, leaving behind what rounding lost (Kahan's summation)."""
    for lane in range(width):
        column = left + lane
        ledger[_LOW, column], ledger[_HIGH, column] = chunk[_LOW, lane], chunk[_HIGH, lane]
        for kind in range(_WEIGHT, _SECOND + 1):
            before = ledger[kind, column]
            ledger[kind, column] += chunk[kind, lane]
            chunk[kind, lane] -= ledger[kind, column] - before


@compiled
def _sweep_entries(
    data: Array,
    indices: Array,
    indptr: Array,
    by_row: bool,
    split: Floats | None,
    frame: Floats,
    first: int,
    last: int,
    ledger: Floats,
) -> None:
    for line in range(first, last):
        for entry in range(np.uintp(indptr[line]), np.uintp(indptr[line + 1])):
            major, minor = np.uintp(line), np.uintp(indices[entry])
            row, column = (major, minor) if by_row else (minor, major)
            value, weight = np.float64(data[entry]), 1.0
            if split is not None:
                weight = split[0, row] + split[1, row]
                ledger[_STORED_COARSE, column] += split[0, row]
                ledger[_STORED_FINE, column] += split[1, row]
            ledger[_STORED, column] += 1.0
            _enter_range(ledger, column, value)
            _enter_sums(ledger, column, value, weight, frame, column)


@compiled
def _enter_zeros(weights: Floats, frame: Floats, ledger: Floats) -> None:
    for column, weight in enumerate(weights):
        if weight > 0:
            _enter_range(ledger, column, 0.0)
            _enter_sums(ledger, column, 0.0, weight, frame, column)
