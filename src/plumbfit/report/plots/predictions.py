"""How the held-out rows were predicted."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from plumbfit.design.target import label_text
from plumbfit.diagnosis.evidence import HeldOutSample
from plumbfit.model.fitted import Model
from plumbfit.report.plots.canvas import BLUE, DRAWABLE, MUTED, ORANGE, SERIES, Plate, canvas, label, legend
from plumbfit.rows import Flags, Floats

_MOST_DOTS = 3000
_BINS, _FEWEST_IN_BIN = 10, 15
_POINTS_ON_ROC = 300


def held_out_plates(model: Model, sample: HeldOutSample) -> list[Plate]:
    if model.target.classes:
        return [_roc(model, sample), _calibration(model, sample)]
    largest = np.maximum(np.abs(sample.actual), np.abs(sample.predicted[:, 0])).max(initial=0.0)
    return [_predicted(model, sample), _residuals(model, sample)] if largest < DRAWABLE else []


def _predicted(model: Model, sample: HeldOutSample) -> Plate:
    name = label(model.target.name)
    figure, axes = canvas(f"actual {name}", "predicted")
    _dots(axes, sample.actual, sample.predicted[:, 0])
    ends = sample.actual.min(), sample.actual.max()
    axes.plot(ends, ends, color=MUTED, linewidth=1, linestyle="--")
    caption = "Each row is predicted by a model that never saw it. Perfect predictions would lie on the line."
    return Plate(
        "predicted", "Predicted against actual", caption + _sampled(model, sample, _MOST_DOTS), figure
    )


def _residuals(model: Model, sample: HeldOutSample) -> Plate:
    figure, axes = canvas(f"predicted {label(model.target.name)}", "actual minus predicted")
    predicted = sample.predicted[:, 0]
    _dots(axes, predicted, sample.actual - predicted)
    axes.axhline(0, color=MUTED, linewidth=1, linestyle="--")
    axes.plot(*_binned(predicted, sample.actual - predicted, sample.weights), color=ORANGE)
    caption = "The line is the local mean. A bend in it suggests a missing term, and a funnel unequal noise."
    return Plate("residuals", "Residuals", caption, figure)


def _roc(model: Model, sample: HeldOutSample) -> Plate:
    figure, axes = canvas("false positive rate", "true positive rate")
    _diagonal(axes)
    lines = {
        name: axes.plot(*_rates(scores, members, sample.weights), color=colour)[0]
        for name, colour, scores, members in _against_the_rest(model, sample)
    }
    legend(figure, lines, 3)
    caption = "The nearer to the top left corner, the better the rows are ranked. The diagonal is chance."
    if len(model.target.classes) > 2:
        caption += " Each class is set against the rest."
    if len(model.target.classes) > len(SERIES):
        caption += f" These are the {len(SERIES)} commonest."
    return Plate("roc", "ROC curve", caption + _sampled(model, sample, len(sample.actual)), figure)


def _calibration(model: Model, sample: HeldOutSample) -> Plate:
    figure, axes = canvas("predicted probability", "observed share")
    _diagonal(axes)
    lines = {}
    for name, colour, scores, members in _against_the_rest(model, sample):
        means = _binned(np.exp(scores), members.astype(np.float64), sample.weights)
        lines[name] = axes.plot(*means, "o-", color=colour, markersize=4)[0]
    legend(figure, lines, 3)
    caption = "Held-out rows in groups of equal size. On the diagonal, a probability means what it says."
    return Plate("calibration", "Calibration", caption, figure)


def _against_the_rest(model: Model, sample: HeldOutSample) -> Iterator[tuple[str, str, Floats, Flags]]:
    """For each class drawn: its name, its colour, the rows' log probabilities, and which rows are in it."""
    classes = model.target.classes
    counts = np.bincount(sample.actual.astype(np.intp))
    commonest = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), len(SERIES))]
    for k, colour in zip(sorted(commonest) if len(classes) > 2 else [1], SERIES, strict=False):
        yield label(label_text(classes[k])), colour, sample.predicted[:, k], sample.actual == k


def _rates(scores: Floats, members: Flags, weights: Floats) -> tuple[Floats, Floats]:
    """The false and true positive rates as the threshold falls. Tied rows cross it together."""
    ranks = np.unique(-scores, return_inverse=True)[1]
    false, true = (np.append(0, np.bincount(ranks, weights * side).cumsum()) for side in (~members, members))
    kept = np.unique(np.linspace(0, len(true) - 1, _POINTS_ON_ROC).round().astype(np.intp))
    return false[kept] / false[-1], true[kept] / true[-1]


def _binned(x: Floats, y: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The means of both, in groups of rows with like `x`."""
    groups = np.array_split(x.argsort(kind="stable"), min(max(len(x) // _FEWEST_IN_BIN, 1), _BINS))
    means = np.array([np.average([x[each], y[each]], axis=1, weights=weights[each]) for each in groups])
    return means[:, 0], means[:, 1]


def _dots(axes: Axes, x: Floats, y: Floats) -> None:
    """A crowd is drawn as pixels, which keeps the page small."""
    crowd = len(x) > _MOST_DOTS // 6
    size, alpha = (7, 0.3) if crowd else (16, 0.55)
    axes.scatter(x[:_MOST_DOTS], y[:_MOST_DOTS], size, BLUE, alpha=alpha, linewidths=0, rasterized=crowd)


def _diagonal(axes: Axes) -> None:
    axes.plot([0, 1], [0, 1], color=MUTED, linewidth=1, linestyle="--")


def _sampled(model: Model, sample: HeldOutSample, most: int) -> str:
    shown, rows = min(len(sample.actual), most), model.cv.rows if model.cv else 0
    return f" Drawn from a random {shown:,} of the {rows:,} rows." if shown < rows else ""
