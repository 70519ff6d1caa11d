"""Reading a column of text as numbers, with one decimal mark and one unit for the whole column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import polars as pl

from plumbfit.findings import Finding, InputError
from plumbfit.findings.reading import AMBIGUOUS_NUMBER, UNIT
from plumbfit.findings.wording import quoted
from plumbfit.tables.cells.context import Context
from plumbfit.tables.cells.numerals import OTHER_MARK, Numerals, is_currency, parse_numerals, parse_plain
from plumbfit.tables.columns import ColumnFormat

_ANY_MARK = "[.,\N{FULLWIDTH FULL STOP}\N{FULLWIDTH COMMA}]"
_NOT_THOUSANDS = {mark: re.compile(r"^-?0M|M\d\d?$|M\d{4}".replace("M", f"[{mark}]")) for mark in OTHER_MARK}
_GLANCED_CELLS = 200
_RARE = 0.05


@dataclass(frozen=True)
class Numbers:
    """The best reading of a column as numbers, whether or not it is good enough."""

    values: pl.Series
    format: ColumnFormat
    findings: tuple[Finding, ...]
    conflict: str | None = None
    """Why no reading can be trusted, when the cells contradict each other."""
    is_guess: bool = False

    def refuse_conflict(self) -> None:
        if self.conflict:
            raise InputError(self.conflict)


def read_numbers(cells: pl.Series, context: Context) -> Numbers:
    """Read stripped cells, in which the missing ones are null."""
    for mark in OTHER_MARK:
        plain = parse_plain(cells, mark)
        if plain.null_count() == cells.null_count() and _shows_fractions(cells, mark):
            return _reading(Numerals(plain), mark, cells, context)
    if not cells.str.contains(_ANY_MARK).any():
        return _reading(parse_numerals(cells, "."), None, cells, context)
    return _read_either_way({mark: parse_numerals(cells, mark) for mark in OTHER_MARK}, cells, context)


def _shows_fractions(cells: pl.Series, mark: str) -> bool:
    """Whether the first cells have a `mark` that cannot be setting thousands apart."""
    pattern = _NOT_THOUSANDS[mark]
    return any(pattern.search(cell) for cell in cells.head(_GLANCED_CELLS).to_list() if cell)


def _read_either_way(readings: dict[str, Numerals], cells: pl.Series, context: Context) -> Numbers:
    dot, comma = readings["."].values, readings[","].values
    needs = {".": dot.is_not_null() & comma.is_null(), ",": comma.is_not_null() & dot.is_null()}
    proven = [mark for mark in needs if needs[mark].any()]
    if len(proven) == 2:
        conflict = (
            f"{context.label} writes numbers in two ways: {context.example(cells, needs['.'])} has a decimal "
            f"point, and {context.example(cells, needs[','])} a decimal comma. Correct the cells, or read "
            "the column as text with --categorical."
        )
        return Numbers(dot.fill_null(comma), ColumnFormat(context.name, "number"), (), conflict)
    is_open = (dot != comma).fill_null(False)
    if proven and not _is_slip(cells.filter(needs[proven[0]]), cells.filter(is_open), proven[0]):
        return _reading(readings[proven[0]], proven[0], cells, context)
    if not is_open.any():
        return _reading(readings["."], None, cells, context)
    mark = context.options.decimal or context.conventions.decimal(context.like) or context.conventions.usual
    reading = _reading(readings[mark], mark, cells, context, *_ambiguity(cells, readings, mark, context))
    return replace(reading, is_guess=True)


def _is_slip(proofs: pl.Series, open_cells: pl.Series, mark: str) -> bool:
    """Whether the proof of `mark` may be a slip: one `2,5` must not make thousands of every `1.234`."""
    grouping = OTHER_MARK[mark]
    n_affected = int(open_cells.str.contains(grouping, literal=True).sum())
    return len(proofs) < _RARE * n_affected and not proofs.str.contains(grouping, literal=True).any()


def _reading(
    numerals: Numerals, mark: str | None, cells: pl.Series, context: Context, *findings: Finding
) -> Numbers:
    values, unit = in_one_unit(numerals)
    told = (*findings, *unit_findings(cells, values, unit, context))
    return Numbers(values, ColumnFormat(context.name, "number", mark, unit), told)


def _ambiguity(
    cells: pl.Series, readings: dict[str, Numerals], mark: str, context: Context
) -> Iterator[Finding]:
    """Say which reading was taken, unless the user, training or the other columns leave little doubt."""
    taken, other = readings[mark].values, readings[OTHER_MARK[mark]].values
    differs = (taken != other).fill_null(False)
    row = differs.arg_true()[0]
    as_fraction = abs(taken[row]) < abs(other[row])
    supported = context.conventions.decimal(context.like) == mark
    as_trained = context.like is not None and context.like.decimal == mark
    if context.options.decimal or as_trained or (supported and as_fraction):
        return
    is_money = cells.str.contains(r"\p{Sc}").any()  # Which hardly ever has three decimals.
    is_likely = (mark == "." and (supported or as_fraction)) or (is_money and not as_fraction)
    yield context.found(
        AMBIGUOUS_NUMBER,
        f"can be read two ways: {context.example(cells, differs)} was read as {taken[row]:.15g}"
        + (", to agree with the other columns" if supported else ""),
        f"To read it as {other[row]:.15g}, pass --decimal '{OTHER_MARK[mark]}'.",
        differs,
        "note" if is_likely else None,
    )


def in_one_unit(numerals: Numerals) -> tuple[pl.Series, str]:
    """Keep the numbers that are in the commonest unit: `3 million` among plain numbers is not 3."""
    values, units = numerals.values, numerals.units
    if units is None or values.null_count() == len(values):
        return values, ""
    counts = units.filter(values.is_not_null()).alias("unit").value_counts()
    ranked: list[str] = counts.sort("count", "unit", descending=[True, False])["unit"].to_list()
    accepted = ranked[:1]
    named = next(filter(None, ranked), "")
    if is_currency(named):  # People leave the sign off some amounts.
        accepted = [named, ""]
    return values.set(~(units.is_in(accepted) | (values == 0)).fill_null(False), None), accepted[0]


def unit_findings(cells: pl.Series, values: pl.Series, unit: str, context: Context) -> Iterator[Finding]:
    """Report a unit that changes the meaning of the numbers, or that differs from training's."""
    before = context.like.unit if context.like else None
    if unit == (before or "") or not values.count() or (context.like and context.options.like_is_own):
        return
    if not (before and unit) and is_currency(before or unit):
        return
    numbers = values.is_not_null()
    example = context.example(cells, numbers)
    if before is not None:
        now, then = (quoted(name) if name else "no unit" for name in (unit, before))
        remedy = (
            "Check that the values are on the same scale; 12% is read as 0.12, and units are not converted."
        )
        yield context.found(
            UNIT, f"has {now} ({example}) where training had {then}", remedy, numbers, "warning"
        )
    elif unit == "%":
        fact = f"holds percentages, such as {example}, which are read as fractions"
        yield context.found(UNIT, fact, "Its coefficient is the effect of 100 percentage points.", numbers)
    else:
        fact = f"is read as numbers in {quoted(unit)}, such as {example}"
        yield context.found(UNIT, fact, "If these are labels, name the column in --categorical.", numbers)
