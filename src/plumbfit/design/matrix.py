"""The features of a table's rows, filled and spread into levels a block at a time."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from plumbfit.design.encoding import Variable
from plumbfit.design.sheet import Sheet
from plumbfit.rows import Floats, Index, Matrix, Rows
from plumbfit.tables import NumberColumn, TextColumn

REFERENCE, UNKNOWN = -1, -2
Entries = tuple[Floats, Index, Index]
"""Values, with the row and the column of each."""


def positions(variable: Variable, levels: Sequence[str]) -> np.ndarray:
    """The feature that each of a column's levels turns on. The last entry is for missing values."""
    own = variable.levels or ()
    lookup = dict.fromkeys(variable.pooled, len(own)) | {level: place for place, level in enumerate(own)}
    if variable.reference is not None:
        lookup[variable.reference] = REFERENCE
    return np.array([*(lookup.get(level, UNKNOWN) for level in levels), UNKNOWN], dtype=np.int32)


@dataclass(frozen=True)
class Encoder:
    """Gives rows their features, from the sheet that they came from."""

    variables: tuple[Variable, ...]
    filled: tuple[bool, ...] | None = None
    """Which variables can meet a row that needs their fill value; by default, all."""

    @property
    def identity(self) -> Hashable:
        """Equal for two encoders that give the same numbers."""
        return tuple(
            each if filled else replace(each, fills=(0.0,) * len(each.fills))
            for each, filled in self._pairs()
        )

    def __call__(self, rows: Rows) -> Rows:
        return replace(rows, x=self.features(rows.origin))

    def features(self, sheet: Sheet) -> "Features":
        columns = sheet.sources_of([variable.name for variable in self.variables])
        writers = [
            _Number(variable, column, filled)
            if isinstance(column, NumberColumn)
            else _Category(variable, column, filled)
            for (variable, filled), column in zip(self._pairs(), columns, strict=True)
        ]
        return Features(writers, sheet.table.n_rows)

    def _pairs(self) -> list[tuple[Variable, bool]]:
        return list(zip(self.variables, self.filled or [True] * len(self.variables), strict=True))


class _Number:
    width = 1

    def __init__(self, variable: Variable, column: NumberColumn, filled: bool) -> None:
        self._values, self._fill = column.values, variable.fills[0] if filled else None

    def write(self, rows: Any, out: Floats) -> None:
        out[0] = self._values[rows]
        if self._fill is not None:
            out[0, np.isnan(out[0])] = self._fill

    def entries(self) -> Entries:
        values = np.empty((1, len(self._values)))
        self.write(slice(None), values)
        return values[0], np.arange(len(self._values)), np.zeros(len(self._values), dtype=np.intp)


class _Category:
    def __init__(self, variable: Variable, column: TextColumn, filled: bool) -> None:
        self._codes, self._positions = column.codes, positions(variable, column.levels)
        self._fills, self.width = np.array(variable.fills)[:, None] if filled else None, len(variable.fills)

    def write(self, rows: Any, out: Floats) -> None:
        places = self._positions[self._codes[rows]]
        out[:] = places == np.arange(self.width)[:, None]
        if self._fills is not None:
            out[:, places == UNKNOWN] = self._fills

    def entries(self) -> Entries:
        places = self._positions[self._codes]
        known = np.flatnonzero(places >= 0)
        unknown = np.flatnonzero(places == UNKNOWN) if self._fills is not None else known[:0]
        fills = np.tile(() if self._fills is None else self._fills[:, 0], len(unknown))
        rows = np.append(known, unknown.repeat(self.width))
        columns = np.append(places[known], np.tile(np.arange(self.width), len(unknown)))
        return np.append(np.ones(len(known)), fills), rows, columns


class Features:
    def __init__(self, writers: Sequence[_Number | _Category], rows: int) -> None:
        self._writers = writers
        self.shape = (rows, sum(writer.width for writer in writers))

    def __getitem__(self, rows: Any) -> Floats:
        count = len(range(self.shape[0])[rows] if isinstance(rows, slice) else rows)
        block, start = np.empty((self.shape[1], count)), 0
        for writer in self._writers:
            writer.write(rows, block[start : start + writer.width])
            start += writer.width
        return block.T

    def sparse(self) -> Matrix:
        from scipy import sparse

        parts = [(writer.entries(), (self.shape[0], writer.width)) for writer in self._writers]
        matrices = [
            sparse.coo_array((values, (rows, columns)), shape) for (values, rows, columns), shape in parts
        ]
        matrix: Matrix = sparse.hstack(matrices, format="csr")
        return matrix
