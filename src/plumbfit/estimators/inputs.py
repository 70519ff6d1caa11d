"""Reading `X` and `sample_weight` by scikit-learn's rules.

Its validation takes longer than scaling a small array, so input that plainly needs none goes around it.
Nothing here looks for inf: the passes that read the values anyway do that.
"""

import sys
from numbers import Number
from typing import Any

import numpy as np
from sklearn.utils.validation import check_array, validate_data

from plumbfit.findings import InputError
from plumbfit.rows import Floats

Formats = tuple[str, ...]
"""The sparse formats that are used as they are. Others become the first."""

_FLOATS = (np.dtype(np.float64), np.dtype(np.float32), np.dtype(np.float16))


def check_names(estimator: Any, X: Any, *, reset: bool) -> None:
    """Record the names of the columns, or compare them with those recorded."""
    if type(X) is not np.ndarray or hasattr(estimator, "feature_names_in_"):
        validate_data(estimator, X, reset=reset, skip_check_array=True, ensure_2d=False)


def check_width(estimator: Any, width: int, *, reset: bool) -> None:
    """Record the number of columns, or compare it with the one recorded."""
    if reset:
        estimator.n_features_in_ = width
    elif width != (expected := getattr(estimator, "n_features_in_", width)):
        name = type(estimator).__name__
        raise InputError(f"X has {width} features, but {name} is expecting {expected} features as input.")


def as_matrix(estimator: Any, X: Any, formats: Formats, *, writeable: bool = False) -> Any:
    """A numpy array of numbers or a sparse matrix of floats. A `writeable` one always holds floats."""
    if not writeable and _is_plain_frame(X):
        X = X.to_numpy()
    if type(X) is np.ndarray and X.ndim == 2 and X.size and _is_ready(X, writeable):
        return X
    return check_array(
        unmasked(X),
        accept_sparse=formats or False,
        dtype=list(_FLOATS),
        force_writeable=writeable,
        ensure_all_finite=False,
        estimator=estimator,
        input_name="X",
    )


def unmasked(values: Any) -> Any:
    """With NaN for a masked array's gaps. scikit-learn would read the numbers that the mask hides."""
    if not (isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values)):
        return values
    if values.dtype.kind not in "fiub":
        raise InputError("Some values are masked. Remove those rows, or fill them in.")
    return np.ma.filled(values.astype(values.dtype if values.dtype in _FLOATS else np.float64), np.nan)


def _is_ready(x: Any, writeable: bool) -> bool:
    if writeable:
        return bool(x.dtype in _FLOATS and x.flags.writeable)
    return x.dtype in _FLOATS or (x.dtype.kind in "iu" and x.dtype.isnative)


def _is_plain_frame(X: Any) -> bool:
    """Whether this is a pandas frame of numpy's own numbers."""
    pandas = sys.modules.get("pandas")
    if pandas is None or type(X) is not pandas.DataFrame:
        return False
    return all(isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in set(X.dtypes.to_numpy()))


def widened(x: Any) -> Any:
    """The compiled loops cannot read float16."""
    return x.astype(np.float64) if x.dtype == np.float16 else x


def weighted_rows(x: Any, sample_weight: Any) -> tuple[Any, Floats | None]:
    """The rows that count, and their weights: a row of weight 0 is as good as absent."""
    if sample_weight is None:
        return x, None
    weights = as_weights(sample_weight, x.shape[0])
    if weights.all():
        return x, weights
    kept = np.flatnonzero(weights)
    return x[kept], weights[kept]


def as_weights(sample_weight: Any, count: int) -> Floats:
    if isinstance(sample_weight, Number):
        sample_weight = np.full(count, sample_weight)
    weights: Floats = check_array(
        unmasked(sample_weight),
        ensure_2d=False,
        dtype=np.float64,
        ensure_all_finite=False,
        input_name="sample_weight",
    )
    if weights.ndim != 1:
        raise InputError(f"Sample weights must be 1D array or scalar, got {weights.ndim}D array.")
    if len(weights) != count:
        raise InputError(f"sample_weight.shape == {weights.shape}, expected {(count,)}!")
    if (weights < 0).any():
        raise InputError(
            "Negative values in data passed to `sample_weight`. Give a row weight 0 to leave it out."
        )
    with np.errstate(over="ignore"):
        total = weights.sum()
    if not np.isfinite(total):
        kind = "NaN" if np.isnan(total) else "infinity, or values whose sum is too large for float64"
        raise InputError(f"Input sample_weight contains {kind}.")
    if total == 0:
        raise InputError("Sample weights must contain at least one non-zero number.")
    return weights
