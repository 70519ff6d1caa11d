"""`plumbfit scale`: learn a scaling from one table, for a model that lives elsewhere."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from plumbfit.design.labelling import Labelling
from plumbfit.design.options import ColumnOptions
from plumbfit.design.reader import Recipe
from plumbfit.design.roles import assign_roles
from plumbfit.design.shards import Shards
from plumbfit.design.sheet import Sheet
from plumbfit.design.tallies import NumberTally
from plumbfit.design.usable import usable_features
from plumbfit.findings import Finding, InputError
from plumbfit.findings.fitting import constant_when_scaled
from plumbfit.rows import Floats, Rows, RowSet
from plumbfit.scaling import SCALERS, learn_scaling
from plumbfit.solvers.settings import require_choice
from plumbfit.summary import Moments
from plumbfit.summary.sweep import summarise
from plumbfit.tables import ColumnFormat


@dataclass(frozen=True)
class ColumnScale:
    """`scaled = (value - centre) / scale`."""

    name: str
    centre: float
    scale: float
    constant: tuple[float, float] | None = None
    """For a constant column, the range of its training values, which all become exactly 0."""

    def __post_init__(self) -> None:
        if not self.scale > 0:
            raise ValueError("a scale is not positive")

    def apply(self, values: Floats) -> Floats:
        scaled = (values - self.centre) / self.scale
        if self.constant:
            scaled[(values >= self.constant[0]) & (values <= self.constant[1])] = 0.0
        return scaled

    def undo(self, values: Floats) -> Floats:
        return values * self.scale + self.centre


@dataclass(frozen=True)
class TableScaling:
    """What `plumbfit scale` learns. Its fields are also the fields of its file."""

    scaler: str
    rows: int
    recipe: Recipe
    columns: tuple[ColumnScale, ...]

    def apply(self, sheet: Sheet) -> pl.DataFrame:
        """The table with the learned columns scaled. Other columns, and missing values, stay as they are."""
        return _replaced(sheet, {each.name: each.apply for each in self.columns})

    def undo(self, sheet: Sheet) -> pl.DataFrame:
        return _replaced(sheet, {each.name: each.undo for each in self.columns})

    @property
    def scaled_recipe(self) -> Recipe:
        """Reads back what `apply` wrote: plain numbers, with the derived columns among them."""
        formats = tuple(ColumnFormat(each.name, "number", decimal=".") for each in self.columns)
        return replace(self.recipe, inputs=formats, derive=(), missing=())


def learn_table_scaling(
    shards: Shards, target: str | None, scaler: str, options: ColumnOptions
) -> tuple[TableScaling, list[Finding]]:
    require_choice("scaler", scaler, SCALERS)
    roles = assign_roles(shards.head, target, options)
    shards.load([*roles.features, *filter(None, [roles.weights])])
    rows = shards.rows(Labelling(None, roles.weights))
    if not len(rows):
        raise InputError(f"Every row of {shards.name} has weight 0.")
    names = [
        name
        for name, tally in usable_features(shards, roles, rows)[0].items()
        if isinstance(tally, NumberTally)
    ]
    if not names:
        raise InputError(f"{shards.name} has no column of numbers to scale.")
    summaries = rows.reduce(partial(_summaries, names), _merged)
    columns = tuple(
        _learn(name, scaler, summary, rows) for name, summary in zip(names, summaries, strict=True) if summary
    )
    findings = shards.findings(names)
    if constant := [each.name for each in columns if each.constant]:
        findings.append(constant_when_scaled(constant))
    recipe = shards.recipe(names)
    labels = tuple(dict.fromkeys([*recipe.categorical, *shards.head.named(options.categorical)]))
    return TableScaling(scaler, len(rows), replace(recipe, categorical=labels), columns), findings


def _alone(name: str, rows: Rows) -> Rows:
    return replace(rows, x=rows.origin.column(name).values[:, None])


def _summaries(names: list[str], rows: Rows) -> list[Moments | None]:
    """Of each column's present values."""
    rows.origin.refuse_infinite(names)
    index, columns = rows.index, (_alone(name, rows) for name in names)
    present = (column.select(index[~np.isnan(column.x[index, 0])]) for column in columns)
    return [summarise(Moments, column) if len(column) else None for column in present]


def _merged(first: list[Moments | None], second: list[Moments | None]) -> list[Moments | None]:
    return [a.merge(b) if a and b else a or b for a, b in zip(first, second, strict=True)]


def _learn(name: str, scaler: str, summary: Moments, rows: RowSet) -> ColumnScale:
    scaling = learn_scaling(scaler, summary, lambda: rows.transformed(partial(_alone, name), [name]))
    constant = (
        (float(scaling.low[0]), float(scaling.high[0])) if scaling.constant[0] and scaler != "none" else None
    )
    return ColumnScale(name, float(scaling.centre[0]), float(scaling.scale[0]), constant)


def _replaced(sheet: Sheet, changes: dict[str, Callable[[Floats], Floats]]) -> pl.DataFrame:
    def changed(name: str) -> pl.Series:
        with np.errstate(over="ignore"):
            values = changes[name](sheet.numbers(name, "a column to scale"))
        sheet.refuse(np.isinf(values), name, "is too large to scale", "Correct the value, or empty the cell.")
        return pl.Series(sheet.table.own_name(name), values, nan_to_null=True)

    return sheet.table.frame.with_columns(map(changed, changes))
