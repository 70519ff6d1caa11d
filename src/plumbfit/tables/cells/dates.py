"""Reading a column of text as dates."""

import re
from dataclasses import dataclass

import polars as pl

from plumbfit.tables.cells.context import Context
from plumbfit.tables.cells.text import factorized

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH_NUMBERS = {
    spelling: str(number) for number, month in enumerate(_MONTHS, 1) for spelling in (month, month[:3])
} | {"sept": "9"}
_MONTH = "(?<m>" + "|".join(_MONTH_NUMBERS) + r")\.?"
_DAY = "(?<d>[0-9]{1,2})"
_YEAR = "(?<y>[0-9]{4}|[0-9]{2})"
_TIME = (
    r"(?:(?:t|,? +)(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})"
    r"(?::(?<second>[0-9]{2})(?:[.,](?<fraction>[0-9]+))?)?"
    r" ?(?<half>[ap]m)? ?(?:z|utc|gmt)?(?:(?<zone>[+-])(?<zone_hour>[0-9]{2}):?(?<zone_minute>[0-9]{2})?)?)?"
)
_EITHER_ORDER = f"(?i)^{_DAY}[/-](?<m>[0-9]{{1,2}})[/-]{_YEAR}{_TIME}$"
_SHAPES = (
    *(
        f"(?i)^{shape}{_TIME}$"
        for shape in (
            f"(?<y>[0-9]{{4}})[-/.](?<m>[0-9]{{1,2}})[-/.]{_DAY}",
            "(?<y>(?:19|20)[0-9]{2})[-/](?<m>[0-9]{2})(?<d>)",
            # Dots put the day first everywhere. A short year needs padding, as 1.2.10 is a version.
            rf"{_DAY}\.(?<m>[0-9]{{1,2}})\.(?<y>[0-9]{{4}})",
            r"(?<d>[0-9]{2})\.(?<m>[0-9]{2})\.(?<y>[0-9]{2})",
            f"{_DAY}[ /-]?{_MONTH},?[ /-]?{_YEAR}",
            f"{_MONTH} {_DAY},? (?<y>[0-9]{{4}})",
        )
    ),
    _EITHER_ORDER,
)
_FULL = "%Y-%m-%d %H:%M:%S"
# The usual spellings, which polars parses ten times faster unaided.
_ISO = {
    layout: "^" + re.sub("%.", "[0-9]{2}", layout.replace("%Y", "[0-9]{4}")) + "$"
    for layout in ("%Y-%m-%d", _FULL, "%Y-%m-%dT%H:%M:%S")
}
_GLANCE = 2000
_LAST_SHORT_YEAR = 68  # POSIX: 68 is 2068, and 69 is 1969.


@dataclass(frozen=True)
class Dates:
    """The best reading of a column as dates, with null where a cell is not one."""

    values: pl.Series
    order: str | None = None
    doubt: str | None = None


def is_date(cells: pl.Series) -> pl.Series:
    """Whether each stripped cell has the shape of a date."""
    return cells.str.contains(
        "|".join(shape.replace("(?<", "(?<s" + str(n)) for n, shape in enumerate(_SHAPES))
    )


def parse_dates(cells: pl.Series) -> pl.Series:
    """The dates whose spelling fixes the order of day and month; null for other cells."""
    for layout, shape in _ISO.items():
        if cells.head(_GLANCE).str.contains(shape).all() and cells.str.contains(shape).all():
            return cells.str.to_datetime(layout, time_unit="us", strict=False, cache=False)
    values = pl.repeat(None, len(cells), dtype=pl.Datetime("us"), eager=True)
    for shape in _SHAPES[:-1]:
        if cells.str.contains(shape).any():
            values = values.fill_null(_moments(_parts(cells, shape), day="d", month="m"))
    return values


def read_dates(cells: pl.Series, context: Context) -> Dates:
    """Read stripped cells, in which the missing ones are null."""
    distinct, places = cells, None
    if (glance := cells.head(_GLANCE)).n_unique() < 0.9 * len(glance):  # Each is then parsed only once.
        spellings, places = factorized(cells)
        distinct = pl.Series([*spellings, None], dtype=pl.String)

    def spread(values: pl.Series) -> pl.Series:
        return values if places is None else values.gather(places)

    fixed = parse_dates(distinct)
    if fixed.count() == distinct.count() or not distinct.str.contains(_EITHER_ORDER).any():
        return Dates(spread(fixed))
    parts = _parts(distinct, _EITHER_ORDER)
    readings = {
        "dmy": spread(_moments(parts, day="d", month="m")),
        "mdy": spread(_moments(parts, day="m", month="d")),
    }
    order, doubt = _order(cells, readings["dmy"], readings["mdy"], context)
    either = readings[order] if order else readings["dmy"].fill_null(readings["mdy"])
    return Dates(spread(fixed).fill_null(either), order, doubt)


def _order(
    cells: pl.Series, dmy: pl.Series, mdy: pl.Series, context: Context
) -> tuple[str | None, str | None]:
    """The order of day and month, or else why it cannot be told."""
    day_first, month_first = dmy.is_not_null() & mdy.is_null(), mdy.is_not_null() & dmy.is_null()
    if day_first.any() and month_first.any():
        return None, (
            f"{context.label} writes dates in two ways: {context.example(cells, day_first)} has the day "
            f"first, and {context.example(cells, month_first)} the month. Write them as 2024-01-31."
        )
    if day_first.any() or month_first.any():
        return "dmy" if day_first.any() else "mdy", None
    given = context.options.date_order or (context.like.date_order if context.like else None)
    if given or not (dmy != mdy).any():
        return given, None
    return None, (
        f"{context.label} can be read two ways: {context.example(cells, dmy != mdy)} may have the day or the "
        "month first. Pass --date-order dmy or --date-order mdy."
    )


def _parts(cells: pl.Series, shape: str) -> pl.DataFrame:
    return cells.str.to_lowercase().str.extract_groups(shape).struct.unnest()


def _moments(parts: pl.DataFrame, *, day: str, month: str) -> pl.Series:
    year = _whole("y")
    century = pl.when(pl.col("y").str.len_bytes() == 4).then(0).when(year > _LAST_SHORT_YEAR).then(1900)
    afternoon = 12 * (pl.col("half") == "pm").cast(pl.Int64)
    hour = pl.when(pl.col("half").is_null()).then(_whole("hour")).otherwise(_whole("hour") % 12 + afternoon)
    # Parsing text, unlike building from numbers, gives null rather than an error for 30 February.
    written = pl.format(
        "{}-{}-{} {}:{}:{}",
        (year + century.otherwise(2000)).cast(pl.String).str.zfill(4),
        pl.col(month).replace(_MONTH_NUMBERS),
        pl.col(day).replace("", "1"),
        hour,
        _whole("minute"),
        _whole("second"),
    )
    local = written.str.to_datetime(_FULL, time_unit="us", strict=False)
    micros = pl.col("fraction").fill_null("").str.pad_end(6, "0").str.head(6).cast(pl.Int64)
    ahead = (60 * _whole("zone_hour") + _whole("zone_minute")) * pl.when(pl.col("zone") == "-").then(
        -1
    ).otherwise(1)
    return parts.select(local + pl.duration(microseconds=micros, minutes=-ahead, time_unit="us")).to_series()


def _whole(part: str) -> pl.Expr:
    return pl.col(part).cast(pl.Int64).fill_null(0)
