"""Gradient descent: cost curves, and its path over the contours."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from plumbfit.diagnosis.recommendation import SCALER_NAMES
from plumbfit.diagnosis.scenery import STEPS_ON_CONTOURS, Bowl, Curve, Scenery, spaced
from plumbfit.findings.wording import grouped, number, percent
from plumbfit.model.fitted import Model
from plumbfit.report.plots.canvas import (
    BLUE,
    DRAWABLE,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    PURPLE,
    RED,
    Plate,
    canvas,
    label,
    legend,
    logarithmic,
)
from plumbfit.rows import Floats
from plumbfit.rows.arrays import norm

SCALER_COLOURS = {"none": ORANGE, "zscore": BLUE, "minmax": GREEN, "robust": PURPLE}

# Drawn to one scale, a narrow valley and the path across it would be a single line.
_MOST_ASPECT = 4
_MARGIN = 1.2
_CONTOURS, _GRID = 9, 121


def own_descent(model: Model) -> Plate:
    figure, axes = canvas("updates", "cost")
    history = np.array(model.cost_history)
    updates = spaced(len(history) - 1)
    _draw(axes, Curve(updates, history[updates]), RED if model.diverged else BLUE)
    if not model.diverged:
        logarithmic(axes, "x")
    logarithmic(axes, "y")
    caption = "The cost after each update. It falls throughout if the learning rate is small enough."
    return Plate("descent", "This fit's descent", caption, figure)


def scenery_plates(scenery: Scenery) -> list[Plate]:
    bowls = [_contours(scaler, bowl) for scaler, bowl in scenery.bowls.items()]
    return [_by_scaler(scenery), _near_critical(scenery), *bowls]


def _by_scaler(scenery: Scenery) -> Plate:
    figure, axes = canvas("updates", "cost")
    lines = {name: _draw(axes, curve, SCALER_COLOURS[name]) for name, curve in scenery.by_scaler.items()}
    if "robust" in lines:
        lines["robust"].set_linestyle("--")  # It often lies right on top of z-score.
    logarithmic(axes, "x")
    logarithmic(axes, "y")
    legend(figure, lines, len(lines))
    caption = f"Each at its own best rate. All head for the same cost, {grouped(scenery.least_cost)}."
    return Plate("cost_by_scaler", "The cost under each scaler", caption, figure)


def _near_critical(scenery: Scenery) -> Plate:
    figure, axes = canvas("updates", "cost")
    critical = scenery.critical_learning_rate
    lines = {
        f"{multiple:g}x: {number(multiple * critical, 3)}": _draw(axes, curve, RED if multiple > 1 else BLUE)
        for multiple, curve in scenery.near_critical.items()
    }
    logarithmic(axes, "y")
    legend(figure, lines)
    caption = (
        f"With {SCALER_NAMES[scenery.scaler]} the critical learning rate is {number(critical)}. "
        "Just under it the cost falls, and just over it the cost grows without end."
    )
    return Plate("critical_rate", "Either side of the critical rate", caption, figure)


def _draw(axes: Axes, curve: Curve, colour: str) -> Line2D:
    costs = np.where((curve.costs > 1 / DRAWABLE) & (curve.costs < DRAWABLE), curve.costs, np.nan)
    return axes.plot(curve.updates, costs, color=colour, marker="o" if len(costs) == 1 else "")[0]


def _contours(scaler: str, bowl: Bowl) -> Plate:
    across, up = map(label, bowl.names)
    figure, axes = canvas(f"coefficient of {across}", f"coefficient of\n{up}")
    gaps = np.meshgrid(*np.outer(_reach(bowl), np.linspace(-1, 1, _GRID)))
    # The root of the cost's excess, so that the rings are evenly spaced.
    relative = np.stack(gaps, axis=-1) / _reach(bowl).max()
    heights = np.sqrt(np.abs((relative.dot(bowl.hessian) * relative).sum(axis=-1)))
    axes.contour(
        *(centre + gap for centre, gap in zip(bowl.bottom, gaps, strict=True)),
        heights / heights.max(),
        np.linspace(0, 1, _CONTOURS + 2)[1:-1] - 0.5 / _CONTOURS,
        colors=MUTED,
        linewidths=0.6,
        alpha=0.6,
    )
    axes.plot(*bowl.path.T, "o-", color=SCALER_COLOURS[scaler], linewidth=1.1, markersize=3)
    axes.plot(*bowl.bottom, "*", color=INK, markersize=11)
    axes.grid(False)
    name = "contours_raw" if scaler == "none" else "contours_scaled"
    return Plate(name, f"The path with {SCALER_NAMES[scaler]}", _journey(bowl), figure)


def _journey(bowl: Bowl) -> str:
    length = grouped(bowl.condition_number**0.5, 2)
    shape = {"1": "round", "inf": "endless"}.get(length, f"{length} times as long as it is wide")
    covered = 1 - norm(bowl.path[-1] - bowl.bottom) / (norm(bowl.bottom) or 1.0)
    return (
        f"The valley is {shape}. From zeros, {STEPS_ON_CONTOURS} updates at the best rate cover "
        f"{percent(round(covered, 3))} of the way to the star. Any other coefficients are held at their best."
    )


def _reach(bowl: Bowl) -> Floats:
    """Half the width and the height of a window that holds the path, as near to square as shows it."""
    needed = _MARGIN * np.abs(bowl.path - bowl.bottom).max(axis=0)
    longer = needed.max() or 1.0
    return np.asarray(np.where(needed > 0, np.minimum(longer, _MOST_ASPECT * needed), longer))
