"""The grammar of written numbers: signs, thousands separators, currencies and units."""

import re
from dataclasses import dataclass

import polars as pl

OTHER_MARK = {".": ",", ",": "."}
_CURRENCY_CODES = "USD|EUR|GBP|JPY|CNY|INR|BRL|CAD|AUD|CHF|SEK|NOK|DKK|PLN|MXN|ZAR|Rs\\.?|kr\\.?|zł|Kč"
_CURRENCY = rf"(?:[A-Z]{{0,2}}\p{{Sc}}|{_CURRENCY_CODES})"
# Only these count as units when no space comes before them: `2Story` and `3A` are names, not quantities.
_CLOSE_UNITS = (
    "[kcm]?m[²³2]?|[km]?g|lbs?|oz|ft[²³2]?|sqft|mi|km/h|mph|[mk]?[lL]|kWh?|hp|cc|[KMGT]B|°[CF]?|ms|min"
)
# After the first letter, whole blocks of scripts stand in for `\p{L}`, twelve of which take 5 ms to compile.
_WORD_UNIT = r"[\p{L}°][A-Za-z/²³.\xC0-\u1FFF\u3040-\uD7FF]{0,11}"
_EXPONENT = r"[eE][+-]?[0-9]+"
_INFINITY = "^[+-]?(?i:inf|infinity)$"
_LOOKALIKES = (
    {chr(0xFF10 + digit): str(digit) for digit in range(10)}
    | {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{FULLWIDTH HYPHEN-MINUS}": "-"}
    | {"\N{FULLWIDTH FULL STOP}": ".", "\N{FULLWIDTH COMMA}": ",", "\N{FULLWIDTH PERCENT SIGN}": "%"}
    | {"\N{NO-BREAK SPACE}": " ", "\N{NARROW NO-BREAK SPACE}": " ", "\N{THIN SPACE}": " "}
    | {"\N{RIGHT SINGLE QUOTATION MARK}": "'"}
)


def _digits(mark: str) -> str:
    point, other = re.escape(mark), re.escape(OTHER_MARK[mark])
    thousands = "|".join(rf"[1-9][0-9]{{0,2}}(?:{between}[0-9]{{3}})+" for between in (other, " ", "'"))
    lakhs = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if mark == "." else ""
    return rf"(?:{thousands}{lakhs}|[0-9]+)(?:{point}[0-9]*)?|{point}[0-9]+"


def _written(mark: str) -> str:
    return (
        rf"^(?<before>[+-]?(?:{_CURRENCY} ?)?[+(-]?|\({_CURRENCY} ?)"
        rf"(?<digits>{_digits(mark)})(?<exponent>{_EXPONENT})?"
        rf"(?<after>[)-]?(?: ?(?:%|{_CURRENCY}|{_CLOSE_UNITS})| {_WORD_UNIT})?\)?)$"
    )


_WRITTEN = {mark: _written(mark) for mark in OTHER_MARK}
_SIGNS = {"": 1.0, "+": 1.0, "-": -1.0, "()": -1.0}


@dataclass(frozen=True)
class Numerals:
    """Cells read with one decimal mark."""

    values: pl.Series
    """Correctly rounded, and null where the cell is not a number."""
    units: pl.Series | None = None
    """The unit of each number, "" for none; None if all are plain."""


def parse_plain(cells: pl.Series, mark: str) -> pl.Series:
    """Read the cells that are numbers as a program writes them, but for the decimal mark."""
    if mark == ".":
        return cells.cast(pl.Float64, strict=False)
    values = cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    has_point = cells.str.contains(".", literal=True).fill_null(False)
    return values.set(has_point, None) if has_point.any() else values


def parse_numerals(cells: pl.Series, mark: str) -> Numerals:
    """Read stripped cells with `mark` as the decimal mark."""
    values = parse_plain(cells, mark)
    if values.null_count() == cells.null_count():
        return Numerals(values)
    # Taking a cell apart is ten times slower than the cast, so it is kept for the cells that need it.
    rows = (values.is_null() & cells.is_not_null()).arg_true()
    rows = rows.filter(is_numeral(cells.gather(rows), mark))
    if rows.is_empty():
        return Numerals(values)
    written = _parse_written(cells.gather(rows), mark)
    units = pl.repeat("", len(cells), eager=True).scatter(rows, written["unit"])
    return Numerals(values.scatter(rows, written["value"]), units)


def is_numeral(cells: pl.Series, mark: str) -> pl.Series:
    """Whether each stripped cell has the shape of a number."""
    return _unified(cells).str.contains(f"{_WRITTEN[mark]}|{_INFINITY}")


def is_currency(unit: str) -> bool:
    return bool(unit) and bool(pl.Series([unit]).str.contains(f"^{_CURRENCY}$").item())


def _unified(cells: pl.Series) -> pl.Series:
    return cells.str.replace_many(_LOOKALIKES)


def _parse_written(cells: pl.Series, mark: str) -> pl.DataFrame:
    parts = _unified(cells).str.extract_groups(_WRITTEN[mark]).struct.unnest()
    around = pl.col("before") + pl.col("after")
    unit = around.str.replace_all(r"[ ()+-]", "")
    sign = around.str.replace_all(r"[^()+-]", "").replace_strict(
        _SIGNS, default=None, return_dtype=pl.Float64
    )
    digits = pl.col("digits").str.replace_all(f"[^0-9{mark}]", "").str.replace(",", ".", literal=True)
    # A percentage shifts the exponent, because dividing by 100 would round a second time.
    exponent = pl.col("exponent").str.slice(1).fill_null("0").cast(pl.Int32, strict=False).cast(pl.Int64)
    exponent -= 2 * (unit == "%").cast(pl.Int64)
    size = (digits + "e" + exponent.cast(pl.String)).cast(pl.Float64, strict=False)
    # Zeros in front mark codes, such as the hours `0100 UTC` and `1300 UTC`, rather than quantities.
    is_code = pl.col("digits").str.contains("^0[0-9]").any().over(unit) & unit.str.contains(r"^\p{L}+$")
    return parts.select(value=pl.when(~is_code).then(sign * size), unit=unit)
