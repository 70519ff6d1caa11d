"""One sweep down the columns of a dense or sparse matrix, for ranges and sums that skip NaN."""

from typing import Any, NamedTuple

import numpy as np

from plumbfit.rows import Floats, merge_pairwise
from plumbfit.rows.arrays import power_of_two
from plumbfit.summary.compiled import Array, compiled, in_parts, inlined, is_column_major
from plumbfit.summary.patched import Patched

Few = tuple[float, ...]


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
# separate run of memory, few enough for the processor to fetch ahead in each quarter of each.
_LANES = 256
_RUNS = 2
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
    """`x` is a CSR, CSC or patched matrix with no cell stored twice. Its absent entries are zeros."""
    x, patches = (x.stored, x.patches) if isinstance(x, Patched) else (x, None)
    (height, width), by_row = x.shape, x.format == "csr"
    frame = np.asfortranarray(frame if patches is None else np.pad(frame, [(0, 0), (0, patches.shape[0])]))
    split = None if weights is None else _split(weights)

    def work(first: int, last: int) -> Floats:
        ledger = _blank_ledger(_STORED_FINE + 1, width, "F")
        _sweep_entries(x.data, x.indices, x.indptr, by_row, split, frame, first, last, ledger)
        return ledger

    parts = in_parts(work, len(x.indptr) - 1, x.nnz, _ENTRIES_PER_LEDGER_COLUMN * width)
    ledger = merge_pairwise(_merged, parts)
    if patches is not None:
        ledger, marks = np.hsplit(ledger, [patches.shape[1]])
        shared = marks @ patches.astype(bool)
        _enter_each(patches.sum(axis=0), shared[_WEIGHT].copy(), frame, ledger)
        ledger[_STORED:] += shared[_STORED:]
    zeros = height - ledger[_STORED]
    if split is not None:
        absent = (split.sum(axis=1, keepdims=True) - ledger[_STORED_COARSE:]).sum(axis=0)
        # However much has cancelled, each zero weighs at least as much as the lightest row.
        zeros = np.maximum(absent, zeros * split.sum(axis=0).min()) * (zeros > 0)
    _enter_each(np.zeros(len(zeros)), zeros, frame, ledger)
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
def _enter(ledger: Floats, slot: Any, values: Few, weights: Few, frame: Floats | None, column: Any) -> None:
    """Enter a few values of one column, in one trip to its slot in the ledger."""
    low, high = ledger[_LOW, slot], ledger[_HIGH, slot]
    for value in values:
        low = value if value < low else low
        high = value if value > high else high
    ledger[_LOW, slot], ledger[_HIGH, slot] = low, high
    if frame is None:
        return
    shift, factor = frame[0, column], frame[1, column]
    total, first, second = -0.0, -0.0, -0.0  # Unlike adding to 0.0, adding to these compiles to nothing.
    for at in range(len(values)):
        present = values[at] == values[at]
        shifted = values[at] * factor - shift if present else 0.0
        total += weights[at] if present else 0.0
        first += weights[at] * shifted
        second += weights[at] * shifted * shifted
    ledger[_WEIGHT, slot] += total
    ledger[_FIRST, slot] += first
    ledger[_SECOND, slot] += second


@compiled
def _sweep_rows(
    x: Array, weights: Floats | None, frame: Floats | None, top: int, bottom: int, lanes: int, ledger: Floats
) -> None:
    """Read the four quarters of the rows side by side, since memory serves several runs faster than one."""
    quarter = (bottom - top) // 4
    # A ledger of its own, with a fixed shape, is what lets the compiler vectorise across columns.
    chunk = np.zeros((_SECOND + 1, _LANES))
    for left in range(0, x.shape[1], lanes):
        width = min(lanes, x.shape[1] - left)
        chunk[_LOW, :width], chunk[_HIGH, :width], chunk[_WEIGHT:, :width] = np.inf, -np.inf, 0.0
        for step in range(quarter):
            row = top + step
            rows = (row, row + quarter, row + 2 * quarter, row + 3 * quarter)
            four = _four_weights(weights, rows)
            for lane in range(width):
                column = np.uintp(left + lane)
                _enter(chunk, lane, _four_values(x, rows, column), four, frame, column)
            if (step + 1) % (_ROWS_IN_CHUNK // 4) == 0:
                _carry(chunk, ledger, left, width)
        for row in range(top + 4 * quarter, bottom):
            one = (1.0 if weights is None else weights[row],)
            for lane in range(width):
                _enter(chunk, lane, (np.float64(x[row, left + lane]),), one, frame, left + lane)
        _carry(chunk, ledger, left, width)


@inlined
def _four_values(x: Array, rows: tuple[int, ...], column: Any) -> Few:
    a, b, c, d = rows
    return (
        np.float64(x[a, column]),
        np.float64(x[b, column]),
        np.float64(x[c, column]),
        np.float64(x[d, column]),
    )


@inlined
def _four_weights(weights: Floats | None, rows: tuple[int, ...]) -> Few:
    if weights is None:
        return 1.0, 1.0, 1.0, 1.0
    return weights[rows[0]], weights[rows[1]], weights[rows[2]], weights[rows[3]]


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
            _enter(ledger, column, (value,), (weight,), frame, column)


@compiled
def _enter_each(values: Floats, weights: Floats, frame: Floats, ledger: Floats) -> None:
    """One value in each column."""
    for column, weight in enumerate(weights):
        if weight > 0:
            _enter(ledger, column, (values[column],), (weight,), frame, column)
