"""A table, parsed once and kept in shards for later passes. A small table is one shard."""

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from plumbfit.design.reader import Reader, Recipe, refuse_other_columns
from plumbfit.design.sheet import Sheet
from plumbfit.findings import Finding, InputError
from plumbfit.findings.finding import merged, of_one_part
from plumbfit.findings.reading import LONG_INTEGERS, STRAY_TEXT
from plumbfit.findings.wording import counted, printable
from plumbfit.rows import Rows, RowSet
from plumbfit.rows.dask_arrays import is_dask, runner_for_dask
from plumbfit.rows.runner import LocalRunner, Runner
from plumbfit.rows.sharded import ShardedRows
from plumbfit.rows.store import Store
from plumbfit.tables import ColumnFormat
from plumbfit.tables.consensus import Strays, Vote, agree, strays, why_text
from plumbfit.tables.pieces import Piece, pieces_of

Result = TypeVar("Result")

_ABOUT_TYPES = (STRAY_TEXT.code, LONG_INTEGERS.code)


def no_rows(data: object) -> InputError:
    return InputError(f"There are no rows of data in {_name_of(data) or 'the table'}.")


def _name_of(data: object) -> str | None:
    return printable(os.fsdecode(data)) if isinstance(data, str | os.PathLike) and data != "-" else None


class Shards:
    """`head` tells the names of the columns. The rest is known once `load` has been told which are needed."""

    def __init__(self, data: object, reader: Reader, cluster: Runner | None) -> None:
        self.runner = cluster or (runner_for_dask() if is_dask(data) else LocalRunner(Store()))
        self._data, self._reader = data, reader
        self.pieces = pieces_of(data, reader.options, reader.like, self.runner)
        self._is_held = len(self.pieces) == 1 and not self.runner.is_remote and not is_dask(data)
        if self._is_held:
            self.runner, self.head = LocalRunner(None), reader.read(self.pieces[0])
        else:
            heads = (self.runner.each(partial(_parsed, reader, ()), [piece])[0] for piece in self.pieces)
            head = next(filter(None, heads), None)
            if head is None:
                raise no_rows(data)
            self.head = head
        self.name = _name_of(data) or ("the table" if is_dask(data) else self.head.table.name)
        self.sheets: list[Any] = [self.head]
        self.formats: dict[str, ColumnFormat] = {}
        """Of the columns that are read, as opposed to derived."""
        self._why_text: dict[str, Finding] = {}
        self._starts = np.array([0, self.head.table.n_rows])

    @property
    def n_rows(self) -> int:
        return int(self._starts[-1])

    @property
    def description(self) -> str:
        parts = "" if self._is_held else f", in {counted(len(self.sheets), 'part')}"
        return self.head.table.description + parts

    def load(self, names: Sequence[str], dates_in_use: Collection[str] = ()) -> None:
        derivations = self.head.derivations
        read = [self.head.known(name) for name in self.head.ancestry(names) if name not in derivations]
        if self._is_held:
            self.formats = {column.name: column.format for column in self.head.columns(read)}
            return
        inputs = {name for each in derivations.values() for name in each.inputs}
        self._parse(read, {*dates_in_use, *inputs})
        if derived := [name for name in names if name in derivations]:
            self.sheets = self.runner.keep(lambda sheet: sheet.with_derived(derived), self.sheets)

    def _parse(self, names: list[str], dates_in_use: Collection[str]) -> None:
        runner, reader, head = self.runner, self._reader, self.head
        runner.sizes = [getattr(piece, "estimated_rows", 0) for piece in self.pieces]
        sheets = runner.keep(partial(_parsed, reader, names, head=head), self.pieces)
        polls = runner.each(
            lambda sheet: sheet and (sheet.table.n_rows, [Vote.of(sheet.table, name) for name in names]),
            sheets,
        )
        filled = [position for position, poll in enumerate(polls) if poll]
        self.sheets, runner.sizes = [sheets[at] for at in filled], [polls[at][0] for at in filled]
        self._starts = np.cumsum([0, *runner.sizes])

        corrections: list[list[ColumnFormat]] = [[] for _ in filled]
        for column, name in enumerate(names):
            votes = [polls[at][1][column] for at in filled]
            self.formats[name], own = agree(
                votes, partial(self._strays, name), dates_matter=name in dates_in_use
            )
            if self.formats[name].kind == "text" and (reason := why_text(votes)):
                self._why_text[name] = reason
            for shard, correction in zip(corrections, own, strict=True):
                shard += [correction] if correction else []
        # Only a piece that disagreed with the rest is parsed a second time.
        if wrong := [shard for shard, own in enumerate(corrections) if own]:
            readers, pieces = (
                [reader.correcting(corrections[at]) for at in wrong],
                [self.pieces[filled[at]] for at in wrong],
            )
            again = runner.keep(lambda own, piece: _parsed(own, names, piece), readers, pieces)
            for at, sheet in zip(wrong, again, strict=True):
                self.sheets[at] = sheet

    def _strays(self, name: str, kind: str) -> list[Strays]:
        return self.runner.each(lambda sheet: strays(sheet.column(name), kind), self.sheets)

    def reduce(self, work: Callable[[Sheet], Result], merge: Callable[[Result, Result], Result]) -> Result:
        return self.runner.reduce(work, merge, self.sheets)

    def rows(self, label: Callable[[Sheet], Rows]) -> RowSet:
        """The rows that `label` makes of each sheet, which know their sheet and their place in the table."""
        labelled = self.runner.keep(label, self.sheets)
        if self._is_held:
            return _placed(labelled[0], self.head, 0)
        return ShardedRows.of(self.runner, _placed, (), labelled, self.sheets, self._starts[:-1].tolist())

    def kind(self, name: str) -> str:
        if name in self.head.derivations:
            return "text" if name in self._reader.options.categorical else "number"
        return self.formats[name].kind

    def place(self, row: int) -> tuple[str, int]:
        """In words, and as a line number."""
        shard = int(self._starts.searchsorted(row, side="right")) - 1
        own = row - int(self._starts[shard])
        return self.runner.each(
            lambda sheet: (sheet.where(own), sheet.table.line(own)), [self.sheets[shard]]
        )[0]

    def findings(self, names: Sequence[str]) -> list[Finding]:
        """What reading the table, and these columns, has turned up."""
        findings = self.reduce(lambda sheet: sheet.findings(names), merged)
        if len(self.sheets) == 1:
            return findings
        told = {name for each in findings if each.code in _ABOUT_TYPES for name in each.columns}
        # A piece that holds only words reports none of them, so another's count may not be the whole.
        texts = {name for name, known in self.formats.items() if known.kind == "text"}
        findings = [
            of_one_part(each) if each.code == STRAY_TEXT.code and texts.intersection(each.columns) else each
            for each in findings
        ]
        untold = (name for name in self.head.ancestry(names) if name not in told)
        return [*findings, *(self._why_text[name] for name in untold if name in self._why_text)]

    def recipe(self, names: Sequence[str]) -> Recipe:
        needed, head = self.head.ancestry(names), self.head
        derived = [name for name in head.derivations if name in needed]
        return Recipe(
            inputs=tuple(self.formats[name] for name in needed if name not in derived),
            derive=tuple(head.derivations[name].text for name in derived),
            categorical=tuple(name for name in derived if self.kind(name) == "text"),
            missing=self._reader.options.missing,
            unnamed_columns=None if head.table.has_header else len(head.table.names),
        )


def _parsed(reader: Reader, names: Sequence[str], piece: Piece, head: Sheet | None = None) -> Sheet | None:
    sheet = reader.read_unless_empty(piece)
    if sheet and head:
        refuse_other_columns(head.table, sheet.table)
    return sheet and sheet.detached(names)


def _placed(rows: Rows, sheet: Sheet, first: int) -> Rows:
    return replace(rows, origin=sheet, first=first)
