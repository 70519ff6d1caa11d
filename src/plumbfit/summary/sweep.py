"""The pass over the rows that makes a summary of the features and, as its last column, the target."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import numpy as np

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted
from plumbfit.rows import Floats, Rows, merge_pairwise
from plumbfit.rows.arrays import is_extreme
from plumbfit.rows.columnwise import Shift, reduce_columns
from plumbfit.summary.moments import CrossProducts, Factor, Moments, triangle, unit_of

Kind = TypeVar("Kind", bound=Moments)
Shifted = Iterable[tuple[Floats, Floats]]
"""Blocks measured from an origin, times the root of each row's weight: the features, and the rows (y, 1)."""

_ROWS_FOR_ORIGIN = 31
# Moments about the origin are `1 + offset^2 / variance` times the centred ones, and so is their rounding.
_MOST_GROWTH = 4
# One sweep finds extreme units and two bring the origin to the float nearest the mean; the rest are spare.
_MOST_SWEEPS = 6


def summarise(kind: type[Kind], rows: Rows) -> Kind:
    """Summarise one part. A second sweep is rare: the first has met extreme units or a poor origin."""
    origin, divisor = _typical_row(rows), None
    for _ in range(_MOST_SWEEPS):
        with np.errstate(all="ignore"):
            summary = _sweep(kind, rows, origin, divisor)
        magnitude = np.maximum(-summary.low, summary.high)
        _refuse_nonfinite(magnitude, rows)
        if divisor is None and is_extreme(magnitude):
            divisor = summary.unit
        elif (summary.offset**2 > (_MOST_GROWTH - 1) * summary.variance).any():
            origin = summary.mean
        else:
            break
    return summary


def _typical_row(rows: Rows) -> Floats:
    """The median of a few rows: near the mean, and exactly the value of a constant column."""
    few = rows.read(slice(None, None, len(rows) // _ROWS_FOR_ORIGIN + 1))
    values = np.concatenate([few.x, few.y[:, None]], axis=1)
    values.sort(axis=0)
    median: Floats = values[len(values) // 2].copy()
    return median


def _refuse_nonfinite(magnitude: Floats, rows: Rows) -> None:
    if not np.isfinite(magnitude).all():
        column = int(np.argmin(np.isfinite(magnitude)))
        name = f"Column {quoted(rows.names[column])}" if column < rows.width else "The target"
        kind = "NaN" if np.isnan(magnitude[column]) else "inf"
        raise InputError(f"{name} contains {kind}. Remove those rows, or replace the values.")


def _sweep(kind: type[Kind], rows: Rows, origin: Floats, divisor: Floats | None) -> Kind:
    weight = float(len(rows) if rows.weights is None else rows.pick(rows.weights).sum())
    low, high = origin.copy(), origin.copy()
    start = origin if divisor is None else origin / divisor

    def shifted() -> Iterator[tuple[Floats, Floats]]:
        shift = Shift(start[:-1])
        for x, y, weights in rows.blocks():
            np.minimum(low[:-1], reduce_columns(np.minimum, x), out=low[:-1])
            np.maximum(high[:-1], reduce_columns(np.maximum, x), out=high[:-1])
            low[-1], high[-1] = y.min(initial=low[-1]), y.max(initial=high[-1])
            if divisor is not None:
                x, y = x / divisor[:-1], y / divisor[-1]
            x, edge = shift(x), np.ones((2, len(y)))
            np.subtract(y, start[-1], out=edge[0])
            if weights is not None:
                root = np.sqrt(weights / weight)
                x *= root[:, None]
                edge *= root
            yield x, edge

    offset, second = _ACCUMULATORS[kind](shifted())
    unit = unit_of(low, high)
    ratio = (1.0 if divisor is None else divisor) / unit
    # Summing a block costs a rounding a row. It reaches a covariance directly and through both means.
    roundings = 3 * _MOST_GROWTH * (min(len(rows), rows.block_size) + 24)
    second = kind._scaled(second, ratio)
    return kind(len(rows), weight, low, high, unit, origin, offset * ratio, second, roundings)


def _variances(blocks: Shifted) -> tuple[Floats, Floats]:
    sums, squares = 0.0, 0.0
    for x, edge in blocks:
        sums += np.append(edge[1].dot(x), edge.dot(edge[1]))
        squares += np.append(np.einsum("ij,ij->j", x, x), edge[0].dot(edge[0]))
    totals = np.asarray(sums)
    offset = totals[:-1] / totals[-1]
    return offset, squares / totals[-1] - offset * offset


def _covariance(blocks: Shifted) -> tuple[Floats, Floats]:
    products = None
    for x, edge in blocks:
        if products is None:
            products = np.zeros((x.shape[1] + 2, x.shape[1] + 2))
        products[:-2, :-2] += x.T.dot(x)
        products[-2:, :-2] += edge.dot(x)
        products[-2:, -2:] += edge @ edge.T
    assert products is not None
    products[:-2, -2:] = products[-2:, :-2].T
    products /= products[-1, -1]
    offset = products[-1, :-1]
    return offset, products[:-1, :-1] - offset[:, None] * offset


def _factor(blocks: Shifted) -> tuple[Floats, Floats]:
    # With the ones first, the first row of R holds the means and the rest is the factor of the centred rows.
    factors = (triangle(np.column_stack([edge[1], x, edge[0]])) for x, edge in blocks)
    factor = merge_pairwise(lambda a, b: triangle(np.vstack([a, b])), factors)
    factor /= factor[0, 0]
    return factor[0, 1:], factor[1:, 1:]


_ACCUMULATORS: dict[type[Moments], Callable[[Shifted], tuple[Floats, Floats]]] = {
    Moments: _variances,
    CrossProducts: _covariance,
    Factor: _factor,
}
