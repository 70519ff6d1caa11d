"""Scaling to a range."""

from typing import Any, Self

import numpy as np
from scipy.sparse import issparse

from plumbfit.estimators.inputs import widened
from plumbfit.estimators.scalers.base import Scaler
from plumbfit.findings import InputError
from plumbfit.rows import Floats
from plumbfit.scaling import Scaling
from plumbfit.scaling.affine import Affine, Safeguards
from plumbfit.scaling.apply import UNBOUNDED, Bounds, float_type, reaches_inf, refuse_inf
from plumbfit.scaling.formulas import minmax
from plumbfit.summary.columns import column_ranges
from plumbfit.summary.moments import is_rounding_noise


class MinMaxScaler(Scaler):
    """Send each column's least and greatest training value to the two ends of `feature_range`.

    Parameters
    ----------
    feature_range : tuple (min, max), default=(0, 1)
        The range of the scaled training data. A constant column goes to its lower end.
    copy : bool, default=True
        If False, scale in place where the input allows it.
    clip : bool, default=False
        Hold new values inside `feature_range`.

    Attributes
    ----------
    scale_, min_ : ndarray of shape (n_features,)
        The scaled value is `x * scale_ + min_`.
    data_min_, data_max_, data_range_ : ndarray of shape (n_features,)
        Each column's range in the training data.
    n_samples_seen_ : int
        The number of rows, less those of weight 0.
    n_features_in_, feature_names_in_
        The number of columns, and their names if they all had one.
    """

    _switches = ("copy", "clip")
    _ranges = ("feature_range",)
    _learned: Affine
    _as_learned: bytes | None = None

    def __init__(
        self, feature_range: tuple[float, float] = (0, 1), *, copy: bool = True, clip: bool = False
    ) -> None:
        self.feature_range = feature_range
        self.copy = copy
        self.clip = clip

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn each column's range, skipping NaN and rows of weight 0."""
        self._forget("min_", "data_min_", "data_max_", "data_range_", "_learned", "_as_learned")
        return self.partial_fit(X, y, sample_weight)

    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Add a batch of rows to those already seen."""
        if issparse(X):
            raise TypeError(
                "MinMaxScaler does not support sparse input. Consider using MaxAbsScaler instead."
            )
        x, _ = self._training_rows(X, sample_weight)
        (low, high), dtype, seen = column_ranges(widened(x)), float_type(x), len(x)
        refuse_inf(reaches_inf(low, high), x)
        low, high = np.where(low <= high, [low, high], np.nan)
        if hasattr(self, "n_samples_seen_"):
            low, high = np.fmin(low, self.data_min_), np.fmax(high, self.data_max_)
            dtype, seen = np.promote_types(dtype, self.data_min_.dtype), seen + self.n_samples_seen_
        self._publish(minmax(low, high, is_rounding_noise(low, high)), dtype)
        self.n_samples_seen_: int = seen
        return self

    def _check_parameters(self) -> None:
        super()._check_parameters()
        if not self.feature_range[0] < self.feature_range[1]:
            raise InputError(
                f"Minimum of desired feature range must be smaller than maximum. Got {self.feature_range}."
            )

    def _publish(self, scaling: Scaling, dtype: np.dtype[Any]) -> None:
        low, high = scaling.low, scaling.high
        start, end = map(float, self.feature_range[:2])
        with np.errstate(all="ignore"):
            data_range = high - low
            # A range beyond float64 still has a half.
            beyond = np.isinf(data_range)
            scale = np.where(beyond, high / 2 - low / 2, scaling.scale)
            width = np.where(beyond, (end - start) / 2, end - start)
            self.scale_ = (width / scale).astype(dtype)
            self.min_ = (start - low / scale * width).astype(dtype)
            self.data_range_ = data_range.astype(dtype)
        self.data_min_: Floats = low.astype(dtype)
        self.data_max_: Floats = high.astype(dtype)
        self._learned, self._as_learned = Affine(low, scale, width, start), self._published()
        self._safeguards = Safeguards.of(scaling)

    def _published(self) -> bytes:
        return np.asarray(self.scale_).tobytes() + np.asarray(self.min_).tobytes()

    def _affine(self) -> Affine:
        """`x * scale_ + min_` loses digits to an offset, so it is used only if they were set by hand."""
        if self._published() == self._as_learned:
            return self._learned
        return Affine(width=self.scale_, start=self.min_)

    def _bounds(self) -> Bounds:
        return (float(self.feature_range[0]), float(self.feature_range[1])) if self.clip else UNBOUNDED
