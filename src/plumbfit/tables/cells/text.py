"""Reading a column as categories, spelled the same whichever program wrote them."""

import re
import unicodedata
from collections.abc import Collection, Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plumbfit.findings import Finding
from plumbfit.findings.reading import SIMILAR_LEVELS
from plumbfit.findings.wording import quoted
from plumbfit.tables.cells.context import Context
from plumbfit.tables.cells.missing import Missing
from plumbfit.tables.columns import MAX_CODE_DIGITS, ColumnFormat, TextColumn
from plumbfit.tables.names import tidied

FEW_CELLS = 500
"""Up to this many, a loop in Python is quicker than a call to polars or pandas."""
_MOST_COMPARED = 10_000
BOOLEANS = {"false": 0.0, "true": 1.0}
_WHOLE_WITH_ZEROS = re.compile(r"(-?[0-9]+)(?:\.0+|,00?)")


def text_column(cells: pl.Series, context: Context, *findings: Finding) -> TextColumn:
    """Read cells of any flat type as text. Only the distinct ones pass through Python."""
    distinct, places = factorized(_as_text(cells))
    spellings = _spellings(distinct, context.missing)
    digits = context.like.digits if context.like else _padded_width(spellings.values())
    if digits:
        spellings = {cell: padded(level, digits) for cell, level in spellings.items()}
    levels = tuple(sorted(set(spellings.values())))
    code_of = {level: code for code, level in enumerate(levels)}
    codes = np.array(
        [*(code_of[spellings[cell]] if cell in spellings else -1 for cell in distinct), -1], np.int32
    )
    known = ColumnFormat(context.name, "text", digits=digits)
    if not context.like and len(levels) <= _MOST_COMPARED:
        findings += tuple(_similar(levels, context))
    return TextColumn(context.name, codes[places], levels, known, findings)


def factorized(cells: pl.Series) -> tuple[list[str], NDArray[np.int32]]:
    """The distinct cells, and where each cell is among them; -1 for null."""
    if len(cells) <= FEW_CELLS:
        seen: dict[str, int] = {}
        places = [-1 if cell is None else seen.setdefault(cell, len(seen)) for cell in cells.to_list()]
        return list(seen), np.array(places, dtype=np.int32)
    distinct = cells.unique().drop_nulls()
    return distinct.to_list(), cells.cast(pl.Enum(distinct)).to_physical().cast(pl.Int32).fill_null(
        -1
    ).to_numpy()


def canonical(cell: str) -> str:
    """One spelling for what reads the same: accents, spaces, `1.0` and `1`, `TRUE` and `true`."""
    text = tidied(cell.rstrip("\0"))
    if text.lower() in BOOLEANS:
        return text.lower()
    whole = _WHOLE_WITH_ZEROS.fullmatch(text) if text.endswith("0") else None
    return whole[1] if whole else text


def padded(level: str, digits: int | None) -> str:
    return level.zfill(digits) if digits and level.isdecimal() else level


def _as_text(cells: pl.Series) -> pl.Series:
    if isinstance(cells.dtype, pl.Datetime):
        return cells.dt.to_string("%Y-%m-%d %H:%M:%S%.f").str.strip_suffix(" 00:00:00")
    return cells.cast(pl.String)


def _spellings(distinct: list[str], missing: Missing) -> dict[str, str]:
    """The level of each distinct cell that is not missing."""
    absent = missing.among_words.union(canonical(str(code)) for code in missing.codes)
    levels = ((cell, canonical(cell)) for cell in distinct)
    return {cell: level for cell, level in levels if level.lower() not in absent}


def _similar(levels: Collection[str], context: Context) -> Iterator[Finding]:
    seen: dict[str, str] = {}
    for level in levels:
        first = seen.setdefault(unicodedata.normalize("NFKC", level).casefold().removesuffix("."), level)
        if first != level:
            yield SIMILAR_LEVELS.found(
                f"{context.label} has both {quoted(first)} and {quoted(level)}, which count as two levels.",
                "If they are one, spell it one way.",
                columns=[context.name],
            )
            return


def _padded_width(levels: Collection[str]) -> int | None:
    """The width of codes such as 02134, if all levels are such codes."""
    widths = set(map(len, levels))
    if len(widths) != 1 or not all(map(str.isdecimal, levels)):
        return None
    [width] = widths
    return width if 1 < width <= MAX_CODE_DIGITS and min(levels).startswith("0") else None
