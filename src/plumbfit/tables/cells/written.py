"""Deciding whether a column of text holds numbers, booleans, dates or categories."""

import re
from collections.abc import Iterator

import polars as pl

from plumbfit.findings import Finding, InputError
from plumbfit.findings.reading import STRAY_TEXT
from plumbfit.findings.wording import counted
from plumbfit.tables.cells.context import Context
from plumbfit.tables.cells.dates import is_date, read_dates
from plumbfit.tables.cells.integers import are_labels, checked_for_rounding, labels_column
from plumbfit.tables.cells.missing import Missing
from plumbfit.tables.cells.numbers import read_numbers
from plumbfit.tables.cells.numerals import is_numeral
from plumbfit.tables.cells.text import BOOLEANS, text_column
from plumbfit.tables.columns import Column, ColumnFormat, DateColumn, NumberColumn

_PROBED_CELLS = 300
_HAS_DIGIT = re.compile(r"(?i)\d|^[+-]?inf").search
_IS_PLAIN = re.compile(r"[+-]?\d*[.,]?\d+").fullmatch
_FEW_STRAYS = 0.05
FEW_WORDS = 3
MANY_VALUES = 10


def written_column(written: pl.Series, context: Context) -> Column:
    kind = context.like.kind if context.like else None
    looks = _apparent_kind(_probe(written, context.missing))
    if (kind or looks) == "date":
        return _dates(written, context)
    if looks == "boolean":
        return _booleans(written, context)
    return _numbers(written, context) if kind or looks == "number" else text_column(written, context)


def _probe(written: pl.Series, missing: Missing) -> list[str]:
    """Cells from all along the column, so that only one parser need see them all."""
    spread = written[:: len(written) // _PROBED_CELLS + 1].to_list()
    cells = (cell.strip() for cell in spread if cell)
    probe = [cell for cell in cells if cell.lower() not in missing.among_values]
    if len(spread) < len(written) and len(probe) < _PROBED_CELLS // 10:
        return _probe(missing.blanked(written).drop_nulls().head(_PROBED_CELLS - 1), missing)
    return probe


def _apparent_kind(probe: list[str]) -> str:
    """The kind that over a third of the cells look like. A call to polars costs more than these loops."""
    enough = len(probe) / 3
    if all(map(_IS_PLAIN, probe)):
        return "number"
    if sum(cell.lower() in BOOLEANS for cell in probe) > enough:
        return "boolean"
    if sum(1 for cell in probe if _HAS_DIGIT(cell)) <= enough:
        return "text"
    cells = pl.Series(probe)
    if is_date(cells).sum() > enough:
        return "date"
    return "number" if (is_numeral(cells, ".") | is_numeral(cells, ",")).sum() > enough else "text"


def _numbers(written: pl.Series, context: Context) -> Column:
    cells = context.missing.blanked(written)
    numbers = read_numbers(cells, context)
    if not _fits(cells, numbers.values, "numbers", context):
        return text_column(written, context, *_too_many_strays(cells, numbers.values, "numbers", context))
    numbers.refuse_conflict()
    if not context.like and not numbers.format.decimal and are_labels(cells):
        return labels_column(cells, context)
    findings = (*numbers.findings, *_strays(cells, numbers.values, "numbers", context))
    values = context.missing.floats(numbers.values.to_numpy())
    column = NumberColumn(context.name, values, context.like or numbers.format, findings, numbers.is_guess)
    return checked_for_rounding(column, cells, context)


def _booleans(written: pl.Series, context: Context) -> Column:
    cells = context.missing.blanked(written)
    spellings = BOOLEANS | {"0": 0.0, "1": 1.0}
    values = cells.str.to_lowercase().replace_strict(spellings, default=None, return_dtype=pl.Float64)
    if context.like is None and values.null_count() > cells.null_count():
        return text_column(written, context)  # "Maybe" is a third answer, not a slip.
    findings = tuple(_strays(cells, values, "true or false", context))
    return NumberColumn(context.name, values.to_numpy(), ColumnFormat(context.name, "boolean"), findings)


def _dates(written: pl.Series, context: Context) -> Column:
    cells = context.missing.blanked(written)
    dates = read_dates(cells, context)
    if not _fits(cells, dates.values, "dates", context):
        return text_column(written, context, *_too_many_strays(cells, dates.values, "dates", context))
    known = ColumnFormat(context.name, "date", date_order=dates.order)
    findings = tuple(_strays(cells, dates.values, "dates", context))
    return DateColumn(context.name, dates.values.to_numpy(), known, findings, dates.doubt)


def _is_stray(cells: pl.Series, values: pl.Series) -> pl.Series:
    return cells.is_not_null() & values.is_null()


def _fits(cells: pl.Series, values: pl.Series, kind: str, context: Context) -> bool:
    """Whether the cells that could not be read are slips or notes, rather than a sign of another kind."""
    n_read = values.count()
    n_strays = cells.count() - n_read
    if n_strays == 0:
        return True
    is_stray = _is_stray(cells, values)
    few_words = cells.filter(is_stray).n_unique() <= FEW_WORDS
    if context.like:
        if n_read == 0 and not few_words and not context.options.like_is_own:
            example = context.example(cells, is_stray)
            raise InputError(f"{context.label} holds text, such as {example}, where training had {kind}.")
        return True
    return are_slips(
        n_read, n_strays, recurring_notes=few_words and values.drop_nulls().n_unique() > MANY_VALUES
    )


def are_slips(n_read: int, n_strays: int, *, recurring_notes: bool) -> bool:
    """A recurring note among measurements ("included") is not a level, as `4+` is among 1, 2 and 3."""
    if n_strays <= max(1, _FEW_STRAYS * (n_read + n_strays)):
        return n_read > n_strays
    return recurring_notes and 2 * n_read > n_strays


def _strays(cells: pl.Series, values: pl.Series, kind: str, context: Context) -> Iterator[Finding]:
    if values.null_count() > cells.null_count():
        is_stray = _is_stray(cells, values)
        count = counted(int(is_stray.sum()), "other cell")
        fact = f"holds {kind}, and {count} read as missing, such as {context.example(cells, is_stray)}"
        remedy = "Correct those cells, or name their text in --missing. For categories, use --categorical."
        yield context.found(STRAY_TEXT, fact, remedy, is_stray)


def _too_many_strays(cells: pl.Series, values: pl.Series, kind: str, context: Context) -> Iterator[Finding]:
    is_stray = _is_stray(cells, values)
    if values.count() >= is_stray.sum():
        count = counted(int(is_stray.sum()), "other cell")
        fact = f"is read as text: it has {kind}, but also {count}, such as {context.example(cells, is_stray)}"
        remedy = f"If it should hold {kind}, correct those cells or name their text in --missing."
        yield context.found(STRAY_TEXT, fact, remedy, is_stray)
