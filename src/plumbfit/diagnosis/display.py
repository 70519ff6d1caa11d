"""What a diagnosis says, in words and tables that the terminal and the report share."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.text import Text

from plumbfit.design.target import Target
from plumbfit.diagnosis.columns import Column
from plumbfit.diagnosis.grids import Grid, grouped, percent
from plumbfit.diagnosis.leak import Leak
from plumbfit.diagnosis.scalers import Outlook
from plumbfit.findings.wording import counted, some_of
from plumbfit.model.terminal import findings_list, number, page, text

if TYPE_CHECKING:
    from plumbfit.diagnosis.diagnosis import Diagnosis

_MOST_COLUMNS, _MOST_SHIFTS = 40, 8
_STATISTICS = {"zscore": ("mean", "std dev"), "minmax": ("min", "range"), "robust": ("median", "IQR")}
_SLIGHT = 0.01


def render(diagnosis: Diagnosis) -> RenderableType:
    advice = diagnosis.recommendation
    return page(
        [
            Group(text(f"Read as {diagnosis.source}.", "dim"), text(title(diagnosis), "bold")),
            columns_grid(diagnosis, _MOST_COLUMNS),
            scalers_grid(diagnosis),
            Text.assemble(text(advice.headline, "bold green"), " ", text(advice.reason)),
            *filter(lambda each: each.rows, [shifts_grid(diagnosis.leak, _MOST_SHIFTS)]),
            Group(scores_grid(diagnosis), text(leak_sentence(diagnosis.leak))),
            *([findings_list(diagnosis.findings)] if diagnosis.findings else []),
        ]
    )


def title(diagnosis: Diagnosis) -> str:
    size = f"{counted(len(diagnosis.columns), 'column')} and {counted(diagnosis.rows, 'row')}"
    return f"{fitted_name(diagnosis.target)} from {size}"


def fitted_name(target: Target) -> str:
    return f"log({target.name})" if target.log else target.name


def columns_grid(diagnosis: Diagnosis, most: int) -> Grid:
    columns, notes = list(diagnosis.columns), []
    if len(columns) > most:
        notes.append(
            f"These are the {most:,} of {len(columns):,} that need a look most; --json has them all."
        )
        columns = sorted(columns, key=_concern, reverse=True)[:most]
    if any(column.spread and column.spread.outliers for column in columns):
        notes.append("Room is the share of the min-max range that the outliers leave to the other rows.")
    header = ("Column", "mean", "std dev", "min", "median", "max", "missing", "outliers", "room", "note")
    return Grid(header, [_column_row(column) for column in columns], notes).tidied()


def _concern(column: Column) -> tuple[float, float]:
    spread = column.spread
    flaws = column.constant + column.redundant + column.missing + (1 - spread.room if spread else 0)
    return flaws, spread.std if spread else 0


def _column_row(column: Column) -> list[str]:
    figures, outliers, spread = [""] * 5, ["", ""], column.spread
    if spread:
        std = 0.0 if column.constant else spread.std
        figures = [number(value) for value in (spread.mean, std, spread.low, spread.median, spread.high)]
        outliers = [f"{spread.outliers:,}", percent(spread.room)] if spread.outliers else outliers
    notes = [counted(column.levels, "level")] if column.levels else []
    notes += ["constant"] * column.constant + ["redundant"] * column.redundant
    return [column.name, *figures, percent(column.missing), *outliers, ", ".join(notes)]


def scalers_grid(diagnosis: Diagnosis) -> Grid:
    rate = "the best rate" if diagnosis.learning_rate is None else f"rate {number(diagnosis.learning_rate)}"
    header = ("Scaler", "condition number", "critical rate", "best rate", f"updates at {rate}")
    rows = [_scaler_row(scaler, each) for scaler, each in diagnosis.scalers.items() if not each.skipped]
    return Grid(header, rows, list(_scaler_notes(diagnosis))).tidied()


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
    if diagnosis.target.classes:
        yield "With no penalty, any rate below the critical one is safe. No formula gives the updates."
    else:
        yield f"Gradient descent from zeros, with no penalty, until the gradient is below {diagnosis.tol:g}."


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
    return Grid(("Leak", f"training {centre}", "all rows", f"training {scale}", "all rows"), rows, notes)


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
