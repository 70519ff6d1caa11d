"""Scaling by quantiles, which a few outliers cannot move."""

from statistics import NormalDist
from typing import Any, Self

from plumbfit.estimators.scalers.base import Scaler
from plumbfit.findings import InputError
from plumbfit.scaling.affine import Affine, Safeguards
from plumbfit.scaling.apply import float_type, reaches_inf, refuse_inf
from plumbfit.scaling.formulas import robust, robust_levels
from plumbfit.summary.moments import is_rounding_noise
from plumbfit.summary.quantiles import column_quantiles


class RobustScaler(Scaler):
    """Subtract each column's median, and divide by the gap between two of its quantiles.

    Parameters
    ----------
    with_centering : bool, default=True
        Subtract the median. Sparse input needs False.
    with_scaling : bool, default=True
        Divide by the gap. A column whose two quantiles coincide is divided by its range.
    quantile_range : tuple (q_min, q_max), default=(25.0, 75.0)
        The two quantiles, in percent.
    copy : bool, default=True
        If False, scale in place where the input allows it.
    unit_variance : bool, default=False
        Rescale so that a normally distributed column gets variance 1.

    Attributes
    ----------
    center_, scale_ : ndarray of shape (n_features,) or None
        None where the parameters leave them unused. A constant column has scale 1.
    n_features_in_, feature_names_in_
        The number of columns, and their names if they all had one.
    """

    _switches = ("with_centering", "with_scaling", "copy", "unit_variance")
    _ranges = ("quantile_range",)
    _centring_switch = "with_centering"
    _fit_formats = ("csc",)
    _transform_formats = ("csr", "csc")

    def __init__(
        self,
        *,
        with_centering: bool = True,
        with_scaling: bool = True,
        quantile_range: tuple[float, float] = (25.0, 75.0),
        copy: bool = True,
        unit_variance: bool = False,
    ) -> None:
        self.with_centering = with_centering
        self.with_scaling = with_scaling
        self.quantile_range = quantile_range
        self.copy = copy
        self.unit_variance = unit_variance

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn each column's quantiles, skipping NaN. Whole-number weights equal repeating rows."""
        self._forget("center_")
        x, weights = self._training_rows(X, sample_weight)
        lower, upper = self._levels()
        quantiles = column_quantiles(x, robust_levels(lower, upper), weights)
        low, high = quantiles[0], quantiles[-1]
        refuse_inf(reaches_inf(low, high), x)
        scaling = robust(quantiles, is_rounding_noise(low, high), self._gap_per_scale(lower, upper))
        self.center_ = scaling.centre.astype(float_type(x)) if self.with_centering else None
        self.scale_ = scaling.scale if self.with_scaling else None
        self._safeguards = Safeguards.of(scaling)
        return self

    def _levels(self) -> tuple[float, float]:
        lower, upper = self.quantile_range
        if not 0 <= lower <= upper <= 100:
            raise InputError(f"Invalid quantile range: {self.quantile_range}")
        return float(lower) / 100, float(upper) / 100

    def _gap_per_scale(self, lower: float, upper: float) -> float:
        if not (self.unit_variance and self.with_scaling):
            return 1.0
        if not 0 < lower < upper < 1:
            raise InputError(
                f"Invalid quantile range: {self.quantile_range}. "
                "`unit_variance=True` needs two different quantiles strictly between 0 and 100."
            )
        return NormalDist().inv_cdf(upper) - NormalDist().inv_cdf(lower)

    def _affine(self) -> Affine:
        centre, scale = (
            self.center_ if self.with_centering else None,
            self.scale_ if self.with_scaling else None,
        )
        return Affine.of(centre, scale)
