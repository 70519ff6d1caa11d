"""One reading of a column for all the pieces of a table, each of which first reads it as it sees fit."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl

from plumbfit.findings import Finding, InputError
from plumbfit.findings.reading import LONG_INTEGERS, STRAY_TEXT
from plumbfit.findings.wording import quoted
from plumbfit.tables.cells.dates import is_date
from plumbfit.tables.cells.integers import EXACT_BELOW, are_labels, would_merge
from plumbfit.tables.cells.numbers import in_one_unit
from plumbfit.tables.cells.numerals import OTHER_MARK, is_currency, parse_numerals
from plumbfit.tables.cells.written import FEW_WORDS, MANY_VALUES, are_slips
from plumbfit.tables.columns import Column, ColumnFormat, DateColumn, TextColumn
from plumbfit.tables.table import Table

_GLANCE = 1000


@dataclass(frozen=True)
class Vote:
    format: ColumnFormat
    present: int
    file: str
    place: str
    is_guess: bool = False
    """Whether the cells left the decimal mark, or the order of day and month, open."""
    is_varied: bool = False
    unit: str | None = None
    """None where there is no number but 0, which is the same in any unit."""
    rounded: tuple[int, ...] = ()

    @classmethod
    def of(cls, table: Table, name: str) -> Vote:
        column = table.column(name)
        about = column.format, column.count, table.name, f"from {table.where(0)}"
        if isinstance(column, TextColumn):
            return cls(*about)
        if isinstance(column, DateColumn):
            return cls(*about, is_guess=column.doubt is not None, is_varied=True)
        values, glance = column.values, column.values[:_GLANCE]
        # Where other columns use points, 1.234 is parsed as a fraction, and no mark is recorded.
        presumed = column.format.decimal is None and bool((np.floor(values) < values).any())
        is_varied = any(
            len(set(some[~np.isnan(some)].tolist())) > MANY_VALUES for some in (glance[:20], glance)
        )
        unit = column.format.unit if is_varied or (np.abs(values) > 0).any() else None
        return cls(*about, column.is_guess or presumed, is_varied, unit, column.rounded)

    @property
    def convention(self) -> str | None:
        return self.format.decimal or self.format.date_order


class Strays(NamedTuple):
    """What would become of a piece's text if it were read as numbers or dates."""

    cells: int = 0
    words: tuple[str, ...] = ()
    """A few spellings of the cells that would be missing."""
    unit: str | None = None
    would_confuse: bool = False


def strays(column: Column, kind: str) -> Strays:
    if not isinstance(column, TextColumn):
        return Strays()
    cells = pl.Series(column.levels, dtype=pl.String).gather(column.codes[column.codes >= 0])
    if kind == "date":
        return _strays_among(cells.filter(~is_date(cells)))
    readings = (in_one_unit(parse_numerals(cells, mark)) for mark in OTHER_MARK)
    values, unit = max(readings, key=lambda reading: reading[0].count())
    is_long = (values.abs() >= EXACT_BELOW) & cells.str.contains("^[+-]?[0-9]+$")
    return _strays_among(cells.filter(values.is_null()))._replace(
        unit=unit if (values != 0).any() else None,
        would_confuse=is_long.any() or are_labels(cells),
    )


def _strays_among(cells: pl.Series) -> Strays:
    return Strays(len(cells), tuple(cells.unique().head(FEW_WORDS + 1)))


def agree(
    votes: Sequence[Vote], find_strays: Callable[[str], list[Strays]], *, dates_matter: bool
) -> tuple[ColumnFormat, list[ColumnFormat | None]]:
    """The column's format, and for each piece the one to read it again with, or None if it read it right."""
    filled = [vote for vote in votes if vote.present] or list(votes)
    kind, found = _kind(filled, find_strays)
    alike = [vote for vote in filled if vote.format.kind == kind] or filled
    firm = [vote for vote in alike if vote.convention and not vote.is_guess]
    agreed = (firm or [vote for vote in alike if vote.convention] or alike)[0].format
    if agreed.kind != kind or any(vote.format.digits != agreed.digits for vote in filled):
        agreed = ColumnFormat(agreed.name, kind)  # type: ignore[arg-type]
    if kind == "number":
        units = [each.unit for each in found] or [None] * len(votes)
        shown = [
            vote if unit is None else replace(vote, unit=unit)
            for vote, unit in zip(votes, units, strict=True)
        ]
        agreed = replace(agreed, unit=_one_unit(shown, agreed.unit))
    by_file: dict[str, Vote] = {}
    for vote in firm if kind != "date" or dates_matter else ():
        _refuse_conflict(by_file.setdefault(vote.file, vote), vote)

    own = {file: replace(vote.format, unit=agreed.unit) for file, vote in by_file.items()}

    def correction(vote: Vote) -> ColumnFormat | None:
        wanted = own.get(vote.file, agreed)
        numeric = {vote.format.kind, kind} <= {"number", "boolean"}
        if not (vote.format.kind == kind or numeric):
            return wanted
        settled = vote.is_guess and (vote.convention or ".") != (wanted.decimal or wanted.date_order or ".")
        return wanted if settled and (kind != "date" or dates_matter) else None

    return agreed, [correction(vote) for vote in votes]


def why_text(votes: Sequence[Vote]) -> Finding | None:
    """For a column that is agreed to be text, a finding if most of it had seemed to be something else."""
    others = [vote for vote in votes if vote.present and vote.format.kind != "text"]
    if 2 * sum(vote.present for vote in others) < max(1, sum(vote.present for vote in votes)):
        return None
    first, name = others[0], others[0].format.name
    if _are_identifiers(votes):
        return LONG_INTEGERS.found(
            f"Column {quoted(name)} holds whole numbers too long for a float, and is read as text.",
            "If they are quantities or times, subtract a common offset first.",
            columns=[name],
        )
    odd = next((vote for vote in votes if vote.present and vote.format.kind != first.format.kind), first)
    return STRAY_TEXT.found(
        f"Column {quoted(name)} is read as text: it has {first.format.kind}s in {first.file} {first.place}, "
        f"but other cells in {odd.file} {odd.place}.",
        f"If it should hold {first.format.kind}s, correct those cells or name their text in --missing.",
        columns=[name],
    )


def _are_identifiers(votes: Sequence[Vote]) -> bool:
    """Whether rounding would confuse the numbers of different pieces."""
    return would_merge({number for vote in votes for number in vote.rounded})


def _kind(votes: Sequence[Vote], find_strays: Callable[[str], list[Strays]]) -> tuple[str, list[Strays]]:
    """With every piece's strays, if it took them to decide."""
    kinds = {vote.format.kind for vote in votes}
    if _are_identifiers(votes):
        return "text", []
    if len(kinds) == 1 or kinds == {"number", "boolean"}:
        return max(kinds), []
    if kinds not in ({"text", "number"}, {"text", "date"}):
        return "text", []
    (kind,) = kinds - {"text"}
    found = find_strays(kind)
    count = sum(each.cells for each in found)
    few_words = len({word for each in found for word in each.words}) <= FEW_WORDS
    recurring_notes = few_words and any(vote.is_varied for vote in votes)
    fits = are_slips(sum(vote.present for vote in votes) - count, count, recurring_notes=recurring_notes)
    return kind if fits and not any(each.would_confuse for each in found) else "text", found


def _one_unit(votes: Sequence[Vote], default: str) -> str:
    shown = [vote for vote in votes if vote.unit is not None]
    if not shown:
        return default
    first = next((vote for vote in shown if vote.unit), shown[0])
    unit = first.unit or ""
    accepted = (unit, "") if is_currency(unit) else (unit,)  # People leave the sign off some amounts.
    for other in shown:
        if other.unit not in accepted:
            raise InputError(
                f"Column {quoted(first.format.name)} has {quoted(unit)} in {first.file} {first.place}, but "
                f"{quoted(other.unit) if other.unit else 'no unit'} in {other.file} {other.place}. Units are "
                "never converted: write the column in one unit, read it as text with --categorical, or leave "
                "it out with --drop."
            )
    return unit


def _refuse_conflict(first: Vote, other: Vote) -> None:
    if first.convention != other.convention:
        raise InputError(
            f"Column {quoted(first.format.name)} of {first.file} is written in two ways: with "
            f"{quoted(str(first.convention))} {first.place}, and with {quoted(str(other.convention))} "
            f"{other.place}. Correct the cells, or put the two parts in files of their own."
        )
