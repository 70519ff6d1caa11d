"""Reading a column whose source has already given it a type."""

from typing import Any, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plumbfit.findings import InputError
from plumbfit.tables.cells.context import Context
from plumbfit.tables.cells.integers import checked_for_rounding
from plumbfit.tables.cells.numbers import unit_findings
from plumbfit.tables.cells.text import text_column
from plumbfit.tables.cells.written import written_column
from plumbfit.tables.columns import Column, ColumnFormat, DateColumn, NumberColumn

# Floats may stay a numpy array, because polars would copy one whose elements are not adjacent.
Cells: TypeAlias = pl.Series | NDArray[np.floating[Any]]


def typed_column(cells: Cells, context: Context) -> Column:
    """The column as the kind that the user or training asked for, or else as the kind that it holds."""
    wanted = context.like.kind if context.like else "text" if context.is_categorical else None
    if isinstance(cells, pl.Series) and cells.dtype == pl.Float64 and wanted in (None, "number"):
        cells = cells.to_numpy()
    if isinstance(cells, np.ndarray):
        if wanted in (None, "number", "boolean"):
            return _number_column(cells, context)
        cells = pl.Series(cells, nan_to_null=True)
    cells = _simplified(cells, context)
    is_label = isinstance(cells.dtype, pl.Categorical | pl.Enum | pl.Time)
    if wanted == "text" or (is_label and wanted is None):
        return text_column(cells, context)
    if is_label or cells.dtype == pl.String or cells.null_count() == len(cells):
        return written_column(cells.cast(pl.String), context)
    if isinstance(cells.dtype, pl.Datetime):
        return _date_column(cells, context)
    if wanted == "date":
        raise _changed_kind(cells, "numbers", "dates", context)
    if cells.dtype == pl.Boolean:
        return NumberColumn(
            context.name, cells.cast(pl.Float64).to_numpy(), ColumnFormat(context.name, "boolean")
        )
    column = _number_column(
        cells.to_numpy() if cells.dtype.is_float() else cells.cast(pl.Float64).to_numpy(), context
    )
    return checked_for_rounding(column, cells, context) if cells.dtype.is_integer() else column


def _simplified(cells: pl.Series, context: Context) -> pl.Series:
    """The cells in one of the few types that the readers know."""
    cells, dtype = cells.alias("cell"), cells.dtype  # polars takes a name such as ^a$ for a pattern.
    if dtype.is_nested() or isinstance(dtype, pl.Binary | pl.Object):
        raise InputError(
            f"{context.label} holds values of type {dtype.base_type()}. Leave it out with --drop."
        )
    if isinstance(dtype, pl.Decimal):
        return cells.cast(pl.String).cast(pl.Float64) if dtype.scale else cells.cast(pl.Int128)
    if isinstance(dtype, pl.Duration):
        return cells.dt.total_seconds(fractional=True)
    if isinstance(dtype, pl.Datetime) and dtype.time_zone:
        cells = cells.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    return cells.cast(pl.Datetime("us")) if isinstance(dtype, pl.Date | pl.Datetime) else cells


def _number_column(numbers: NDArray[Any], context: Context) -> NumberColumn:
    values = context.missing.floats(numbers)
    if context.like is None:
        return NumberColumn(context.name, values, ColumnFormat(context.name, "number", context.shown_mark))
    if not context.like.unit:
        return NumberColumn(context.name, values, context.like)
    cells = pl.Series(values, nan_to_null=True)
    return NumberColumn(context.name, values, context.like, (*unit_findings(cells, cells, "", context),))


def _date_column(cells: pl.Series, context: Context) -> DateColumn:
    if context.like and context.like.kind != "date":
        raise _changed_kind(cells, "dates", "numbers", context)
    return DateColumn(context.name, cells.to_numpy(), ColumnFormat(context.name, "date"))


def _changed_kind(cells: pl.Series, now: str, before: str, context: Context) -> InputError:
    example = context.example(cells, cells.is_not_null())
    return InputError(f"{context.label} holds {now}, such as {example}, where training had {before}.")
