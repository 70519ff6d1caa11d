"""A table of text with its notes, which the terminal and the report each lay out in their own way."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.console import Group, RenderableType

from plumbfit.model.terminal import grid, number, text


@dataclass(frozen=True)
class Grid:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()

    def tidied(self) -> "Grid":
        """Without the columns that are blank in every row."""
        kept = [j for j in range(len(self.header)) if any(row[j] for row in self.rows)]
        header, *rows = ([row[j] for j in kept] for row in (self.header, *self.rows))
        return Grid(header, rows, self.notes)

    def __rich__(self) -> RenderableType:
        table = [grid(self.header, self.rows)] if self.rows else []
        return Group(*table, *(text(note, "dim") for note in self.notes))


def grouped(value: float | None, digits: int = 6) -> str:
    """As `number` writes it, but with commas in a large one."""
    return f"{value:,.0f}" if value is not None and 1e4 <= abs(value) < 1e12 else number(value, digits)


def percent(share: float) -> str:
    """Never rounded to 0% or to 100%."""
    if 0.995 <= share < 1:
        return f"{min(share, 0.999):.1%}"
    return f"{share:.0%}" if share >= 0.1 else f"{100 * share:.2g}%"
