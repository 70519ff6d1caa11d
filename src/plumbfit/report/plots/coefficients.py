"""The coefficients, and how the penalty's strength was chosen."""

import numpy as np
from matplotlib.axes import Axes

from plumbfit.diagnosis.exhibits import CoefficientPath
from plumbfit.model.display import fitted_name
from plumbfit.model.estimates import CONFIDENCE, estimates
from plumbfit.model.fitted import Model
from plumbfit.model.listing import coefficient_name
from plumbfit.report.plots.canvas import (
    BLUE,
    FAINT,
    INK,
    MUTED,
    ORANGE,
    SERIES,
    Plate,
    canvas,
    label,
    legend,
    logarithmic,
)
from plumbfit.validation.tuning import Tuning

_MOST_SHOWN = 20
_PER = {"zscore": "standard deviation", "minmax": "range", "robust": "interquartile range", "none": "unit"}


def coefficients(model: Model) -> Plate:
    table = estimates(model)
    scaled = np.array([[each.scaled for each in row[:-1]] for row in table])
    order = np.argsort(-np.abs(scaled), axis=None, kind="stable")[: max(np.count_nonzero(scaled), 1)]
    shown = [divmod(place, len(model.features)) for place in order[:_MOST_SHOWN].tolist()]
    figure, axes = canvas(_per_scale(model), height=max(0.9 + 0.25 * len(shown), 2.2))
    axes.axvline(0, color=MUTED, linewidth=0.8)
    for position, (equation, feature) in enumerate(shown):
        value, interval = scaled[equation, feature], table[equation][feature].interval
        colour = BLUE if value >= 0 else ORANGE
        axes.barh(position, value, 0.62, color=colour, alpha=0.45 if interval else 0.85)
        if interval:
            ends = np.array(interval) * model.features[feature].scale
            axes.plot(ends, [position] * 2, color=INK, linewidth=1.2, marker="|", markersize=6)
    axes.set_yticks(range(len(shown)), [_name(model, *owner) for owner in shown], color=INK)
    axes.set_ylim(len(shown) - 0.4, -0.6)
    axes.use_sticky_edges = False
    axes.grid(False, axis="y")
    caption = f"Each bar is for one {_PER[model.settings.scaler]} of its feature."
    caption += f" Whiskers are {CONFIDENCE:.0%} intervals." if model.inference else ""
    caption += f" These are the {len(shown)} largest of {scaled.size:,}." if len(shown) < scaled.size else ""
    return Plate("coefficients", "Largest effects", caption, figure)


def tuning_curve(model: Model, tuning: Tuning) -> Plate:
    figure, axes = canvas(
        "alpha", "held-out " + ("log loss" if model.target.classes else "mean squared error")
    )
    loss, error = tuning.loss, tuning.standard_error
    axes.fill_between(tuning.alphas, loss - error, loss + error, color=BLUE, alpha=0.15, linewidth=0)
    axes.plot(tuning.alphas, loss, color=BLUE)
    _mark_alpha(axes, tuning.alpha)
    caption = (
        "The loss at each strength of the penalty, give or take a standard error. Dashed: the one chosen."
    )
    return Plate("tuning", "Choosing alpha", caption, figure)


def coefficient_path(model: Model, path: CoefficientPath) -> Plate:
    figure, axes = canvas("alpha", "scaled coefficient")
    lines = axes.plot(path.alphas, path.coefficients, color=FAINT, linewidth=0.8)
    named = {}
    for line, owner, colour in zip(lines, path.owners, SERIES, strict=False):
        line.set(color=colour, linewidth=1.6, zorder=3)
        named[_name(model, *owner)] = line
    legend(figure, named)
    _mark_alpha(axes, model.alpha or 0.0)
    caption = "A stronger penalty pulls the coefficients towards 0."
    if len(lines) < len(model.features) * len(model.equations):
        caption += f" These are the {len(lines)} that end up largest."
    return Plate("path", "Coefficient path", caption, figure)


def _mark_alpha(axes: Axes, alpha: float) -> None:
    axes.axvline(alpha, color=INK, linewidth=1, linestyle="--")
    logarithmic(axes, "x")


def _name(model: Model, equation: int, feature: int) -> str:
    return label(coefficient_name(model, equation, model.features[feature].name))


def _per_scale(model: Model) -> str:
    target = model.target
    if target.classes:
        return "change in log odds" if len(target.classes) == 2 else "change in the class's score"
    return f"change in {label(fitted_name(target))}"
