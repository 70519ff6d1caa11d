"""Whole numbers that a float64 would confuse: those too long for it, and labels such as 1 and 01."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import polars as pl

from plumbfit.findings.reading import LONG_INTEGERS, PADDED_LABELS
from plumbfit.tables.cells.context import Context
from plumbfit.tables.cells.text import text_column
from plumbfit.tables.columns import Column, NumberColumn

EXACT_BELOW = 2.0**53
# Rounding may merge the odd pair of nanosecond times; it merges serial numbers by the hundred.
_MOST_MERGED = 0.01
_SAMPLE = 1000
ZERO_PADDED = "^0[0-9]+$"
_MOST_LABELS = 100
_FEW_RESPELLED = 0.05


def would_merge(distinct: Collection[int]) -> bool:
    return len(set(map(float, distinct))) < (1 - _MOST_MERGED) * len(distinct)


def are_labels(cells: pl.Series) -> bool:
    """Whether a few whole numbers are told apart by zeros in front, more often than a slip would explain."""
    if not cells.str.contains(ZERO_PADDED).any() or cells.n_unique() > _MOST_LABELS:
        return False
    counts: dict[str, list[int]] = {}
    for cell, count in cells.drop_nulls().alias("cell").value_counts().iter_rows():
        counts.setdefault(cell.lstrip("0"), []).append(count)
    respelled = sum(sum(each) - max(each) for each in counts.values())
    return respelled > max(1, _FEW_RESPELLED * cells.count())


def labels_column(cells: pl.Series, context: Context) -> Column:
    padded = cells.str.contains(ZERO_PADDED).fill_null(False)
    example = context.example(cells, padded)
    fact = f"is read as text: it has the same numbers with and without zeros in front, as in {example}"
    remedy = "If they are quantities, write each in one way."
    return text_column(cells, context, context.found(PADDED_LABELS, fact, remedy, padded))


def checked_for_rounding(column: NumberColumn, cells: pl.Series, context: Context) -> Column:
    """The column, or its cells as text if they are identifiers that rounding would confuse."""
    is_long = np.abs(column.values) >= EXACT_BELOW
    if context.like or not is_long.any():
        return column
    long = pl.Series(is_long)
    exact = cells.filter(long)
    if not exact.cast(pl.String).str.contains("^[+-]?[0-9]+$").all():
        return column
    fact = f"holds whole numbers too long for a float, such as {context.example(cells, long)}"
    if np.unique(column.values[is_long]).size < (1 - _MOST_MERGED) * exact.n_unique():
        remedy = "If they are quantities or times, subtract a common offset first."
        return text_column(
            cells, context, context.found(LONG_INTEGERS, f"{fact}, and is read as text", remedy, long)
        )
    remedy = "If they are identifiers, leave the column out with --drop."
    finding = context.found(LONG_INTEGERS, f"{fact}; they are rounded to 16 digits", remedy, long)
    lowest = exact.cast(pl.Int128, strict=False).drop_nulls().unique().sort().head(_SAMPLE)
    return replace(column, findings=(*column.findings, finding), rounded=tuple(lowest))
