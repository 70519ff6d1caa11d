"""Summaries of wide or sparse rows, for which centring a block at a time would waste the most work."""

from dataclasses import replace
from typing import Any

import numpy as np

from plumbfit.rows import Floats, Rows
from plumbfit.rows.arrays import PAIRWISE_ROUNDINGS, is_extreme
from plumbfit.summary.columns import column_moments
from plumbfit.summary.compressed import by_rows, framed
from plumbfit.summary.moments import CrossProducts, Moments
from plumbfit.summary.patched import Patched
from plumbfit.summary.patched_lines import lines_of
from plumbfit.summary.settling import roundings_in
from plumbfit.summary.sweep import refuse_nonfinite

_VECTORS = ("low", "high", "unit", "origin", "offset", "second")


def moments_of(rows: Rows, x: Any) -> Moments:
    """`x` holds the selected rows: as a numpy array, or as a canonical CSR or CSC matrix."""
    y, weights = rows.pick(rows.y), None if rows.weights is None else rows.pick(rows.weights)
    cells = x if isinstance(x, np.ndarray) else (x.stored if isinstance(x, Patched) else x).data
    if np.isnan(cells.min(initial=0.0)) or np.isnan(y.min()):  # `column_moments` would skip it.
        largest = abs(x).max(axis=0)
        refuse_nonfinite(np.append(largest if x is cells else largest.toarray(), np.abs(y).max()), rows)
    features, target = column_moments(x, weights), column_moments(y[:, None], weights)
    vectors: dict[str, Any] = {name: np.append(vars(features)[name], vars(target)[name]) for name in _VECTORS}
    refuse_nonfinite(np.maximum(-vectors["low"], vectors["high"]), rows)
    return replace(features, weight=float(len(y) if weights is None else weights.sum()), **vectors)


def cross_products_of(rows: Rows, x: Any) -> CrossProducts:
    """Of a canonical sparse matrix, at a cost of the squares of the rows' numbers of entries.

    Every sum is compensated or pairwise. A bound that grew with the rows would send a tall table to QR.
    """
    moments = moments_of(rows, x)
    origin, unit = moments.origin, moments.unit
    extreme = is_extreme(np.maximum(-moments.low, moments.high))
    lines = lines_of(framed(by_rows(x), origin[:-1], unit[:-1] if extreme else None))
    shares = rows.own_weights() / moments.weight
    target = rows.pick(rows.y) / unit[-1] - origin[-1] / unit[-1]
    ratio: Floats = np.ones(rows.width) if extreme else 1 / unit[:-1]

    def sums_with(weights: Floats) -> Floats:
        return np.append(lines.combined(weights, careful=True) * ratio, (weights * target).sum())

    # All in one matrix, since fresh memory costs more than the arithmetic.
    second, offset = lines.outer(shares, careful=True, spare=1), sums_with(shares)
    second[:-1, :-1] *= ratio
    second[:-1, :-1] *= ratio[:, None]
    second[-1] = second[:, -1] = sums_with(shares * target)
    for line, own in zip(second, offset, strict=True):
        line -= own * offset
    roundings = roundings_in(PAIRWISE_ROUNDINGS)
    return CrossProducts(
        moments.count, moments.weight, moments.low, moments.high, unit, origin, offset, second, roundings
    )
