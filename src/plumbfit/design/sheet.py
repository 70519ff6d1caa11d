"""A table together with the columns derived from it, and the recipe that reads new data the same way."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from plumbfit.design.options import ColumnOptions, FileOptions, Names, as_list
from plumbfit.findings import Finding, InputError
from plumbfit.findings.wording import listed, quoted, suggestion
from plumbfit.rows import Floats
from plumbfit.tables import (
    Column,
    ColumnFormat,
    NumberColumn,
    Table,
    TextColumn,
    parse_derivation,
    read_table,
)


class Sheet:
    """Columns by name, whether they were read or derived. Each is made when it is first asked for."""

    def __init__(self, table: Table, derive: Sequence[str], missing: Sequence[str]) -> None:
        self.table, self._missing = table, tuple(missing)
        self.derivations = {each.name: each for each in map(parse_derivation, derive)}
        self.names = tuple(dict.fromkeys([*table.names, *self.derivations]))
        self._known = set(self.names)
        self._derived: dict[str, Column] = {}
        self._used: dict[str, Column] = {}
        if len(self.derivations) < len(derive):
            raise InputError("Two derived columns have the same name.")
        later = set(self.derivations)
        for name, derivation in self.derivations.items():
            for early in later.intersection(derivation.inputs):
                raise InputError(
                    f"Cannot derive {quoted(name)} from {quoted(early)}: give it a new name, after that."
                )
            later.remove(name)

    @classmethod
    def read(cls, data: object, options: ColumnOptions) -> Sheet:
        # Until the header is read, any stretch between commas could be a name.
        entries = [entry.split(",") for entry in as_list(options.categorical)]
        maybe = [
            ",".join(parts[i:j]).strip() for parts in entries for j in range(len(parts) + 1) for i in range(j)
        ]
        table = read_table(data, options.reading(categorical=maybe))
        sheet = cls(table, as_list(options.derive), as_list(options.missing))
        for name in sheet.derivations.keys() & set(table.names):
            raise InputError(f"Cannot derive {quoted(name)}: {table.name} already has a column of that name.")
        return sheet

    def column(self, name: str) -> Column:
        return self.columns([name])[0]

    def columns(self, names: Sequence[str]) -> list[Column]:
        needed = self.sources(names)
        read = [self.known(name) for name in needed if name not in self.derivations]
        self._used.update(zip(read, self.table.columns(read), strict=True))
        for name, derivation in self.derivations.items():
            if name in needed and name not in self._derived:
                self._used[name] = self._derived[name] = derivation.evaluate(self.table, self._derived)
        return [self._used[name] for name in names]

    def sources(self, names: Iterable[str]) -> dict[str, None]:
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
        columns = self.columns(list(self.sources(names)))
        return [*self.table.findings, *(found for column in columns for found in column.findings)]

    def recipe(self, names: Sequence[str]) -> Recipe:
        needed = self.sources(names)
        return Recipe(
            inputs=tuple(self.column(name).format for name in needed if name not in self.derivations),
            derive=tuple(each.text for name, each in self.derivations.items() if name in needed),
            missing=self._missing,
            unnamed_columns=None if self.table.has_header else len(self.table.names),
        )


@dataclass(frozen=True)
class Recipe:
    """How to get some columns from new data, just as training got them."""

    inputs: tuple[ColumnFormat, ...]
    derive: tuple[str, ...]
    missing: tuple[str, ...]
    """The user's own spellings of a missing value."""
    unnamed_columns: int | None
    """The width of the training table, if it had no header."""

    def read(self, data: object, options: FileOptions) -> Sheet:
        table = read_table(data, options.reading(self.missing), like=self.inputs)
        names = [column.name for column in self.inputs]
        # Without a header a name is a position, and one column fewer would shift the rest in silence.
        reshaped = not table.has_header and self.unnamed_columns != len(table.names)
        if reshaped and set(names) != set(table.names[: len(names)]):
            raise InputError(
                f"{table.name} has no header and is not laid out like the training table, so its columns "
                f"cannot be matched. Add a header line that names {listed(names)}."
            )
        return Sheet(table, self.derive, self.missing)
