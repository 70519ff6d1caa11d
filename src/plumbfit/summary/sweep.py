"""The pass over the rows that makes a summary of the features and, as its last column, the target."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted
from plumbfit.rows import Floats, Rows, merge_pairwise
from plumbfit.summary.centring import centred_blocks
from plumbfit.summary.moments import CrossProducts, Factor, Moments, triangle, unit_of
from plumbfit.summary.settling import Kind, roundings_in, settled

_ROWS_FOR_ORIGIN = 31


def summarise(kind: type[Kind], rows: Rows) -> Kind:
    """Summarise one part, a centred block at a time."""
    return settled(partial(_sweep, kind, rows), _typical_row(rows))


def _typical_row(rows: Rows) -> Floats:
    """The median of a few rows: near the mean, and exactly the value of a constant column."""
    few = rows.read(slice(None, None, len(rows) // _ROWS_FOR_ORIGIN + 1))
    values = np.concatenate([few.x, few.y[:, None]], axis=1)
    values.sort(axis=0)
    median: Floats = values[len(values) // 2].copy()
    return median


def refuse_nonfinite(magnitude: Floats, rows: Rows) -> None:
    """`magnitude` has the largest size in each feature and then in the target."""
    if not np.isfinite(magnitude).all():
        column = int(np.argmin(np.isfinite(magnitude)))
        name = f"Column {quoted(rows.names[column])}" if column < rows.width else "The target"
        kind = "NaN" if np.isnan(magnitude[column]) else "inf"
        raise InputError(f"{name} contains {kind}. Remove those rows, or replace the values.")


def _sweep(kind: type[Kind], rows: Rows, origin: Floats, divisor: Floats | None) -> Kind:
    weights = None if rows.weights is None else rows.pick(rows.weights)
    weight = float(len(rows) if weights is None else weights.sum())
    roots = None if weights is None else np.sqrt(weights / weight)
    low, high = origin.copy(), origin.copy()
    offset, second = _ACCUMULATORS[kind](centred_blocks(rows, roots, origin, divisor, low, high))
    refuse_nonfinite(np.maximum(-low, high), rows)
    unit = unit_of(low, high)
    ratio = (1.0 if divisor is None else divisor) / unit
    roundings = roundings_in(min(len(rows), rows.block_size))
    second = kind._scaled(second, ratio)
    return kind(len(rows), weight, low, high, unit, origin, offset * ratio, second, roundings)


def _variances(blocks: Iterator[Floats]) -> tuple[Floats, Floats]:
    totals = sum(np.array([block[:, -1].dot(block), np.einsum("ij,ij->j", block, block)]) for block in blocks)
    offset, squares = np.asarray(totals)[:, :-1] / np.asarray(totals)[0, -1]
    return offset, squares - offset * offset


def _covariance(blocks: Iterator[Floats]) -> tuple[Floats, Floats]:
    first = next(blocks)
    products = first.T.dot(first)
    for block in blocks:
        products += block.T.dot(block)
    products /= products[-1, -1]
    offset = products[-1, :-1]
    return offset, products[:-1, :-1] - offset[:, None] * offset


def _factor(blocks: Iterator[Floats]) -> tuple[Floats, Floats]:
    # With the ones first, the first row of R holds the means and the rest is the factor of the centred rows.
    factors = (triangle(np.roll(block, 1, axis=1)) for block in blocks)
    factor = merge_pairwise(lambda a, b: triangle(np.vstack([a, b])), factors)
    factor /= factor[0, 0]
    return factor[0, 1:], factor[1:, 1:]


_ACCUMULATORS: dict[type[Moments], Callable[[Iterator[Floats]], tuple[Floats, Floats]]] = {
    Moments: _variances,
    CrossProducts: _covariance,
    Factor: _factor,
}
