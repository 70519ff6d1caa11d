"""Deciding whether a column of text holds numbers, booleans, dates or categories."""

from collections.abc import Iterator

import polars as pl

from plumbfit.findings import Finding, InputError
from plumbfit.findings.reading import STRAY_TEXT
from plumbfit.findings.wording import counted
from plumbfit.tables.cells.context import Context
from plumbfit.tables.cells.dates import is_date, read_dates
from plumbfit.tables.cells.integers import checked_for_rounding
from plumbfit.tables.cells.missing import SPELLINGS_AMONG_VALUES
from plumbfit.tables.cells.numbers import read_numbers
from plumbfit.tables.cells.numerals import is_numeral
from plumbfit.tables.cells.text import text_column
from plumbfit.tables.columns import Column, ColumnFormat, DateColumn, NumberColumn

BOOLEANS = {"false": 0.0, "true": 1.0}
_PROBED_CELLS = 1_000
_FEW_STRAYS = 0.05
_FEW_WORDS = 3
_MANY_VALUES = 10


def written_column(written: pl.Series, context: Context) -> Column:
    kind = context.like.kind if context.like else None
    probe = _probe(written, context)
    if kind == "date" or (kind is None and _is_common(is_date(probe))):
        return _dates(written, context)
    if not probe.is_empty() and _is_common(probe.str.to_lowercase().is_in(list(BOOLEANS))):
        return _booleans(written, context)
    if kind or probe.is_empty() or _is_common(is_numeral(probe, ".") | is_numeral(probe, ",")):
        return _numbers(written, context)
    return text_column(written, context)


def _probe(written: pl.Series, context: Context) -> pl.Series:
    """Cells from all along the column, to spare plain words the cost of every parser."""
    present = written.drop_nulls()
    probe = _present(present.gather_every(len(present) // _PROBED_CELLS + 1), context).drop_nulls()
    is_too_thin = len(probe) < _PROBED_CELLS // 10 and len(present) >= _PROBED_CELLS
    return _present(present, context).drop_nulls() if is_too_thin else probe


def _present(written: pl.Series, context: Context) -> pl.Series:
    return context.missing.blanked(written, SPELLINGS_AMONG_VALUES)


def _is_common(flags: pl.Series) -> bool:
    return 3 * int(flags.sum()) > len(flags)


def _numbers(written: pl.Series, context: Context) -> Column:
    cells = _present(written, context)
    numbers = read_numbers(cells, context)
    if not _fits(cells, numbers.values, "numbers", context):
        return text_column(written, context, *_too_many_strays(cells, numbers.values, "numbers", context))
    numbers.refuse_conflict()
    findings = (*numbers.findings, *_strays(cells, numbers.values, "numbers", context))
    values = context.missing.floats(numbers.values.to_numpy())
    column = NumberColumn(context.name, values, context.like or numbers.format, findings)
    return checked_for_rounding(column, cells, context)


def _booleans(written: pl.Series, context: Context) -> Column:
    cells = _present(written, context)
    spellings = BOOLEANS | {"0": 0.0, "1": 1.0}
    values = cells.str.to_lowercase().replace_strict(spellings, default=None, return_dtype=pl.Float64)
    if context.like is None and values.null_count() > cells.null_count():
        return text_column(written, context)  # "Maybe" is a third answer, not a slip.
    findings = tuple(_strays(cells, values, "true or false", context))
    return NumberColumn(context.name, values.to_numpy(), ColumnFormat(context.name, "boolean"), findings)


def _dates(written: pl.Series, context: Context) -> Column:
    cells = _present(written, context)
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
    few_words = cells.filter(is_stray).n_unique() <= _FEW_WORDS
    if context.like:
        if n_read == 0 and not few_words:
            example = context.example(cells, is_stray)
            raise InputError(f"{context.label} holds text, such as {example}, where training had {kind}.")
        return True
    if n_strays <= max(1, _FEW_STRAYS * cells.count()):
        return n_read > n_strays
    # A recurring note among measurements ("included") is not a level, as `4+` is among 1, 2 and 3.
    return few_words and 2 * n_read > n_strays and values.drop_nulls().n_unique() > _MANY_VALUES


def _strays(cells: pl.Series, values: pl.Series, kind: str, context: Context) -> Iterator[Finding]:
    is_stray = _is_stray(cells, values)
    if is_stray.any():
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
