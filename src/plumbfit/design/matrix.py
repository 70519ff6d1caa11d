"""The features of a table's rows, filled and spread into levels a block at a time."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from plumbfit.design.encoding import Source, Variable, as_category
from plumbfit.rows import Floats, Matrix
from plumbfit.tables import NumberColumn

REFERENCE, UNKNOWN = -1, -2

# Up to this size it is quicker to build the matrix once than to build each block in each pass.
_SMALL_CELLS = 2**22


def positions(variable: Variable, levels: Sequence[str]) -> np.ndarray:
    """The feature that each of a column's levels turns on. The last entry is for missing values."""
    own = variable.levels or ()
    lookup = dict.fromkeys(variable.pooled, len(own)) | {level: place for place, level in enumerate(own)}
    if variable.reference is not None:
        lookup[variable.reference] = REFERENCE
    return np.array([*(lookup.get(level, UNKNOWN) for level in levels), UNKNOWN], dtype=np.int32)


class _Number:
    def __init__(self, variable: Variable, column: NumberColumn, has_gaps: bool) -> None:
        self._values, self._fill = column.values, variable.fills[0] if has_gaps else None
        self.width, self.identity = 1, (variable.name, self._fill)

    def write(self, rows: Any, out: Floats) -> None:
        out[0] = self._values[rows]
        if self._fill is not None:
            out[0, np.isnan(out[0])] = self._fill


class _Category:
    def __init__(self, variable: Variable, column: Source, has_gaps: bool) -> None:
        text = as_category(column)
        self._codes, self._positions = text.codes, positions(variable, text.levels)
        self._fills = np.array(variable.fills)[:, None]
        self._is_filled = has_gaps or bool((self._positions[:-1] == UNKNOWN).any())
        self.width = len(variable.fills)
        self.identity = (variable.name, self._positions.tobytes(), self._is_filled and variable.fills)

    def write(self, rows: Any, out: Floats) -> None:
        places = self._positions[self._codes[rows]]
        out[:] = places == np.arange(self.width)[:, None]
        if self._is_filled:
            out[:, places == UNKNOWN] = self._fills


def has_gaps(column: Source) -> bool:
    if isinstance(column, NumberColumn):
        return bool(np.isnan(column.values.min(initial=0.0)))
    return bool(column.codes.min(initial=0) < 0)


class FeatureMatrix:
    """The columns as `variables` encode them. `gaps` says which columns have missing values."""

    def __init__(
        self, variables: Sequence[Variable], columns: Sequence[Source], gaps: Sequence[bool], rows: int
    ) -> None:
        self._writers = [
            _Number(variable, column, gap)
            if variable.levels is None and isinstance(column, NumberColumn)
            else _Category(variable, column, gap)
            for variable, column, gap in zip(variables, columns, gaps, strict=True)
        ]
        self.shape = (rows, sum(writer.width for writer in self._writers))

    @property
    def identity(self) -> Hashable:
        """Equal for two encodings of the same columns that give the same numbers."""
        return tuple(writer.identity for writer in self._writers)

    def __getitem__(self, rows: Any) -> Floats:
        count = len(range(self.shape[0])[rows] if isinstance(rows, slice) else rows)
        block, start = np.empty((self.shape[1], count)), 0
        for writer in self._writers:
            writer.write(rows, block[start : start + writer.width])
            start += writer.width
        return block.T

    @property
    def held_cells(self) -> int:
        """How many numbers `for_many_passes` keeps in memory."""
        cells = self.shape[0] * self.shape[1]
        return cells if cells <= _SMALL_CELLS else 0

    def for_many_passes(self) -> Matrix:
        return self[:] if self.held_cells else self
