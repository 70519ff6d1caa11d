"""The column of row numbers that pandas and R put in front of a table."""

import re

import polars as pl

from plumbfit.findings import Finding
from plumbfit.findings.reading import ROW_INDEX
from plumbfit.tables.cells.kinds import Cells

_INDEX_NAME = re.compile(r"|Unnamed: 0|__index_level_0__")


def without_index(cells: dict[str, Cells], source: str) -> tuple[dict[str, Cells], tuple[Finding, ...]]:
    """Leave out row numbers. An index of dates or labels is data, and stays."""
    ends = dict.fromkeys([*cells][:1] + [*cells][-1:]) if len(cells) > 1 else {}
    index = next((name for name in ends if _INDEX_NAME.fullmatch(name) and is_whole(cells[name])), None)
    if index is None:
        return cells, ()
    finding = ROW_INDEX.found(
        f"An unnamed column of row numbers in {source} is left out.", "To use it, give it a name."
    )
    return {name: column for name, column in cells.items() if name != index}, (finding,)


def is_whole(cells: Cells) -> bool:
    numbers = pl.Series(cells)
    if numbers.dtype == pl.String:
        numbers = numbers.str.strip_chars().cast(pl.Int64, strict=False)
    if numbers.dtype.is_float():
        return bool((numbers % 1 == 0).fill_null(False).all())
    return numbers.dtype.is_integer() and not numbers.has_nulls()
