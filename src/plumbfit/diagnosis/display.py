"""What a diagnosis says, in words and tables that the terminal and the report share."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.text import Text

from plumbfit.diagnosis.columns import Column
from plumbfit.diagnosis.leak import Leak
from plumbfit.diagnosis.scalers import Outlook
from plumbfit.findings.wording import counted, grouped, number, percent, some_of
from plumbfit.model.display import fitted_name
from plumbfit.model.terminal import Grid, findings_list, heading, page, text

if TYPE_CHECKING:
    from plumbfit.diagnosis.diagnosis import Diagnosis

_MOST_COLUMNS, _MOST_SHIFTS, _DIGITS = 15, 5, 4
_STATISTICS = {"zscore": ("mean", "std dev"), "minmax": ("min", "range"), "robust": ("median", "IQR")}
_SLIGHT = 0.01


def render(diagnosis: Diagnosis) -> RenderableType:
    """The advice comes last, where a terminal leaves it in view."""
    advice, leak = diagnosis.recommendation, diagnosis.leak
    grids = [*column_grids(diagnosis, _MOST_COLUMNS), shifts_grid(leak, _MOST_SHIFTS)]
    return page(
        [
            heading(diagnosis.source, title(diagnosis)),
            *(grid for grid in grids if grid.rows),
            Group(scores_grid(diagnosis), text(leak_sentence(leak))),
            *([findings_list(diagnosis.findings)] if diagnosis.findings else []),
            scalers_grid(diagnosis),
            Text.assemble(text(advice.headline, "bold green"), " ", text(advice.reason)),
        ]
    )


def title(diagnosis: Diagnosis) -> str:
    size = f"{counted(len(diagnosis.columns), 'column')} and {counted(diagnosis.rows, 'row')}"
    return f"{fitted_name(diagnosis.target)} from {size}"


def column_grids(diagnosis: Diagnosis, most: int) -> list[Grid]:
    """One for the numbers and one for the categories."""
    numbers = [column for column in diagnosis.columns if column.spread]
    categories = [column for column in diagnosis.columns if not column.spread]
    return [_column_grid("Column", numbers, most), _column_grid("Category", categories, most)]


def _column_grid(corner: str, columns: list[Column], most: int) -> Grid:
    notes = []
    if len(columns) > most:
        notes.append(
            f"These are the {most:,} of {len(columns):,} that most need a look; --json has them all."
        )
        columns = sorted(columns, key=_concern, reverse=True)[:most]
    if any(column.redundant for column in columns):
        notes.append("* Can be computed from other columns, in whole or in some of its levels.")
    if any(column.spread and column.missing for column in columns):
        notes.append("The std dev is a scaler's, with the gaps filled by the mean.")
    if any(column.spread and column.spread.outliers for column in columns):
        notes.append("Room is the share of the min-max range that the outliers leave to the other rows.")
    header = corner, "levels", "mean", "std dev", "min", "median", "max", "missing", "outliers", "room"
    return Grid(header, [_column_row(column) for column in columns], notes)


def _concern(column: Column) -> tuple[float, float]:
    spread = column.spread
    flaws = column.constant + column.redundant + column.missing + (1 - spread.room if spread else 0)
    return flaws, spread.std if spread else 0


def _column_row(column: Column) -> list[str]:
    figures, outliers, spread = [""] * 5, ["", ""], column.spread
    if spread:
        values = spread.mean, spread.std, spread.low, spread.median, spread.high
        figures = [number(value, _DIGITS) for value in values]
        outliers = [f"{spread.outliers:,}", percent(spread.room)] if spread.outliers else outliers
    name, levels = column.name + " *" * column.redundant, grouped(column.levels) if column.levels else ""
    return [name, levels, *figures, percent(column.missing), *outliers]


def scalers_grid(diagnosis: Diagnosis) -> Grid:
    rate = "the best rate" if diagnosis.learning_rate is None else f"rate {number(diagnosis.learning_rate)}"
    header = ("Scaler", "condition number", "critical rate", "best rate", f"updates at {rate}")
    rows = [_scaler_row(scaler, each) for scaler, each in diagnosis.scalers.items() if not each.skipped]
    return Grid(header, rows, list(_scaler_notes(diagnosis)))


def _scaler_row(scaler: str, outlook: Outlook) -> list[str]:
    figures = outlook.condition_number, outlook.critical_learning_rate, outlook.best_learning_rate
    return [scaler, *map(grouped, figures), _updates(outlook)]


def _updates(outlook: Outlook) -> str:
    count = outlook.iterations
    if count is None:
        return ""
    if math.isinf(count):
        return "diverges" if outlook.diverges else "never"
    return f"{count:,}" if count < 1e12 else number(count, 3)


def _scaler_notes(diagnosis: Diagnosis) -> Iterator[str]:
    skipped = {scaler: each.skipped for scaler, each in diagnosis.scalers.items() if each.skipped}
    for reason in dict.fromkeys(skipped.values()):
        scalers = some_of([scaler for scaler in skipped if skipped[scaler] == reason])
        yield f"Gradient descent is not worked out for {scalers}: {reason}."
    if len(skipped) == len(diagnosis.scalers):
        return
    if any(each.iterations is not None for each in diagnosis.scalers.values()):
        yield f"Gradient descent from zeros, with no penalty, until the gradient is below {diagnosis.tol:g}."
        if diagnosis.target.classes:
            yield "For a classifier the updates are estimates, and any rate below the critical one is safe."
    else:
        cause = "three or more classes" if len(diagnosis.target.classes) > 2 else "a fit with no sure answer"
        yield f"With no penalty, any rate below the critical one is safe. Updates are unknown for {cause}."


def shifts_grid(leak: Leak, most: int) -> Grid:
    if leak.scaler not in _STATISTICS:
        return Grid((), ())
    centre, scale = _STATISTICS[leak.scaler]
    rows = [
        [each.column, *map(number, (each.training_centre, each.centre, each.training_scale, each.scale))]
        for each in leak.shifts[:most]
    ]
    notes = ["For each column, the training rows are those of the fold that differs most."]
    if len(leak.shifts) > most:
        notes.append(f"These are the {most:,} of {len(leak.shifts):,} columns that move most.")
    return Grid(
        ("What would leak", f"training {centre}", "all rows", f"training {scale}", "all rows"), rows, notes
    )


def scores_grid(diagnosis: Diagnosis) -> Grid:
    score = "log loss" if diagnosis.target.classes else "RMSE" + " of the logarithm" * diagnosis.target.log
    rows = [
        [
            f"ridge, alpha {number(each.alpha, 3)}" if each.alpha else "least squares",
            number(each.honest),
            number(each.leaked),
            f"{100 * each.change:+.2g}%" if each.change else "none",
        ]
        for each in diagnosis.leak.models
        if each.change is not None
    ]
    return Grid((f"Held-out {score}", "scaled in each fold", "scaled before the split", "change"), rows)


def leak_sentence(leak: Leak) -> str:
    change = max((each.change for each in leak.models if each.change is not None), key=abs, default=None)
    if change is None:
        return "The target's squares are beyond float64, so the scores are not compared. Change its unit."
    if not change:
        return "Scaling before the split would not change the score here."
    if abs(change) < _SLIGHT:
        return "Scaling before the split would hardly change the score here."
    direction = "better" if change < 0 else "worse"
    return (
        f"Scaling before the split would make the score look {percent(abs(change))} {direction} than it is."
    )
