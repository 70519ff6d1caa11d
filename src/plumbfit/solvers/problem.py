"""A fitting problem, restated so that no solver ever meets a unit, an offset or a constant column.

There are three sets of coefficients:

- *slopes* are in the user's units;
- *scaled* coefficients belong to the columns as the user's scaler leaves them, and bear the penalty;
- *standard* coefficients, `beta`, belong to the columns that vary, each brought to a spread of 1, and to the
  target over a power of two. The solvers work here, so rank and accuracy never depend on a unit.
"""

from functools import cached_property

import numpy as np

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted
from plumbfit.rows import Floats
from plumbfit.rows.arrays import ROUNDOFF, power_of_two
from plumbfit.scaling import Scaling, learn_scaling
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.settings import Settings
from plumbfit.summary import CrossProducts, Factor, Moments, Sample

# A column whose mean is under this many spreads from 0 loses at most four bits by staying where it is,
# and leaving all of them there saves a subtraction in every later pass.
_FAR_FROM_ZERO = 16


class Problem:
    """A sample to fit under some settings. Vectors named for the *frame* end with the target's entry."""

    def __init__(self, sample: Sample, settings: Settings, kind: type[Moments]) -> None:
        self.sample, self.settings = sample, settings
        self.moments = moments = sample.summary(kind)
        varies = ~moments.constant[:-1]
        (self.active,) = varies.nonzero()
        """The features that vary."""
        self.unfinished: float | None = None
        """The largest alpha at which an unchecked answer stopped short of the minimum."""
        self.rounding = moments.roundings * ROUNDOFF
        """A bound on the relative error of the summary."""

        # The frame measures each column from `origin` in steps of `reach`, which leaves it within (-2, 2).
        mean = moments.mean
        far = np.abs(mean) / _FAR_FROM_ZERO > moments.std
        far[:-1] &= varies
        self.origin = np.where(far & settings.intercept, mean, 0.0)
        extent = np.maximum(moments.high - self.origin, self.origin - moments.low)
        self.reach = power_of_two(np.maximum(extent, ROUNDOFF * np.abs(self.origin)))
        if settings.classes:  # Log odds have no unit.
            self.origin[-1], self.reach[-1] = 0.0, 1.0
        self._to_frame = moments.unit / self.reach
        self.frame_mean = moments.mean_from(self.origin) * self._to_frame
        frame_std = np.sqrt(moments.variance) * self._to_frame
        self.frame_rms = np.hypot(self.frame_mean, frame_std)

        # Without an intercept nothing may be centred, so spreads are measured from 0.
        spread = frame_std if settings.intercept else self.frame_rms
        self.spread = spread[self.active]
        self.target_spread = float(spread[-1])
        self.target_unit = float(self.reach[-1])
        self.mean = self.frame_mean[self.active] / self.spread * settings.intercept
        """The standard columns' means, as far as an intercept absorbs them."""
        self.target_mean = float(self.frame_mean[-1]) * settings.intercept
        exponents = np.frexp(self.reach)[1]
        self._slope_exponents = exponents[-1] - exponents[self.active]

    @property
    def width(self) -> int:
        return len(self.reach) - 1

    @cached_property
    def scaling(self) -> Scaling:
        return learn_scaling(self.settings.scaler, self.moments, lambda: self.sample.rows)

    @cached_property
    def stretch(self) -> Floats:
        """Scaled coefficients are `beta * stretch * target_unit`."""
        return self.scaling.scale[self.active] / self.reach[self.active] / self.spread

    def note_unfinished(self, alpha: float, stopped_short: bool = True) -> None:
        if stopped_short:
            self.unfinished = max(float(alpha), self.unfinished or 0.0)

    def ridge(self, alpha: float) -> Floats:
        """The penalty's smooth part is `norm(ridge * beta)^2 / 2`."""
        strength = alpha * (1 - self.settings.l1_share)
        return self.stretch * strength**0.5 if strength else np.zeros(len(self.active))

    def thresholds(self, alpha: float) -> Floats:
        """The rest of the penalty is `thresholds @ abs(beta)`."""
        strength = alpha * self.settings.l1_share / self.target_unit
        return self.stretch * strength if strength else np.zeros(len(self.active))

    def standardised(self, x: Floats) -> Floats:
        """The standard columns of a block of rows."""
        framed = (x - self.origin[:-1])[:, self.active] / self.reach[self.active]
        return np.asarray(framed / self.spread - self.mean)

    def leverage(self, x: Floats, shares: Floats, whitener: Floats) -> tuple[Floats, Floats]:
        """The rows whitened, and for each, 1 minus its pull on its own fitted value."""
        whitened = self.standardised(x).dot(whitener)
        return whitened, 1 - shares * (self.settings.intercept + np.einsum("ij,ij->i", whitened, whitened))

    @cached_property
    def products(self) -> Floats:
        """The mean cross-products of the standard columns and, last, the target."""
        kept, factor, mean = self._standardising()
        second = self.sample.summary(CrossProducts).second
        products = (second if len(kept) == len(second) else second[np.ix_(kept, kept)]) * factor
        products *= factor[:, None]
        return products if self.settings.intercept else products + mean[:, None] * mean

    @cached_property
    def factor(self) -> Floats:
        """`F` with `F'F = products`, from a QR pass that keeps the digits which the products lose."""
        kept, factor, mean = self._standardising()
        root = self.sample.summary(Factor).second[:, kept] * factor
        return root if self.settings.intercept else np.vstack([root, mean])

    def _standardising(self) -> tuple[np.ndarray, Floats, Floats]:
        kept, spread = np.concatenate([self.active, [self.width]]), np.concatenate([self.spread, [1.0]])
        return kept, self._to_frame[kept] / spread, self.frame_mean[kept] / spread

    def predictor(self, beta: Floats, level: Floats | float | None = None) -> Predictor:
        """Standard coefficients (one set a row) in the user's units; by default, with the best intercept."""
        if level is None:
            level = self.target_mean - beta.dot(self.mean)
        return self.frame_predictor(beta / self.spread, level)

    def frame_predictor(self, frame_slopes: Floats, level: Floats | float) -> Predictor:
        slopes = np.zeros((*frame_slopes.shape[:-1], self.width))
        with np.errstate(over="ignore", under="ignore"):
            slopes[..., self.active] = np.ldexp(frame_slopes, self._slope_exponents)
        if np.count_nonzero(np.isinf(slopes)):
            name = quoted(self.sample.table.names[np.argwhere(np.isinf(slopes))[0, -1]])
            raise InputError(f"The coefficient of {name} is too large for float64. Change the column's unit.")
        return Predictor(self.origin[:-1], slopes.T, self.origin[-1] + level * self.target_unit)

    def in_frame(self, predictor: Predictor) -> tuple[Floats, float]:
        """A predictor's slopes, exactly, and its level."""
        slopes = np.ldexp(predictor.slopes[self.active], -self._slope_exponents)
        return slopes, float(predictor.level - self.origin[-1]) / self.target_unit

    def cost(self, mean_square: Floats | float) -> Floats:
        """The cost in the target's units, from a mean squared residual in the frame."""
        with np.errstate(over="ignore", under="ignore"):
            return np.asarray(mean_square, dtype=np.float64) / 2 * self.target_unit * self.target_unit
