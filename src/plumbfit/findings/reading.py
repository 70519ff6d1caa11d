"""The findings that come from reading a table."""

from plumbfit.findings.finding import Kind

SKIPPED_LINES = Kind(
    "skipped-lines",
    "note",
    "Lines around the table were not read as rows: titles above the header, a row of units below it, a "
    "repeated header, or totals at the end. Read as data, they would pull the fit towards values that nobody "
    "observed.",
)
UNCLEAR_HEADER = Kind(
    "unclear-header",
    "warning",
    "The first row was taken for the column names although much of it looks like data. If it is data, the "
    "table has lost a row.",
)
ROW_INDEX = Kind(
    "row-index",
    "note",
    "The first column has no name and holds whole numbers, as pandas and R write row numbers. They say where "
    "a row stood and nothing about it, so the column is left out.",
)
AMBIGUOUS_NUMBER = Kind(
    "ambiguous-number",
    "warning",
    "A value such as 1.234 is a little over one in some countries and over a thousand in others, and nothing "
    "in its column tells which. One reading was taken; the other differs by a factor of 1,000.",
)
STRAY_TEXT = Kind(
    "stray-text",
    "warning",
    "A column mixes numbers or dates with other text. A few such cells are read as missing; with many, the "
    "whole column is read as text.",
)
UNIT = Kind(
    "unit",
    "note",
    "Numbers were written with a percent sign or a unit. Percentages are read as fractions, and other units "
    "are dropped, never converted. New data must use the unit that training saw.",
)
LONG_INTEGERS = Kind(
    "long-integers",
    "note",
    "Whole numbers beyond 2^53 do not all fit in a float64. They are rounded, which does no harm to a "
    "quantity or a time. Where rounding would merge many distinct values, they are read as text.",
)
PADDED_LABELS = Kind(
    "padded-labels",
    "warning",
    "A column of a few whole numbers writes some of them both with and without zeros in front, as 1 and 01. "
    "Read as numbers they would merge, so they are read as labels.",
)
SIMILAR_LEVELS = Kind(
    "similar-levels",
    "warning",
    "Two levels of a category differ only in letter case, in the width of their letters or by a full stop at "
    "the end. They may be one level typed in two ways, but are kept apart, as `m` and `M` must be.",
)
SKIPPED_FILES = Kind(
    "skipped-files",
    "warning",
    "A folder holds files that are named like notes, logs or results, and so were not read as parts of the "
    "table. A pattern that names their ending reads them.",
)
NONFINITE = Kind(
    "nonfinite",
    "warning",
    "A value is infinite or undefined, as after dividing by zero or taking the logarithm of a negative "
    "number. In a derived column it counts as missing.",
)
