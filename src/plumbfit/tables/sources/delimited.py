"""Text tables: CSV, TSV, and columns aligned with spaces."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from plumbfit.findings import InputError
from plumbfit.tables.columns import ColumnFormat
from plumbfit.tables.options import SEPARATOR_NAMES, ReadOptions
from plumbfit.tables.sources.body import Body, assemble
from plumbfit.tables.sources.content import Content, as_utf8
from plumbfit.tables.sources.grid import Grid
from plumbfit.tables.sources.layout import Layout, find_layout
from plumbfit.tables.sources.plain import Types
from plumbfit.tables.sources.quick import read_quickly
from plumbfit.tables.sources.records import NO_SEPARATOR, SPACES, head_of, records
from plumbfit.tables.sources.separators import find_separator
from plumbfit.tables.sources.strict import Extent, read_strictly

_JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s*\[?\s*\{\s*"[^"]*"\s*:')


@dataclass(frozen=True)
class Plan:
    """What the head of a text table shows, which holds for every stretch of it."""

    encoding: str
    separator: str
    layout: Layout
    labels: list[str]
    like: Sequence[ColumnFormat]
    types: Types
    """For reading it `like` those formats."""
    is_whole: bool = True
    is_last: bool = True


def read_delimited(content: Content, options: ReadOptions, like: Sequence[ColumnFormat]) -> Grid:
    content, encoding = as_utf8(content, options.encoding)
    return read_planned(content, plan_for(content, encoding, options, like), options, like)


def plan_for(content: Content, encoding: str, options: ReadOptions, like: Sequence[ColumnFormat]) -> Plan:
    if options.separator is None and _JSON.match(content.head(200)):
        raise InputError(f"Cannot read a table from {content.name}: it is JSON. Give CSV, Parquet or xlsx.")
    separator = options.separator or find_separator(content)
    with closing(records(content, separator)) as found:
        layout = find_layout(head_of(found), content.name, options, like)
    labels = _labels(layout, separator)
    return Plan(encoding, separator, layout, labels, like, Types.of(layout, labels, options, like))


def read_planned(content: Content, plan: Plan, options: ReadOptions, like: Sequence[ColumnFormat]) -> Grid:
    separator, layout, labels = plan.separator, plan.layout, plan.labels
    first_line = max(_first_line(layout, options), content.lines_before + 1)
    extent = Extent(
        content,
        separator,
        first_line,
        len(labels),
        _least_width(labels, layout),
        options.keeps_empty_rows,
        plan.is_last,
    )

    types = plan.types if like == plan.like else Types.of(layout, labels, options, like)

    def read(*, keeps_text: bool = True) -> Body:
        return read_quickly(extent, types, keeps_text=keeps_text) or read_strictly(extent)

    body = read(keeps_text=options.keeps_empty_rows)  # Who reads row for row is going to copy the rows.
    description = f"{_separated(separator)}, {plan.encoding.upper().replace('CP', 'cp')}"
    # A column that is empty in one stretch may not be in the next.
    least_width = 0 if plan.is_whole else extent.least_width
    grid = assemble(content.name, description, layout, labels, body, read, least_width, is_last=plan.is_last)
    # Semicolons are what spreadsheets fall back on where the comma is the decimal mark.
    return replace(grid, usual_mark=",") if separator == ";" else grid


def _first_line(layout: Layout, options: ReadOptions) -> int:
    if not options.keeps_empty_rows:
        return layout.body[0].line
    if layout.above is None:
        return 1
    if layout.header is None:  # Blank lines below a title belong to it.
        return layout.body[0].line
    return layout.above.line + 1 + len(re.findall(r"\r\n?|\n", " ".join(layout.above.cells)))


def _separated(separator: str) -> str:
    if separator == NO_SEPARATOR:
        return "one column of text"
    return f"{SEPARATOR_NAMES.get(separator, repr(separator))}-separated text"


def _labels(layout: Layout, separator: str) -> list[str]:
    """One label for each field of a row; empty where the header has none."""
    width = Counter(len(record.cells) for record in layout.body).most_common(1)[0][0]
    if layout.header is None:
        return [""] * width
    labels = list(layout.header.cells)
    if (
        separator == SPACES and labels[0] == "#" and len(labels) > width
    ):  # numpy writes its header as a comment.
        del labels[0]
    elif labels[0].startswith("# ") and labels[0][2:].strip().isidentifier():
        labels[0] = labels[0][2:]
    if len(labels) == width - 1 and separator != "," and _has_row_names(layout):
        return ["", *labels]
    while len(labels) > width and not labels[-1].strip():
        labels.pop()
    has_trailing_separators = not any(
        cell.strip() for record in layout.body for cell in record.cells[len(labels) :]
    )
    return labels + [""] * (width - len(labels)) if has_trailing_separators else labels


def _has_row_names(layout: Layout) -> bool:
    """Whether rows are as R's `write.table` leaves them: each led by its own name, which has no label."""
    firsts = [record.cells[0] for record in layout.body]
    is_counted = firsts == [str(number) for number in range(1, len(firsts) + 1)]
    is_named = len(set(firsts)) == len(firsts) > 1 and all(first[:1].isalpha() for first in firsts)
    return (is_counted or is_named) and any(record.cells[-1].strip() for record in layout.body)


def _least_width(labels: list[str], layout: Layout) -> int:
    """The fields that a row must have. Those after the last label come from a trailing separator."""
    used = [position for position, label in enumerate(labels) if label.strip()]
    filled = (
        position
        for position in reversed(range(len(labels)))
        if any(cell.strip() for record in layout.body for cell in record.cells[position : position + 1])
    )
    return max([*used, next(filled, 0)]) + 1
