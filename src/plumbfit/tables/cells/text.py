"""Reading a column as categories, spelled the same whichever program wrote them."""

import numpy as np
import polars as pl

from plumbfit.findings import Finding
from plumbfit.tables.cells.context import Context
from plumbfit.tables.columns import MAX_CODE_DIGITS, ColumnFormat, TextColumn

_CODE = rf"^[0-9]{{1,{MAX_CODE_DIGITS}}}$"


def text_column(cells: pl.Series, context: Context, *findings: Finding) -> TextColumn:
    """Read cells of any flat type as text."""
    cells = _as_text(cells)
    distinct = cells.drop_nulls().unique()
    spelled = context.missing.blanked(canonical(distinct))
    if context.missing.codes.size:
        is_code = spelled.cast(pl.Float64, strict=False).is_in(context.missing.codes.tolist())
        spelled = spelled.set(is_code.fill_null(False), None)
    digits = context.like.digits if context.like else _padded_width(spelled.drop_nulls())
    if digits:
        spelled = spelled.str.zfill(digits).zip_with(spelled.str.contains(_CODE), spelled)
    levels = spelled.drop_nulls().unique().sort()
    positions = spelled.rank("dense").cast(pl.Int32) - 1
    codes = cells.replace_strict(distinct, positions, default=None, return_dtype=pl.Int32).fill_null(-1)
    known = ColumnFormat(context.name, "text", digits=digits)
    return TextColumn(context.name, np.asarray(codes.to_numpy()), tuple(levels.to_list()), known, findings)


def canonical(cells: pl.Series) -> pl.Series:
    """One spelling for what reads the same: accents, spaces, `1.0` and `1`, `TRUE` and `true`."""
    return (
        cells.str.normalize("NFC")
        .str.replace_all(r"[\s\x00]+", " ")
        .str.strip_chars()
        .str.replace(r"^(-?[0-9]+)(?:\.0+|,00?)$", "${1}")
        .str.replace("(?i)^true$", "true")
        .str.replace("(?i)^false$", "false")
    )


def _as_text(cells: pl.Series) -> pl.Series:
    if isinstance(cells.dtype, pl.Datetime):
        return cells.dt.to_string("%Y-%m-%d %H:%M:%S%.f").str.strip_suffix(" 00:00:00")
    return cells.cast(pl.String)


def _padded_width(levels: pl.Series) -> int | None:
    """The width of codes such as 02134, if all levels are such codes."""
    if not (levels.str.contains(_CODE).all() and levels.str.contains("^0.").any()):
        return None
    widths = levels.str.len_bytes().unique()
    return int(widths.item()) if len(widths) == 1 else None
