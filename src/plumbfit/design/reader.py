"""From a piece of a table to a sheet, in training or afterwards."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from plumbfit.design.options import ColumnOptions, FileOptions, as_list
from plumbfit.design.sheet import Sheet
from plumbfit.findings import InputError
from plumbfit.findings.errors import NoRowsError
from plumbfit.findings.wording import listed, quoted
from plumbfit.tables import ColumnFormat, ReadOptions, Table
from plumbfit.tables.pieces import Piece


@dataclass(frozen=True)
class Recipe:
    """How to get some columns from new data, just as training got them."""

    inputs: tuple[ColumnFormat, ...]
    derive: tuple[str, ...]
    categorical: tuple[str, ...]
    """The derived columns that are categories."""
    missing: tuple[str, ...]
    """The user's own spellings of a missing value."""
    unnamed_columns: int | None
    """The width of the training table, if it had no header."""

    def reader(self, options: FileOptions) -> Reader:
        return Reader(options.reading(self.missing, self.categorical), self.derive, self.inputs, self)


@dataclass(frozen=True)
class Reader:
    options: ReadOptions
    derive: tuple[str, ...]
    like: tuple[ColumnFormat, ...] = ()
    recipe: Recipe | None = None
    """None for training data."""

    @classmethod
    def for_training(cls, options: ColumnOptions) -> Reader:
        # Until the header is read, any stretch between commas could be a name.
        entries = [entry.split(",") for entry in as_list(options.categorical)]
        maybe = [
            ",".join(parts[i:j]).strip() for parts in entries for j in range(len(parts) + 1) for i in range(j)
        ]
        return cls(options.reading(categorical=maybe), tuple(as_list(options.derive)))

    def correcting(self, formats: Sequence[ColumnFormat]) -> Reader:
        options = replace(self.options, like_is_own=self.recipe is None)
        return replace(self, options=options, like=(*self.like, *formats))

    def row_for_row(self) -> Reader:
        return replace(self, options=replace(self.options, keeps_empty_rows=True))

    def read(self, piece: Piece) -> Sheet:
        table = Table(piece.grid(self.options, self.like), self.options, self.like)
        if not table.n_rows:
            raise NoRowsError(f"There are no rows of data in {table.name}.")
        sheet = Sheet(table, self.derive, self.options.categorical)
        if self.recipe:
            _refuse_shifted(table, self.recipe)
        elif taken := sheet.derivations.keys() & set(table.names):
            raise InputError(
                f"Cannot derive {quoted(min(taken))}: {table.name} already has a column of that name."
            )
        return sheet

    def read_unless_empty(self, piece: Piece) -> Sheet | None:
        """Among many pieces, one with no rows is no fault."""
        try:
            return self.read(piece)
        except NoRowsError:
            return None


def _refuse_shifted(table: Table, recipe: Recipe) -> None:
    """Without a header a name is a position, and one column fewer would shift the rest in silence."""
    names = [column.name for column in recipe.inputs]
    reshaped = not table.has_header and recipe.unnamed_columns != len(table.names)
    if reshaped and set(names) != set(table.names[: len(names)]):
        raise InputError(
            f"Cannot match the columns: {table.name} has no header, and is not laid out like the training "
            f"table. Give it a header, or column names, with {listed(names)}."
        )


def refuse_other_columns(first: Table, other: Table) -> None:
    """The files of one table have the same columns, in any order."""
    odd = set(first.names) ^ set(other.names)
    lacking, extra = ([name for name in table.names if name in odd] for table in (first, other))
    if other.name != first.name and (lacking or extra):
        faults = [f"lacks {listed(lacking)}"] * bool(lacking) + [f"has {listed(extra)}"] * bool(extra)
        raise InputError(f"{other.name} has other columns than {first.name}: it {', and '.join(faults)}.")
