"""Applying an affine map to a matrix: in float64, rounded once, in one trip through memory."""

from functools import partial
from typing import Any

import numpy as np

from plumbfit.findings import InputError
from plumbfit.rows import Floats
from plumbfit.scaling.affine import Affine, Safeguards
from plumbfit.summary.columns import column_ranges
from plumbfit.summary.compiled import Array, compiled, in_parts, inlined, is_column_major

Bounds = tuple[float, float]
UNBOUNDED = (-np.inf, np.inf)

# The rows of the table that the loops read, which has a column for each of the matrix's.
_CENTRE, _SCALE, _WIDTH, _START, _NOISE_LOW, _NOISE_HIGH, _SHRINK = range(7)


def float_type(x: Any) -> np.dtype[Any]:
    """The type of the result: floats keep theirs."""
    dtype: np.dtype[Any] = x.dtype if x.dtype.kind == "f" else np.dtype(np.float64)
    return dtype


def refuse_inf(found: bool, x: Any) -> None:
    if found:
        raise InputError(f"Input X contains infinity or a value too large for {float_type(x)!r}.")


def reaches_inf(low: Floats, high: Floats) -> bool:
    """Whether columns with these ranges hold inf."""
    return bool((np.maximum(-low, high) == np.inf).any())


def apply_dense(x: Array, affine: Affine, safeguards: Safeguards, bounds: Bounds, in_place: bool) -> Array:
    """The mapped array, clipped to `bounds`. It keeps the order of `x`."""
    table = np.empty((_SHRINK + 1, x.shape[1]))
    for row, values in enumerate((*affine, *safeguards)):
        table[row] = values
    if in_place:
        # A refusal must find the caller's array untouched.
        refuse_inf(reaches_inf(*column_ranges(x)), x)
    out = x if in_place else np.empty_like(x, dtype=float_type(x))
    if is_column_major(x):
        found = in_parts(partial(_map_columns, x.T, table, bounds, out.T), x.size, x.size)
    else:
        found = in_parts(partial(_map_rows, x, table, bounds, out), len(x), x.size)
    refuse_inf(any(list(found)), x)
    return out


def apply_sparse(x: Any, affine: Affine, in_place: bool) -> Any:
    """The mapped CSR or CSC matrix. The map must send 0 to 0, so only its scale and width are read."""
    factors = np.empty((x.shape[1], 2))
    factors[:, 0], factors[:, 1] = affine.scale, affine.width
    if in_place:
        refuse_inf(bool(np.isinf(x.data).any()), x)
    data, indices = (x.data, x.indices) if in_place else (np.empty_like(x.data), np.empty_like(x.indices))

    def work(first: int, last: int) -> bool:
        entries = slice(x.indptr[first], x.indptr[last])
        if not in_place:
            indices[entries] = x.indices[entries]
        return _map_entries(x.data, x.indices, x.indptr, x.format == "csr", factors, first, last, data)

    refuse_inf(any(list(in_parts(work, len(x.indptr) - 1, x.nnz))), x)
    return x if in_place else type(x)((data, indices, x.indptr.copy()), shape=x.shape)


@inlined
def _terms(table: Floats, column: int) -> tuple[float, ...]:
    return (
        table[_CENTRE, column],
        table[_SCALE, column],
        table[_WIDTH, column],
        table[_START, column],
        table[_NOISE_LOW, column],
        table[_NOISE_HIGH, column],
        table[_SHRINK, column],
    )


@inlined
def _mapped(value: float, terms: tuple[float, ...], bounds: Bounds) -> float:
    centre, scale, width, start, noise_low, noise_high, shrink = terms
    value = centre if (noise_low <= value) & (value <= noise_high) else value
    value = (value * shrink - centre * shrink) / scale * width + start * shrink
    value = value if shrink == 1 else value + value
    value = bounds[0] if value < bounds[0] else value
    return bounds[1] if value > bounds[1] else value


@compiled
def _map_rows(x: Array, table: Floats, bounds: Bounds, out: Array, first: int, last: int) -> bool:
    """Map some rows, and tell whether they held inf."""
    infinities = 0
    for row in range(first, last):
        for column in range(x.shape[1]):
            value = np.float64(x[row, column])
            infinities += abs(value) == np.inf
            out[row, column] = _mapped(value, _terms(table, column), bounds)
    return infinities > 0


@compiled
def _map_columns(columns: Array, table: Floats, bounds: Bounds, out: Array, first: int, last: int) -> bool:
    """The same for a run of cells, counted down one column after another."""
    infinities, height = 0, columns.shape[1]
    for column in range(first // height, (last - 1) // height + 1):
        terms = _terms(table, column)
        rows = slice(max(first - column * height, 0), last - column * height)
        values, into = columns[column, rows], out[column, rows]
        for row in range(len(values)):
            value = np.float64(values[row])
            infinities += abs(value) == np.inf
            into[row] = _mapped(value, terms, bounds)
    return infinities > 0


@compiled
def _map_entries(
    data: Array,
    indices: Array,
    indptr: Array,
    by_row: bool,
    factors: Floats,
    first: int,
    last: int,
    out: Array,
) -> bool:
    infinities = 0
    for line in range(first, last):
        for entry in range(np.uintp(indptr[line]), np.uintp(indptr[line + 1])):
            column = np.uintp(indices[entry] if by_row else line)
            infinities += abs(data[entry]) == np.inf
            out[entry] = data[entry] / factors[column, 0] * factors[column, 1]
    return infinities > 0
