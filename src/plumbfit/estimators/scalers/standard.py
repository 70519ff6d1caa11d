"""The z-score."""

from typing import Any, Self

import numpy as np

from plumbfit.estimators.inputs import widened
from plumbfit.estimators.scalers.base import Scaler
from plumbfit.estimators.scalers.callbacks import FitCallbacks
from plumbfit.rows import Floats
from plumbfit.scaling.affine import Affine, Safeguards
from plumbfit.scaling.apply import reaches_inf, refuse_inf
from plumbfit.scaling.formulas import zscore
from plumbfit.summary import Moments
from plumbfit.summary.columns import column_moments


class StandardScaler(FitCallbacks, Scaler):
    """Subtract each column's mean, and divide by its population standard deviation.

    Parameters
    ----------
    copy : bool, default=True
        If False, scale in place where the input allows it.
    with_mean : bool, default=True
        Subtract the mean. Sparse input needs False.
    with_std : bool, default=True
        Divide by the standard deviation.

    Attributes
    ----------
    mean_, var_, scale_ : ndarray of shape (n_features,) or None
        None where the parameters leave them unused. A constant column has scale 1.
    n_samples_seen_ : float or ndarray of shape (n_features,)
        The total weight of the rows; one for each column if NaN makes them differ.
    n_features_in_, feature_names_in_
        The number of columns, and their names if they all had one.
    """

    _switches = ("copy", "with_mean", "with_std")
    _centring_switch = "with_mean"
    _fit_formats = ("csr", "csc")
    _transform_formats = ("csr",)
    _moments: Moments

    def __init__(self, *, copy: bool = True, with_mean: bool = True, with_std: bool = True) -> None:
        self.copy = copy
        self.with_mean = with_mean
        self.with_std = with_std

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn each column's mean and standard deviation, skipping NaN."""
        self._forget("mean_", "var_", "_moments")
        return self.partial_fit(X, y, sample_weight)

    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Add a batch of rows to those already seen."""
        x, weights = self._training_rows(X, sample_weight)
        metadata = {"sample_weight": sample_weight}
        self._fit_with_callbacks(lambda: self._learn(x, weights), X=X, y=y, metadata=metadata)
        return self

    def transform(self, X: Any, copy: bool | None = None) -> Any:
        """Scale the columns of `X`. `copy` overrides the parameter of that name."""
        return self._apply(X, self.copy if copy is None else copy, inverse=False)

    def inverse_transform(self, X: Any, copy: bool | None = None) -> Any:
        """Bring scaled columns back to their original units. `copy` overrides the parameter of that name."""
        return self._apply(X, self.copy if copy is None else copy, inverse=True)

    def _learn(self, x: Any, weights: Floats | None) -> None:
        moments = column_moments(widened(x), weights)
        refuse_inf(reaches_inf(moments.low, moments.high), x)
        self._moments = moments = self._moments.merge(moments) if hasattr(self, "_moments") else moments
        scaling, seen = zscore(moments), np.array(moments.weight)
        blank = np.where(seen > 0, 0.0, np.nan)
        with np.errstate(over="ignore"):
            variance = moments.variance * moments.unit * moments.unit
        self.n_samples_seen_ = seen[0] if (seen == seen[0]).all() else seen
        self.mean_ = scaling.centre + blank if self.with_mean or self.with_std else None
        self.var_ = variance + blank if self.with_std else None
        self.scale_ = scaling.scale + blank if self.with_std else None
        self._safeguards = Safeguards.of(scaling)

    def _affine(self) -> Affine:
        centre, scale = self.mean_ if self.with_mean else None, self.scale_ if self.with_std else None
        return Affine.of(centre, scale)
