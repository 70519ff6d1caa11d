"""The pass over the rows that makes a summary of the features and, as its last column, the target."""

import operator
from collections.abc import Callable, Iterator
from functools import partial, reduce

import numpy as np

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted
from plumbfit.rows import Floats, Rows, merge_pairwise
from plumbfit.summary.moments import CrossProducts, Factor, Moments, triangle, unit_of
from plumbfit.summary.settling import Kind, roundings_in, settled

_ROWS_FOR_ORIGIN = 31
# Past this a block outgrows a core's cache, and BLAS repays the copies that it makes.
_WIDEST_FOR_LOOPS = 512
_NARROW = 20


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
    low, high = extremes = np.array([origin, origin])
    if (
        kind is not Factor
        and divisor is None
        and rows.width <= _WIDEST_FOR_LOOPS
        and rows.suits_compiled_loops
    ):
        from plumbfit.summary.product_loops import products_of

        products = products_of(rows, roots, origin, extremes, pairs=kind is CrossProducts)
        offset, second = (
            _covariance(products) if kind is CrossProducts else _variances(products[-1], products.diagonal())
        )
    else:
        offset, second = _BY_NUMPY[kind](_centred_blocks(rows, roots, origin, divisor, extremes))
    refuse_nonfinite(np.maximum(-low, high), rows)
    unit = unit_of(low, high)
    ratio = (1.0 if divisor is None else divisor) / unit
    # A sum runs down each block, and then over the blocks.
    roundings = roundings_in(min(len(rows), rows.block_size) + len(rows) // rows.block_size)
    second = kind._scaled(second, ratio)
    return kind(len(rows), weight, low, high, unit, origin, offset * ratio, second, roundings)


def _centred_blocks(
    rows: Rows, roots: Floats | None, origin: Floats, divisor: Floats | None, extremes: Floats
) -> Iterator[Floats]:
    """Blocks of `[(x, y) - origin, 1] * roots`, each overwriting the last. Widens `extremes` to fit."""
    block, (low, high) = np.empty((0, 0)), extremes
    for start, (x, y, _) in zip(range(0, len(rows), rows.block_size), rows.blocks(), strict=True):
        # In column order each of numpy's inner loops is long, however narrow the table.
        block = block if len(block) == len(y) else np.empty((len(y), rows.width + 2), order="F")
        values = block[:, :-1]
        values[:, :-1], values[:, -1] = x, y
        block[:, -1] = 1.0 if roots is None else roots[start : start + len(y)]
        np.minimum(low, values.min(axis=0), out=low)
        np.maximum(high, values.max(axis=0), out=high)
        if divisor is not None:
            values /= divisor
        values -= origin if divisor is None else origin / divisor
        if roots is not None:
            values *= block[:, -1:]
        yield block


def _variances(sums: Floats, squares: Floats) -> tuple[Floats, Floats]:
    offset = sums[:-1] / sums[-1]
    return offset, squares[:-1] / sums[-1] - offset * offset


def _covariance(products: Floats) -> tuple[Floats, Floats]:
    products /= products[-1, -1]
    offset, second = products[-1, :-1].copy(), products[:-1, :-1]
    second -= offset[:, None] * offset
    return offset, second


def _variances_of(blocks: Iterator[Floats]) -> tuple[Floats, Floats]:
    totals = (np.array([block[:, -1].dot(block), np.vecdot(block.T, block.T)]) for block in blocks)
    return _variances(*reduce(operator.iadd, totals))


def _covariance_of(blocks: Iterator[Floats]) -> tuple[Floats, Floats]:
    return _covariance(reduce(operator.iadd, map(_products, blocks)))


def _products(block: Floats) -> Floats:
    if block.shape[1] > _NARROW:
        return np.asarray(block.T.dot(block))
    # BLAS's routine for a matrix times itself is several times slower here than its general one.
    products, last = np.empty((block.shape[1],) * 2), block[:, -1]
    products[:-1] = block[:, :-1].T.dot(block)
    products[-1, :-1], products[-1, -1] = products[:-1, -1], last.dot(last)
    return products


def _factor_of(blocks: Iterator[Floats]) -> tuple[Floats, Floats]:
    # With the ones first, the first row of R holds the means and the rest is the factor of the centred rows.
    factors = (triangle(np.roll(block, 1, axis=1)) for block in blocks)
    factor = merge_pairwise(lambda a, b: triangle(np.vstack([a, b])), factors)
    factor /= factor[0, 0]
    return factor[0, 1:], factor[1:, 1:]


_BY_NUMPY: dict[type[Moments], Callable[[Iterator[Floats]], tuple[Floats, Floats]]] = {
    Moments: _variances_of,
    CrossProducts: _covariance_of,
    Factor: _factor_of,
}
