"""Each coefficient with all that can be said of it: its error, interval, p-value and odds ratio."""

import math
from dataclasses import dataclass

from plumbfit.model.fitted import Model
from plumbfit.solvers.student import critical_value, two_sided_p

CONFIDENCE = 0.95
INTERCEPT = "(intercept)"
_LARGEST_EXPONENT = 709


@dataclass(frozen=True)
class Estimate:
    name: str
    value: float
    scaled: float | None
    std_error: float | None = None
    interval: tuple[float, float] | None = None
    p_value: float | None = None
    odds_ratio: float | None = None
    """What one more unit multiplies the odds by: of the second class, or of this class against the first."""


def estimates(model: Model) -> list[list[Estimate]]:
    """For each equation: the features, and then the intercept."""
    inference = model.inference
    freedom = (inference and inference.degrees_of_freedom) or math.inf
    reach = critical_value(CONFIDENCE, freedom)
    names = [*(feature.name for feature in model.features), INTERCEPT]
    scales = [*(feature.scale for feature in model.features), None]
    values = [[*equation.coefficients, equation.intercept] for equation in model.equations]
    bases = values[0] if len(values) > 1 else [0.0] * len(names)

    def estimate(name: str, value: float, scale: float | None, error: float | None, base: float) -> Estimate:
        has_odds = model.target.classes and scale is not None and value - base < _LARGEST_EXPONENT
        return Estimate(
            name,
            value,
            scaled=None if scale is None else value * scale,
            std_error=error,
            interval=None if error is None else (value - reach * error, value + reach * error),
            p_value=two_sided_p(value / error, freedom) if error else None,
            odds_ratio=math.exp(value - base) if has_odds else None,
        )

    errors = inference.std_errors if inference else [(None,) * len(names)] * len(values)
    return [
        list(map(estimate, names, row, scales, own, bases)) for row, own in zip(values, errors, strict=True)
    ]
