"""Typed columns, and the record of how each was read."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from plumbfit.findings import Finding, InputError
from plumbfit.rows import Floats

Dates: TypeAlias = NDArray[np.datetime64]

MAX_CODE_DIGITS = 64


@dataclass(frozen=True)
class ColumnFormat:
    """How a column was read in training, so that later data can be read the same way."""

    name: str
    kind: Literal["number", "boolean", "text", "date"]
    decimal: str | None = None
    """The decimal mark, if the cells showed one."""
    unit: str = ""
    """What stood beside the numbers, such as `%`, `R$` or `kg`."""
    date_order: str | None = None
    """`dmy` or `mdy`, for dates such as 01/02/2024."""
    digits: int | None = None
    """The width of zero-padded codes such as 02134, whose zeros other programs drop."""

    def __post_init__(self) -> None:
        is_known = self.decimal in (None, ".", ",") and self.date_order in (None, "dmy", "mdy")
        if not is_known or not 0 <= (self.digits or 0) <= MAX_CODE_DIGITS:
            raise ValueError("a column's format is not one that can be read")


@dataclass(frozen=True, eq=False)
class NumberColumn:
    """Numbers, with NaN for missing. `values` may be a view of the user's data: never write to it."""

    name: str
    values: Floats
    format: ColumnFormat
    findings: tuple[Finding, ...] = ()
    is_guess: bool = False
    """Whether the cells would also have allowed the other decimal mark."""
    rounded: tuple[int, ...] = ()
    """The lowest of the whole numbers that are too long for a float, exactly."""

    @property
    def count(self) -> int:
        return len(self.values) - int(np.count_nonzero(np.isnan(self.values)))


@dataclass(frozen=True, eq=False)
class TextColumn:
    """Text, as positions in the sorted `levels`, with -1 for missing."""

    name: str
    codes: NDArray[np.int32]
    levels: tuple[str, ...]
    format: ColumnFormat
    findings: tuple[Finding, ...] = ()

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.codes >= 0))


@dataclass(frozen=True, eq=False)
class DateColumn:
    """Moments in microseconds, with NaT for missing. Those that carried a time zone are in UTC."""

    name: str
    _values: Dates
    format: ColumnFormat
    findings: tuple[Finding, ...] = ()
    doubt: str | None = None
    """Why the dates cannot be used, when the order of day and month is unknown."""

    @property
    def count(self) -> int:
        return int(np.count_nonzero(~np.isnat(self._values)))

    @property
    def values(self) -> Dates:
        """The dates. A doubt is raised only here, so that it stops nothing that does not use them."""
        if self.doubt:
            raise InputError(self.doubt)
        return self._values


Column: TypeAlias = NumberColumn | TextColumn | DateColumn
