"""How far apart the columns' scales are, and what each scaler makes of that."""

import math
from collections.abc import Iterator, Mapping, Sequence

from plumbfit.diagnosis.columns import varying
from plumbfit.diagnosis.diagnosis import Diagnosis
from plumbfit.findings.wording import grouped
from plumbfit.report.plots.canvas import BLUE, DRAWABLE, INK, Plate, Plot, canvas, label, logarithmic
from plumbfit.report.plots.descent import SCALER_COLOURS

_AT_EACH_END = 6


def scale_plates(diagnosis: Diagnosis) -> Iterator[Plate]:
    if stds := _drawable({name: spread.std for name, spread in varying(diagnosis.columns).items()}):
        yield _spreads(stds)
    conditions = {name: outlook.condition_number or math.inf for name, outlook in diagnosis.scalers.items()}
    if finite := _drawable(conditions):
        figure = _dot_plot(finite, "condition number", [SCALER_COLOURS[name] for name in finite])
        caption = (
            "The steepest curvature of the cost over the flattest. The nearer to 1, the quicker a descent."
        )
        yield Plate("condition_numbers", "What each scaler achieves", caption, figure)


def _drawable(values: Mapping[str, float]) -> dict[str, float]:
    return {name: value for name, value in values.items() if 1 / DRAWABLE < value < DRAWABLE}


def _spreads(stds: Mapping[str, float]) -> Plate:
    names = sorted(stds, key=lambda name: -stds[name])
    caption = "The further apart these are, the more it matters to scale."
    if len(names) > 2 * _AT_EACH_END:
        caption += f" These are the {_AT_EACH_END} widest and the {_AT_EACH_END} narrowest of {len(names):,}."
        del names[_AT_EACH_END:-_AT_EACH_END]
    figure = _dot_plot({name: stds[name] for name in names}, "standard deviation", [BLUE] * len(names))
    return Plate("spreads", "The columns' spreads", caption, figure)


def _dot_plot(values: Mapping[str, float], quantity: str, colours: Sequence[str]) -> Plot:
    figure, axes = canvas(quantity, height=max(0.9 + 0.22 * len(values), 2.2))
    axes.scatter(list(values.values()), range(len(values)), 45, list(colours))
    for position, value in enumerate(values.values()):
        axes.annotate(grouped(value, 3), (value, position), (7, -3), textcoords="offset points", size=9)
    axes.set_yticks(range(len(values)), [label(name) for name in values], color=INK)
    axes.set_ylim(len(values) - 0.4, -0.6)
    axes.margins(x=0.3)
    logarithmic(axes, "x")
    return figure
