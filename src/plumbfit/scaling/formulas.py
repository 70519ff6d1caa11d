"""Each scaler's centre and scale."""

from collections.abc import Callable

import numpy as np

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted, suggestion
from plumbfit.rows import Flags, Floats, RowSet
from plumbfit.scaling.scaling import Scaling
from plumbfit.summary.moments import Moments, is_rounding_noise
from plumbfit.summary.quantiles import row_quantiles

SCALERS = ("zscore", "minmax", "robust", "none")

_FLOAT = np.finfo(np.float64)


def learn_scaling(name: str, moments: Moments, rows: Callable[[], RowSet]) -> Scaling:
    """The scaling of a model's features. The last column of `moments` is the target, which is left out."""
    if name == "zscore":
        return zscore(moments)[:-1]
    low, high, constant = moments.low[:-1], moments.high[:-1], moments.constant[:-1]
    if name == "minmax":
        return minmax(low, high, constant)
    if name == "robust":
        return robust(row_quantiles(rows(), robust_levels()), constant)
    if name == "none":
        return Scaling(np.zeros_like(low), np.ones_like(low), constant, low, high)
    raise InputError(f"There is no scaler {quoted(str(name))}. {suggestion(str(name), SCALERS)}")


def zscore(moments: Moments) -> Scaling:
    """The mean and the population standard deviation."""
    return _guarded(moments.mean, moments.std, moments.constant, moments.low, moments.high)


def minmax(low: Floats, high: Floats, constant: Flags) -> Scaling:
    """The least value and the range."""
    with np.errstate(over="ignore"):
        return _guarded(low, high - low, constant, low, high)


def robust_levels(lower: float = 0.25, upper: float = 0.75) -> tuple[float, ...]:
    """The levels of the quantiles that `robust` takes."""
    return 0.0, lower, 0.5, upper, 1.0


def robust(quantiles: Floats, constant: Flags, gap_per_scale: float = 1.0) -> Scaling:
    """The median and the gap between two quantiles.

    Where the two coincide the range stands in. It follows the column's unit, and leaves a 0/1 column alone.
    """
    low, lower, median, upper, high = quantiles
    with np.errstate(over="ignore"):
        spread = np.where(is_rounding_noise(lower, upper), high - low, upper - lower) / gap_per_scale
    return _guarded(median, spread, constant, low, high)


def _guarded(centre: Floats, spread: Floats, constant: Flags, low: Floats, high: Floats) -> Scaling:
    scale = np.minimum(np.maximum(spread, _FLOAT.smallest_subnormal), _FLOAT.max)
    scale[constant] = 1.0
    return Scaling(centre, scale, constant, low, high)
