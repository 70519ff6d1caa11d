"""From the rows below a header to a grid: naming the columns, and dropping what is not data."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plumbfit.findings import Finding
from plumbfit.findings.reading import SKIPPED_LINES
from plumbfit.findings.wording import quoted
from plumbfit.tables.cells.kinds import Cells
from plumbfit.tables.names import folded, numbered, refuse_duplicates, tidied
from plumbfit.tables.sources.grid import Grid
from plumbfit.tables.sources.index import is_whole, without_index
from plumbfit.tables.sources.layout import Layout

_TOTALS = frozenset(("total", "totals", "grand total", "sum", "summe", "gesamt", "total geral"))


@dataclass(frozen=True)
class Body:
    """The rows of data, without blank ones. Columns are named by position."""

    frame: pl.DataFrame
    lines: NDArray[np.int64]

    def where(self, keep: NDArray[np.bool_]) -> "Body":
        return self if keep.all() else Body(self.frame.filter(pl.Series(keep)), self.lines[keep])


def is_blank(cells: pl.Series) -> pl.Series:
    return (cells.str.strip_chars() == "").fill_null(True) if cells.dtype == pl.String else cells.is_null()


def assemble(
    source: str, description: str, layout: Layout, labels: list[str], body: Body, again: Callable[[], Body]
) -> Grid:
    """`labels` has one entry a column, empty for none, and `again` gives the body as the user had it."""
    body, totals = _without_totals(body, source)
    columns = body.frame.get_columns()
    names = _names(labels, columns, has_header=layout.header is not None)
    refuse_duplicates([names.get(position, str([position])) for position in range(len(columns))], source)
    named: dict[str, Cells] = {name: columns[position] for position, name in names.items()}
    cells, index = without_index(named, source)
    n_rows = len(body.lines)

    def original() -> pl.DataFrame:
        written = again().frame.head(n_rows).get_columns()
        return pl.DataFrame({name: written[position] for position, name in names.items()})

    header = f"header on line {layout.header.line}" if layout.header else "no header"
    marks = {names[position]: mark for position, mark in layout.marks.items() if position in names}
    return Grid(
        source,
        ", ".join([description, *["decimal commas"] * ("," in marks.values()), header]),
        cells,
        n_rows,
        original,
        has_header=layout.header is not None,
        lines=body.lines,
        line_word="line",
        findings=(*layout.findings, *totals, *index),
        marks=marks,
    )


def _names(labels: list[str], columns: list[pl.Series], *, has_header: bool) -> dict[int, str]:
    """The name of each column by position. One with neither a label nor a value is no column."""
    labels = [tidied(label) for label in labels]
    kept = [position for position, label in enumerate(labels) if label or not _is_empty(columns[position])]
    if not has_header and kept:
        # Names must not shift when a column happens to be empty in one file and not in another.
        return {position: numbered(position) for position in range(kept[-1] + 1)}
    names = {position: labels[position] or numbered(position) for position in kept}
    if len(kept) > 1 and not labels[kept[0]] and is_whole(columns[kept[0]]):
        names[kept[0]] = ""
    return names


def _is_empty(cells: pl.Series) -> bool:
    return bool(is_blank(cells).all())


def _without_totals(body: Body, source: str) -> tuple[Body, tuple[Finding, ...]]:
    """Drop a last row that starts with a word for a sum, unless that word is a level of its column."""
    if len(body.lines) < 3:
        return body, ()
    name, label = next(
        ((name, cell) for name, cell in body.frame.row(-1, named=True).items() if cell), ("", 0)
    )
    if not isinstance(label, str) or folded(label).rstrip(":") not in _TOTALS:
        return body, ()
    if (body.frame[name] == label).sum() > 1:
        return body, ()
    line = int(body.lines[-1])
    finding = SKIPPED_LINES.found(
        f"Skipped line {line} of {source}, which starts with {quoted(label)} and so looks like totals.",
        "If it is an ordinary row, give it another label.",
        line=line,
        severity="warning",
    )
    return replace(body, frame=body.frame.head(-1), lines=body.lines[:-1]), (finding,)
