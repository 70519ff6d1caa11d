"""How to read a table, and which of its columns to use. None means that an option was left out."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

from plumbfit.findings.wording import quoted, suggestion
from plumbfit.tables import ReadOptions

Names = str | Sequence[str]
"""Column names: a list, or one string with commas between them."""


def as_list(given: Any) -> list[str]:
    """An option that takes one value or several."""
    return [str(given)] if isinstance(given, str | int | float) else [str(each) for each in given]


@dataclass(frozen=True, kw_only=True)
class FileOptions:
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    sheet: str | int | None = None
    header: bool | None = None
    missing: str | float | Sequence[str | float] = ()

    @classmethod
    def from_keywords(cls, keywords: dict[str, Any]) -> Self:
        known = [field.name for field in fields(cls)]
        for name in keywords.keys() - set(known):
            raise TypeError(f"There is no option {quoted(name)}. {suggestion(name, known)}")
        return cls(**keywords)

    def reading(self, also_missing: Sequence[str] = (), categorical: Sequence[str] = ()) -> ReadOptions:
        given = {field.name: getattr(self, field.name) for field in fields(FileOptions)}
        given["missing"] = tuple(dict.fromkeys([*also_missing, *as_list(self.missing)]))
        return ReadOptions(**given, categorical=tuple(categorical))


@dataclass(frozen=True, kw_only=True)
class ColumnOptions(FileOptions):
    features: Names | None = None
    drop: Names = ()
    categorical: Names = ()
    derive: str | Sequence[str] = ()
    weights: str | None = None
    groups: str | None = None
    time: str | None = None
    cluster: Any = None
    """`local`, a Dask scheduler's address, or a Dask client."""
