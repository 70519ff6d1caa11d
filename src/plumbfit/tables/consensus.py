"""One reading of a column for all the pieces of a table, each of which first reads it as it sees fit."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted
from plumbfit.tables.cells.dates import is_date
from plumbfit.tables.cells.numerals import is_numeral
from plumbfit.tables.cells.written import FEW_WORDS, MANY_VALUES, are_slips
from plumbfit.tables.columns import Column, ColumnFormat, DateColumn, NumberColumn, TextColumn
from plumbfit.tables.table import Table

_GLANCE = 1000


@dataclass(frozen=True)
class Vote:
    format: ColumnFormat
    present: int
    is_guess: bool
    """Whether the cells left the decimal mark, or the order of day and month, open."""
    is_varied: bool
    file: str
    place: str

    @classmethod
    def of(cls, table: Table, name: str) -> Vote:
        column, guessed, varied = table.column(name), False, False
        if isinstance(column, DateColumn):
            guessed, varied = column.doubt is not None, True
        elif isinstance(column, NumberColumn):
            # Where other columns use points, 1.234 is parsed as a fraction, and no mark is recorded.
            presumed = column.format.decimal is None and bool((np.floor(column.values) < column.values).any())
            guessed, varied = (
                column.is_guess or presumed,
                len(np.unique(column.values[:_GLANCE])) > MANY_VALUES,
            )
        return cls(column.format, column.count, guessed, varied, table.name, f"from {table.where(0)}")

    @property
    def convention(self) -> str | None:
        return self.format.decimal or self.format.date_order


def strays(column: Column, kind: str) -> tuple[int, list[str]]:
    """How many cells of a column that was read as text are not of this kind, and a few of their spellings."""
    if not isinstance(column, TextColumn):
        return 0, []
    levels = pl.Series(column.levels, dtype=pl.String)
    fits = is_date(levels) if kind == "date" else is_numeral(levels, ".") | is_numeral(levels, ",")
    counts = np.bincount(column.codes + 1, minlength=len(levels) + 1)[1:]
    return int(counts[~fits.to_numpy()].sum()), levels.filter(~fits).head(FEW_WORDS + 1).to_list()


def agree(
    votes: Sequence[Vote], count_strays: Callable[[str], list[tuple[int, list[str]]]], *, dates_matter: bool
) -> tuple[ColumnFormat, list[ColumnFormat | None]]:
    """The column's format, and for each piece the one to read it again with, or None if it read it right."""
    filled = [vote for vote in votes if vote.present] or list(votes)
    kind = _kind(filled, count_strays)
    alike = [vote for vote in filled if vote.format.kind == kind] or filled
    firm = [vote for vote in alike if vote.convention and not vote.is_guess]
    agreed = (firm or [vote for vote in alike if vote.convention] or alike)[0].format
    if agreed.kind != kind or any(vote.format.digits != agreed.digits for vote in filled):
        agreed = ColumnFormat(agreed.name, kind)  # type: ignore[arg-type]
    by_file: dict[str, Vote] = {}
    for vote in firm if kind != "date" or dates_matter else ():
        _refuse_conflict(by_file.setdefault(vote.file, vote), vote)

    def correction(vote: Vote) -> ColumnFormat | None:
        wanted = by_file[vote.file].format if vote.file in by_file else agreed
        numeric = {vote.format.kind, kind} <= {"number", "boolean"}
        if not (vote.format.kind == kind or numeric) or (vote.present and vote.format.unit != wanted.unit):
            return wanted
        settled = vote.is_guess and (vote.convention or ".") != (wanted.decimal or wanted.date_order or ".")
        return wanted if settled and (kind != "date" or dates_matter) else None

    return agreed, [correction(vote) for vote in votes]


def _kind(votes: Sequence[Vote], count_strays: Callable[[str], list[tuple[int, list[str]]]]) -> str:
    kinds = {vote.format.kind for vote in votes}
    if len(kinds) == 1 or kinds == {"number", "boolean"}:
        return max(kinds)
    if kinds not in ({"text", "number"}, {"text", "date"}):
        return "text"
    (kind,) = kinds - {"text"}
    counts, words = zip(*count_strays(kind), strict=True)
    few_words = len({word for some in words for word in some}) <= FEW_WORDS
    read = sum(vote.present for vote in votes) - sum(counts)
    recurring_notes = few_words and any(vote.is_varied for vote in votes)
    return kind if are_slips(read, sum(counts), recurring_notes=recurring_notes) else "text"


def _refuse_conflict(first: Vote, other: Vote) -> None:
    if first.convention != other.convention:
        raise InputError(
            f"Column {quoted(first.format.name)} of {first.file} is written in two ways: with "
            f"{quoted(str(first.convention))} {first.place}, and with {quoted(str(other.convention))} "
            f"{other.place}. Correct the cells, or put the two parts in files of their own."
        )
