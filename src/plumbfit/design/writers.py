"""How each kind of column becomes features. `write` fills a line of `out` for each, from the `first`."""

import numpy as np

from plumbfit.design.encoding import UNKNOWN, Variable
from plumbfit.rows import Flags, Floats, Index
from plumbfit.tables import NumberColumn, TextColumn

Key = slice | Index
Entries = tuple[Floats, Index, Index]
"""Values, with the row and the column of each."""


class Number:
    width = 1

    def __init__(self, variable: Variable, column: NumberColumn, filled: bool) -> None:
        self._values, self._fill, self.filled = column.values, variable.fills[0], filled

    def gaps(self, rows: Key) -> Flags:
        return np.asarray(np.isnan(self._values[rows]))

    def write(self, rows: Key, out: Floats, first: int) -> None:
        if isinstance(rows, slice) or not self._values.flags.c_contiguous:
            out[0] = self._values[rows]
        else:
            self._values.take(rows, out=out[0], mode="clip")  # The default mode would go through a buffer.
        if self.filled:
            np.putmask(out[0], np.isnan(out[0]), self._fill)

    def entries(self) -> Entries:
        values = np.empty((1, len(self._values)))
        self.write(slice(None), values, 0)
        return values[0], np.arange(len(self._values)), np.zeros(len(self._values), dtype=np.intp)


class Category:
    def __init__(self, variable: Variable, column: TextColumn, filled: bool) -> None:
        self._codes, self._positions = column.codes, variable.positions(column.levels)
        self.fills, self.width, self.filled = np.array(variable.fills), len(variable.fills), filled

    def gaps(self, rows: Key) -> Flags:
        return np.asarray(self._places(rows) == UNKNOWN)

    def write(self, rows: Key, out: Floats, first: int) -> None:
        places = self._places(rows)
        known = np.flatnonzero((places >= first) & (places < first + len(out)))
        out.fill(0.0)
        out[places[known] - first, known] = 1.0
        if self.filled:
            out[:, np.flatnonzero(places == UNKNOWN)] = self.fills[first : first + len(out), None]

    def times(self, rows: Key, origin: Floats, slopes: Floats) -> Floats:
        effects = np.zeros((self.width + 2, *slopes.shape[1:]))
        effects[: self.width], effects[UNKNOWN] = slopes, self.fills.dot(slopes)
        return np.asarray((effects - origin.dot(slopes)).take(self._places(rows), axis=0))

    def entries(self) -> Entries:
        """Less the fill values, which are the same in every gap."""
        places = self._places(slice(None))
        known = np.flatnonzero(places >= 0)
        return np.ones(len(known)), known, places[known]

    def _places(self, rows: Key) -> Index:
        return np.asarray(self._positions.take(self._codes[rows]))


class Gaps:
    """1 in the rows where a column needs its fill value."""

    width = 1

    def __init__(self, column: Number | Category) -> None:
        self._column = column

    def write(self, rows: Key, out: Floats, first: int) -> None:
        out[0] = self._column.gaps(rows)

    def entries(self) -> Entries:
        rows = np.flatnonzero(self._column.gaps(slice(None)))
        return np.ones(len(rows)), rows, np.zeros_like(rows)


Writer = Number | Category | Gaps
