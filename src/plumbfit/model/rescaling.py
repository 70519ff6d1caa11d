"""`plumbfit scale`: learn a scaling from one table, for a model that lives elsewhere."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from plumbfit.design.options import ColumnOptions
from plumbfit.design.roles import assign_roles, usable_features
from plumbfit.design.sheet import Recipe, Sheet
from plumbfit.design.target import read_weights
from plumbfit.findings import Finding, InputError
from plumbfit.findings.fitting import constant_when_scaled
from plumbfit.rows import Floats, Rows
from plumbfit.scaling import SCALERS, learn_scaling
from plumbfit.solvers.settings import require_choice
from plumbfit.summary import Moments, Sample
from plumbfit.tables import ColumnFormat, NumberColumn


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
        return _replaced(sheet, {each.name: each.apply(_numbers(sheet, each)) for each in self.columns})

    def undo(self, sheet: Sheet) -> pl.DataFrame:
        return _replaced(sheet, {each.name: each.undo(_numbers(sheet, each)) for each in self.columns})

    @property
    def scaled_recipe(self) -> Recipe:
        """Reads back what `apply` wrote: plain numbers, with the derived columns among them."""
        formats = tuple(ColumnFormat(each.name, "number", decimal=".") for each in self.columns)
        return replace(self.recipe, inputs=formats, derive=(), missing=())


def learn_table_scaling(
    sheet: Sheet, target: str | None, scaler: str, options: ColumnOptions
) -> tuple[TableScaling, list[Finding]]:
    require_choice("scaler", scaler, SCALERS)
    if not sheet.table.n_rows:
        raise InputError(f"{sheet.table.name} has no rows to learn from.")
    roles = assign_roles(sheet, target, options)
    weights = read_weights(sheet, roles.weights)
    if weights is not None:
        sheet.refuse(np.isnan(weights), str(roles.weights), "is missing", "Give the row a weight.")
    counting = np.ones(sheet.table.n_rows, dtype=bool) if weights is None else weights > 0
    if not counting.any():
        raise InputError(f"Every row of {sheet.table.name} has weight 0.")
    usable, _ = usable_features(sheet, roles, np.flatnonzero(counting))
    names = [
        column.name
        for column in sheet.columns(usable)
        if isinstance(column, NumberColumn) and column.name not in roles.categorical
    ]
    if not names:
        raise InputError(f"{sheet.table.name} has no column of numbers to scale.")
    columns = tuple(
        _learn(name, sheet.numbers(name, "a column to scale"), weights, counting, scaler) for name in names
    )
    findings = sheet.findings(names)
    if constant := [each.name for each in columns if each.constant]:
        findings.append(constant_when_scaled(constant))
    return TableScaling(scaler, int(counting.sum()), sheet.recipe(names), columns), findings


def _learn(
    name: str, values: Floats, weights: Floats | None, counting: np.ndarray, scaler: str
) -> ColumnScale:
    rows = Rows(values[:, None], values, weights, [name], np.flatnonzero(counting & ~np.isnan(values)))
    scaling = learn_scaling(scaler, Sample(rows).summary(Moments), lambda: rows)
    constant = (
        (float(scaling.low[0]), float(scaling.high[0])) if scaling.constant[0] and scaler != "none" else None
    )
    return ColumnScale(name, float(scaling.centre[0]), float(scaling.scale[0]), constant)


def _numbers(sheet: Sheet, column: ColumnScale) -> Floats:
    return sheet.numbers(column.name, "a column to scale")


def _replaced(sheet: Sheet, columns: dict[str, Floats]) -> pl.DataFrame:
    table = sheet.table
    return table.frame.with_columns(
        pl.Series(table.own_name(name), values, nan_to_null=True) for name, values in columns.items()
    )
