"""From the rows below a header to a grid: naming the columns, and dropping what is not data."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plumbfit.findings import Finding
from plumbfit.findings.reading import SKIPPED_LINES
from plumbfit.findings.wording import counted
from plumbfit.tables.cells.kinds import Cells
from plumbfit.tables.names import folded, numbered, refuse_duplicates, tidied
from plumbfit.tables.sources.grid import Grid
from plumbfit.tables.sources.index import is_whole, without_index
from plumbfit.tables.sources.layout import Layout

_TOTALS = frozenset(("total", "totals", "grand total", "sum", "summe", "gesamt", "total geral"))


@dataclass(frozen=True)
class Body:
    """The rows of data. Columns are named by position."""

    frame: pl.DataFrame
    lines: NDArray[np.int64]
    written: pl.DataFrame | None = None
    """The same cells as the user had them, if they are at hand."""

    def where(self, keep: NDArray[np.bool_]) -> "Body":
        if keep.all():
            return self
        written = None if self.written is None else self.written.filter(keep)
        return Body(self.frame.filter(keep), self.lines[keep], written)


def is_blank(cells: pl.Series) -> pl.Series:
    return (cells.str.strip_chars() == "").fill_null(True) if cells.dtype == pl.String else cells.is_null()


def until_last(flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.logical_or.accumulate(flags[::-1])[::-1]


def assemble(
    source: str,
    description: str,
    layout: Layout,
    labels: list[str],
    body: Body,
    again: Callable[[], Body],
    least_width: int = 0,
    *,
    is_last: bool = True,
) -> Grid:
    """`labels` has one entry a column, empty for none. `again` gives the body with its `written` cells."""
    body, extras = _without_extras(body, labels, source, is_last)
    columns = body.frame.get_columns()
    filled = _without_empty_rows(body.frame).get_columns()
    names = _names(labels, filled, least_width, has_header=layout.header is not None)
    refuse_duplicates([names.get(position, str([position])) for position in range(len(columns))], source)
    named: dict[str, Cells] = {name: filled[position] for position, name in names.items()}
    kept, index = without_index(named, source)
    cells: dict[str, Cells] = {name: columns[position] for position, name in names.items() if name in kept}
    lines, at_hand = body.lines, body.written

    def original() -> pl.DataFrame:
        written = at_hand
        if written is None:
            whole = again()
            written = whole.where(np.isin(whole.lines, lines)).written
        assert written is not None
        return pl.DataFrame({name: written.to_series(position) for position, name in names.items()})

    header = f"header on line {layout.header.line}" if layout.header else "no header"
    marks = {names[position]: mark for position, mark in layout.marks.items() if position in names}
    return Grid(
        source,
        ", ".join([description, *["decimal commas"] * ("," in marks.values()), header]),
        cells,
        len(lines),
        original,
        has_header=layout.header is not None,
        lines=lines,
        line_word="line",
        findings=(*layout.findings, *extras, *index),
        marks=marks,
    )


def _without_empty_rows(frame: pl.DataFrame) -> pl.DataFrame:
    """For judging the columns: an empty row must not make data of a column of row numbers."""
    is_empty = pl.repeat(True, frame.height, eager=True)
    for cells in frame:
        is_empty &= is_blank(cells)
        if not is_empty.any():
            return frame
    return frame if is_empty.all() else frame.filter(~is_empty)


def _names(
    labels: list[str], columns: list[pl.Series], least_width: int, *, has_header: bool
) -> dict[int, str]:
    """The name of each column by position. One with neither a label nor a value is no column."""
    labels = [tidied(label) for label in labels]
    kept = [position for position, label in enumerate(labels) if label or not _is_empty(columns[position])]
    if not has_header and kept:
        # Names must not shift when a column happens to be empty in one file and not in another.
        return {position: numbered(position) for position in range(max(kept[-1] + 1, least_width))}
    names = {position: labels[position] or numbered(position) for position in kept}
    if len(kept) > 1 and not labels[kept[0]] and is_whole(columns[kept[0]]):
        names[kept[0]] = ""
    return names


def _is_empty(cells: pl.Series) -> bool:
    return bool(is_blank(cells).all())


def _without_extras(body: Body, labels: list[str], source: str, is_last: bool) -> tuple[Body, list[Finding]]:
    """Drop the rows that are not observations."""
    keep = np.ones(len(body.lines), dtype=np.bool_)
    findings = []
    for rows, reason, remedy in (
        (
            _repeated_headers(body.frame, labels),
            "the header is repeated",
            "Nothing to do if files were joined.",
        ),
        (
            _totals(body.frame) if is_last else [],
            "the last row looks like totals",
            "If it is data, give it another label.",
        ),
    ):
        if rows:
            keep[rows] = False
            line = int(body.lines[rows[0]])
            message = f"Skipped {counted(len(rows), 'line')} of {source}, from line {line}: {reason}."
            findings.append(SKIPPED_LINES.found(message, remedy, line=line, severity="warning"))
    return body.where(keep), findings


def _repeated_headers(frame: pl.DataFrame, labels: list[str]) -> list[int]:
    named = [(cells, label) for cells, label in zip(frame, labels, strict=True) if cells.dtype == pl.String]
    cells, longest = max(named, key=lambda pair: len(pair[1]), default=(pl.Series(), ""))
    if frame.width < 2 or not longest:
        return []

    def is_label(cell: object, label: str) -> bool:
        return str("" if cell is None else cell) in (label, f"{label}.0")  # A year may have been parsed.

    return [row for row in (cells == longest).arg_true() if all(map(is_label, frame.row(row), labels))]


def _totals(frame: pl.DataFrame) -> list[int]:
    """The last row, if it starts with a word for a sum that is not a level of its column."""
    last = frame.row(-1, named=True) if frame.height > 2 else {}
    name, label = next(((name, cell) for name, cell in last.items() if cell), ("", None))
    is_sum = isinstance(label, str) and folded(label).rstrip(":") in _TOTALS
    return [frame.height - 1] if is_sum and (frame[name] == label).sum() == 1 else []
