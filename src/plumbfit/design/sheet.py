"""A table, or a piece of one, together with the columns derived from it."""

from __future__ import annotations

import copy
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from plumbfit.design.options import Names, as_list
from plumbfit.findings import Finding, InputError
from plumbfit.findings.wording import quoted, suggestion
from plumbfit.rows import Floats
from plumbfit.tables import (
    Column,
    ColumnFormat,
    DateColumn,
    NumberColumn,
    Table,
    TextColumn,
    parse_derivation,
)

Source = NumberColumn | TextColumn
"""A column that features can be made from."""


class Sheet:
    """Columns by name, whether they were read or derived. Each is made when it is first asked for."""

    def __init__(self, table: Table, derive: Sequence[str], categorical: Collection[str]) -> None:
        self.table, self._categorical = table, categorical
        self.derivations = {each.name: each for each in map(parse_derivation, derive)}
        self.names = tuple(dict.fromkeys([*table.names, *self.derivations]))
        self._known = set(self.names)
        self._derived: dict[str, NumberColumn] = {}
        self._made: dict[str, Column] = {}
        if len(self.derivations) < len(derive):
            raise InputError("Two derived columns have the same name.")
        later = set(self.derivations)
        for name, derivation in self.derivations.items():
            for early in later.intersection(derivation.inputs):
                remedy = "give it a new name" if early == name else f"derive {quoted(early)} first"
                raise InputError(f"Cannot derive {quoted(name)} from {quoted(early)}: {remedy}.")
            later.remove(name)

    def detached(self, names: Sequence[str]) -> Sheet:
        """With only these columns of the table, so that it is small to keep or to send."""
        sheet = copy.copy(self)
        sheet.table, sheet._made, sheet._derived = self.table.detached([*map(self.known, names)]), {}, {}
        return sheet

    def with_derived(self, names: Sequence[str]) -> Sheet:
        self.columns(names)
        return self

    def column(self, name: str) -> Column:
        return self.columns([name])[0]

    def columns(self, names: Sequence[str]) -> list[Column]:
        if needed := self.ancestry(name for name in names if name not in self._made):
            read = [self.known(name) for name in needed if name not in self.derivations]
            self._made.update(zip(read, self.table.columns(read), strict=True))
            for name, derivation in self.derivations.items():
                if name in needed and name not in self._made:
                    self._derived[name] = column = derivation.evaluate(self.table, self._derived)
                    self._made[name] = _as_category(column) if name in self._categorical else column
        return [self._made[name] for name in names]

    def sources_of(self, names: Sequence[str]) -> list[Source]:
        """Columns that are known not to hold dates."""
        return [column for column in self.columns(names) if not isinstance(column, DateColumn)]

    def refuse_infinite(self, names: Sequence[str]) -> None:
        for column in self.columns(names):
            if isinstance(column, NumberColumn):
                self.numbers(column.name, "a feature")

    def ancestry(self, names: Iterable[str]) -> dict[str, None]:
        """These columns and all that they are derived from, as an ordered set."""
        needed = dict.fromkeys(names)
        for name, derivation in reversed(self.derivations.items()):
            if name in needed:
                needed.update(dict.fromkeys(derivation.inputs))
        return needed

    def numbers(self, name: str, role: str) -> Floats:
        """A column that has to hold numbers. It may have gaps, but nothing infinite."""
        column = self.column(name)
        if not isinstance(column, NumberColumn):
            holds = f"text, such as {quoted(column.levels[0])}" if isinstance(column, TextColumn) else "dates"
            raise InputError(
                f"{quoted(name)} in {self.table.name} holds {holds}, but {role} must be numbers."
            )
        self.refuse(
            np.isinf(column.values), name, "is infinite (inf)", "Correct the value, or empty the cell."
        )
        return column.values

    def refuse(self, rows: np.ndarray, name: str, fault: str, remedy: str) -> None:
        """Raise for the first of these rows, if there is one."""
        if rows.any():
            raise InputError(f"{quoted(name)} {fault} on {self.where(int(rows.argmax()))}. {remedy}")

    def where(self, row: int) -> str:
        return f"{self.table.where(row)} of {self.table.name}"

    def known(self, name: str) -> str:
        if name not in self._known:
            hint = "" if self.table.has_header else "It has no header, so its columns are numbered. "
            hint += suggestion(name, self.names)
            raise InputError(f"There is no column {quoted(name)} in {self.table.name}. {hint}")
        return name

    def named(self, given: Names) -> list[str]:
        """The columns meant, each once. A comma separates names, except inside a name that the table has."""
        names = []
        for entry in as_list(given):
            pieces = entry.split(",")
            while pieces:
                joined = (n for n in range(len(pieces), 1, -1) if ",".join(pieces[:n]).strip() in self._known)
                count = next(joined, 1)
                name, pieces = ",".join(pieces[:count]), pieces[count:]
                if name.strip():
                    names.append(name if name in self._known else self.known(name.strip()))
        return list(dict.fromkeys(names))

    def findings(self, names: Iterable[str]) -> list[Finding]:
        """What reading the table, and these columns, has turned up."""
        columns = self.columns(list(self.ancestry(names)))
        return [*self.table.findings, *(found for column in columns for found in column.findings)]


def _as_category(column: NumberColumn) -> TextColumn:
    values, codes = np.unique(column.values + 0.0, return_inverse=True)
    present = np.count_nonzero(~np.isnan(values))
    levels = tuple(repr(value).removesuffix(".0") for value in values[:present].tolist())
    known = np.where(codes < present, codes, -1).astype(np.int32)
    return TextColumn(column.name, known, levels, ColumnFormat(column.name, "text"), column.findings)
