"""Everything that an expression can do. Each operation maps rows to rows, in float64 and linear time."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plumbfit.rows import Floats
from plumbfit.tables.cells.text import canonical, padded
from plumbfit.tables.columns import DateColumn, TextColumn
from plumbfit.tables.derive.values import ExpressionError, Number, Value, as_dates, as_numbers

_MANY = 10_000


@dataclass(frozen=True)
class Operation:
    """`compute` gives NaN where an operand that it needs is missing, and inf where it has no answer."""

    compute: Callable[..., Floats]
    least: int = 1
    most: int = 1


def _arithmetic(function: Callable[..., Any], least: int = 1, most: int | None = None) -> Operation:
    def compute(*operands: Value) -> Floats:
        numbers = [as_numbers(operand) for operand in operands]
        result = function(*numbers)
        is_missing = reduce(operator.or_, map(np.isnan, numbers))
        return np.where(is_missing, np.nan, np.where(np.isnan(result), np.inf, result))

    return Operation(compute, least, most or least)


def _across(function: np.ufunc) -> Operation:
    return _arithmetic(lambda *numbers: reduce(function, numbers), 2, _MANY)


def _round(numbers: Floats, places: Floats | float = 0.0) -> Floats:
    scale = 10.0 ** np.trunc(places)
    return np.asarray(np.round(numbers * scale) / scale)


def _log(numbers: Floats, base: Floats | None = None) -> Floats:
    return np.log(numbers) if base is None else np.log(numbers) / np.log(base)


def _subtract(left: Value, right: Value) -> Floats:
    if isinstance(left, DateColumn) or isinstance(right, DateColumn):
        return np.asarray((as_dates(left) - as_dates(right)) / np.timedelta64(1, "D"))
    return _arithmetic(np.subtract, 2).compute(left, right)


def _date_part(part: Callable[[Any], pl.Series]) -> Operation:
    return Operation(lambda dates: part(pl.Series(as_dates(dates)).dt).cast(pl.Float64).to_numpy())


def _truth(value: Value) -> Floats:
    return np.abs(np.sign(as_numbers(value)))


def _logical(decisive: float) -> Operation:
    """`and` or `or`: one decisive operand settles the answer even if another is missing."""

    def compute(*operands: Value) -> Floats:
        truths = [_truth(operand) for operand in operands]
        is_settled = reduce(operator.or_, (truth == decisive for truth in truths))
        return np.where(is_settled, decisive, reduce(np.minimum, truths))

    return Operation(compute, 2, _MANY)


def _where(condition: Value, if_true: Value, if_false: Value) -> Floats:
    truth = _truth(condition)
    return np.where(np.isnan(truth), np.nan, np.where(truth == 1, as_numbers(if_true), as_numbers(if_false)))


def _is_missing(value: Value) -> Floats:
    if isinstance(value, TextColumn):
        return (value.codes < 0).astype(np.float64)
    is_missing = np.isnat(value.values) if isinstance(value, DateColumn) else np.isnan(as_numbers(value))
    return np.asarray(is_missing, dtype=np.float64)


def _is_in(value: Value, *choices: Value) -> Floats:
    return reduce(np.maximum, (_compare("==", value, choice) for choice in choices))


_COMPARISONS = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}


def comparison(symbols: Sequence[str]) -> Operation:
    """A chain such as `a < b <= c`, which holds if every link does."""

    def compute(*operands: Value) -> Floats:
        links = zip(symbols, pairwise(operands), strict=True)
        return _logical(0.0).compute(*(_compare(symbol, *pair) for symbol, pair in links))

    return Operation(compute, len(symbols) + 1, len(symbols) + 1)


def _compare(symbol: str, left: Value, right: Value) -> Floats:
    if isinstance(left, TextColumn) or isinstance(right, TextColumn):
        if symbol not in ("==", "!="):
            raise ExpressionError(f"text has no order, so it cannot be compared with {symbol}")
        a, b = _on_shared_levels(left, right)
    elif isinstance(left, DateColumn) or isinstance(right, DateColumn):
        a, b = _subtract(left, right), np.array(0.0)
    else:
        a, b = as_numbers(left), as_numbers(right)
    return np.where(np.isnan(a) | np.isnan(b), np.nan, _COMPARISONS[symbol](a, b))


def _on_shared_levels(left: Value, right: Value) -> tuple[Floats, Floats]:
    """Both sides as numbers that are equal where their text is."""
    numbers: dict[str, int] = {}

    def renumbered(value: Value, other: Value) -> Floats:
        levels, codes = _levels(value, other)
        return np.array([*(numbers.setdefault(level, len(numbers)) for level in levels), np.nan])[codes]

    return renumbered(left, right), renumbered(right, left)


def _levels(value: Value, other: Value) -> tuple[Sequence[str], NDArray[np.int32]]:
    if isinstance(value, TextColumn):
        return value.levels, value.codes
    if not isinstance(value, str | Number):
        raise ExpressionError("text can be compared only with other text")
    level = canonical(value if isinstance(value, str) else repr(value.value))
    digits = other.format.digits if isinstance(other, TextColumn) else None
    return [padded(level, digits)], np.zeros(1, dtype=np.int32)


OPERATORS = {
    "+": _arithmetic(np.add, 2),
    "-": Operation(_subtract, 2, 2),
    "*": _arithmetic(np.multiply, 2),
    "/": _arithmetic(np.divide, 2),
    "//": _arithmetic(np.floor_divide, 2),
    "%": _arithmetic(np.mod, 2),
    "**": _arithmetic(np.power, 2),
    "negative": _arithmetic(np.negative),
    "positive": _arithmetic(np.positive),
    "not": Operation(lambda value: 1 - _truth(value)),
    "and": _logical(0.0),
    "or": _logical(1.0),
    "in": Operation(_is_in, 2, _MANY),
}
FUNCTIONS = {
    **{
        name: _arithmetic(getattr(np, name))
        for name in (
            *("abs", "sign", "sqrt", "cbrt", "exp", "expm1", "log2", "log10", "log1p"),
            *("floor", "ceil", "sin", "cos", "tan", "tanh", "radians"),
        )
    },
    "log": _arithmetic(_log, 1, 2),
    "ln": _arithmetic(np.log),
    "pow": OPERATORS["**"],
    "round": _arithmetic(_round, 1, 2),
    "clip": _arithmetic(np.clip, 3),
    "min": _across(np.minimum),
    "max": _across(np.maximum),
    "where": Operation(_where, 3, 3),
    "is_missing": Operation(_is_missing),
    "year": _date_part(lambda dates: dates.year()),
    "quarter": _date_part(lambda dates: dates.quarter()),
    "month": _date_part(lambda dates: dates.month()),
    "week": _date_part(lambda dates: dates.week()),
    "day": _date_part(lambda dates: dates.day()),
    "weekday": _date_part(lambda dates: dates.weekday() - 1),
    "dayofyear": _date_part(lambda dates: dates.ordinal_day()),
    "hour": _date_part(lambda dates: dates.hour()),
    "minute": _date_part(lambda dates: dates.minute()),
}
