"""Coefficients in plain words."""

import math

import numpy as np

from plumbfit.design.encoding import OTHER
from plumbfit.design.target import label_text
from plumbfit.findings.wording import grouped, quoted
from plumbfit.model.estimates import estimates
from plumbfit.model.fitted import Model, positioned
from plumbfit.report.outline import Effect
from plumbfit.rows import Floats

_MOST_EFFECTS = 8


def largest_effects(model: Model) -> list[Effect]:
    slopes, bases = _contrasts(model)
    sizes = np.abs(slopes) * [feature.scale for feature in model.features]
    largest = np.argsort(-sizes, axis=None, kind="stable")[: min(np.count_nonzero(sizes), _MOST_EFFECTS)]
    table, redundant = estimates(model)[0], model.redundant

    def effect(equation: int, feature: int) -> Effect:
        name, base, slope = table[feature].name, bases[feature], float(slopes[equation, feature])
        # An interval is for the coefficient itself, and says nothing of its difference from another.
        interval = table[feature].interval if len(slopes) == 1 and table[feature].value == slope else None
        change = _change(model, equation, slope)
        if name in redundant:
            change += ", though other columns repeat it and share its effect"
        elif interval and interval[0] < 0 < interval[1]:
            change += ", though it may well be no effect at all"
        if base is None:
            return Effect("One more unit of ", name, f" {change}.")
        return Effect("", name, f", rather than {quoted(base)}, {change}.")

    return [effect(*divmod(place, len(bases))) for place in largest.tolist()]


def _contrasts(model: Model) -> tuple[Floats, list[str | None]]:
    """The slopes as differences that mean something alone, and the level that each is measured from.

    Three or more classes are set against the first, and levels with no reference against the commonest.
    """
    slopes = np.array([each.coefficients for each in model.equations])
    slopes = slopes - slopes[0] if len(slopes) > 1 else slopes
    bases: list[str | None] = []
    for variable, own in positioned(model.variables):
        base = variable.reference
        if variable.levels is not None and base is None:
            commonest = int(np.argmax(variable.fills))
            base = (*variable.levels, OTHER)[commonest]
            slopes[:, own] -= slopes[:, [own.start + commonest]]
        bases += [base] * len(variable.fills)
    return slopes, bases


def _change(model: Model, equation: int, slope: float) -> str:
    target = model.target
    if classes := [quoted(label_text(label)) for label in target.classes]:
        odds = classes[1] if len(classes) == 2 else f"{classes[equation]} against {classes[0]}"
        return _multiplied(f"the odds of {odds}", slope)
    if target.log:
        return _multiplied(target.name, slope)
    size = grouped(abs(slope), 3)
    return f"adds {size} to {target.name}" if slope > 0 else f"takes {size} off {target.name}"


def _multiplied(what: str, logarithm: float) -> str:
    if abs(logarithm) < math.log(2):
        share = grouped(100 * abs(math.expm1(logarithm)), 3)
        return f"{'raises' if logarithm > 0 else 'lowers'} {what} by {share}%"
    factor = float(np.exp(abs(logarithm)))
    size = grouped(factor, 3) if math.isfinite(factor) else f"e^{grouped(abs(logarithm), 3)}"
    return f"{'multiplies' if logarithm > 0 else 'divides'} {what} by {size}"
