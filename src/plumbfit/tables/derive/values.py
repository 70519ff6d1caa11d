"""The values that an expression computes with, and the conversions between them."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import polars as pl

from plumbfit.findings.wording import quoted
from plumbfit.rows import Floats
from plumbfit.tables.cells.dates import parse_dates
from plumbfit.tables.columns import DateColumn, Dates, NumberColumn, TextColumn


class ExpressionError(Exception):
    """What is wrong with an expression, in words that follow "Cannot derive ...:"."""


@dataclass(frozen=True)
class Number:
    """A number written in the expression."""

    value: float


Value: TypeAlias = Floats | Number | str | NumberColumn | TextColumn | DateColumn


def as_numbers(value: Value) -> Floats:
    match value:
        case Number():
            return np.array(value.value)
        case NumberColumn():
            return value.values
        case TextColumn():
            raise ExpressionError(
                f"column {quoted(value.name)} holds text, which can only be compared with == or !="
            )
        case DateColumn():
            raise ExpressionError(
                f"column {quoted(value.name)} holds dates. Take a part such as year(...), or subtract a date"
            )
        case str():
            raise ExpressionError(
                f"{quoted(value)} is text, where a number is needed. Column names take `backticks`"
            )
    return value


def as_dates(value: Value) -> Dates:
    if isinstance(value, DateColumn):
        return value.values
    if isinstance(value, str):
        moment = parse_dates(pl.Series([value.strip()]))
        if moment.has_nulls():
            raise ExpressionError(f"{quoted(value)} is not a date. Write dates as '2024-01-31'")
        return moment.to_numpy()
    what = f"column {quoted(value.name)}" if isinstance(value, NumberColumn | TextColumn) else "a number"
    raise ExpressionError(f"a date is needed, and {what} is not one")
