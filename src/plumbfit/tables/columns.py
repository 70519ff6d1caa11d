"""Typed columns, and the record of how each was read."""

from dataclasses import asdict, dataclass, fields
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from plumbfit.findings import Finding, InputError
from plumbfit.findings.wording import quoted

Floats: TypeAlias = NDArray[np.float64]
Dates: TypeAlias = NDArray[np.datetime64]

MAX_CODE_DIGITS = 64
_CHOICES = {
    "kind": ("number", "boolean", "text", "date"),
    "decimal": (None, ".", ","),
    "date_order": (None, "dmy", "mdy"),
    "digits": (None, *range(1, MAX_CODE_DIGITS + 1)),
}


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

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value or key == "name"}

    @classmethod
    def from_dict(cls, stored: object) -> Self:
        """The inverse of `to_dict`, for data that cannot be trusted."""
        keys = {field.name for field in fields(cls)}
        if not isinstance(stored, dict) or not {"name", "kind"} <= stored.keys() <= keys:
            raise InputError(f"This is not the format of a column: {quoted(str(stored))}.")
        for key, value in stored.items():
            valid = value in _CHOICES[key] if key in _CHOICES else isinstance(value, str)
            if not valid or isinstance(value, bool | float):
                raise InputError(f"The {key} in a column's format cannot be {quoted(str(value))}.")
        return cls(**stored)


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
