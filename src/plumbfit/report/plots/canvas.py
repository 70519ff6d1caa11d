"""The look that all the plots share, and the way from a figure to a page."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from plumbfit.findings.wording import printable

INK, MUTED, FAINT = "#1c2430", "#5b6675", "#c9d0d9"
BLUE, ORANGE, GREEN, PURPLE, RED = "#2563a8", "#d9730d", "#1a8a6a", "#8a56b0", "#c0392b"
SERIES = (BLUE, ORANGE, GREEN, PURPLE, RED, "#8c6d31")

DRAWABLE = 1e150
"""matplotlib's own arithmetic on an axis overflows well before float64 does."""

# In inches. One plot fills a phone's screen with its text still legible, and two fill a desktop's.
_WIDTH, _HEIGHT = 4.6, 3.3
_LONGEST_LABEL = 30
_STYLE: dict[str, Any] = {
    "font.size": 10,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.limits": (-4, 7),
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#edf0f4",
    "legend.fontsize": 9,
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    **{f"{axis}tick.{name}": value for axis in "xy" for name, value in (("color", FAINT), ("labelsize", 9))},
    **{f"{axis}tick.labelcolor": MUTED for axis in "xy"},
    # Text is left to the browser, which has every script's letters, and ids do not change between runs.
    "svg.fonttype": "none",
    "svg.hashsalt": "plumbfit",
}


class Plot(Figure):
    """A figure that a notebook can show without pyplot."""

    def _repr_svg_(self) -> str:
        page = io.StringIO()
        with styled():
            self.savefig(page, format="svg", dpi=160, metadata=dict.fromkeys(("Creator", "Date", "Type")))
        return page.getvalue()


@dataclass(frozen=True, eq=False)
class Plate:
    """A plot, with what the page says about it."""

    name: str
    title: str
    caption: str
    figure: Plot


@contextmanager
def styled() -> Iterator[None]:
    """Whatever the user's own settings are. Numbers beyond float64 are simply not drawn."""
    with style.context(["default", _STYLE]), warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def canvas(x_label: str, y_label: str = "", height: float = _HEIGHT) -> tuple[Plot, Axes]:
    figure = Plot((_WIDTH, height), layout="constrained")
    axes = figure.add_subplot(xlabel=x_label, ylabel=y_label)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    return figure, axes


def label(name: str) -> str:
    """A user's text, short enough for a plot, and never read as mathematics."""
    shown, half = printable(name), _LONGEST_LABEL // 2
    short = shown if len(shown) <= _LONGEST_LABEL else f"{shown[:half]}…{shown[1 - half :]}"
    return short.replace("$", r"\$")


def logarithmic(axes: Axes, which: str) -> None:
    """Unless nothing that was drawn is above 0."""
    if not np.isfinite(getattr(axes.dataLim, f"minpos{which}")):
        return
    axes.set(**{f"{which}scale": "log"})
    axis: Axis = getattr(axes, f"{which}axis")
    low, high = sorted(axis.get_view_interval())
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 30 * low else (1,), numticks=7))
    axis.set_major_formatter(lambda value, _: re.sub(r"e\+?(-?)0?", r"e\1", f"{value:.4g}"))
    axis.set_minor_locator(NullLocator())


def legend(figure: Figure, lines: dict[str, Line2D], columns: int = 2) -> None:
    """Under the plot, where it hides nothing."""
    figure.legend(lines.values(), lines.keys(), loc="outside lower center", ncols=columns, handlelength=1.4)
