"""Showing results in a terminal or a notebook, with the user's text never taken as markup."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from plumbfit.findings import Finding
from plumbfit.findings.finding import gravest_first
from plumbfit.findings.wording import printable

_SEVERITY_STYLES = {"error": "bold red", "warning": "bold yellow", "note": "bold cyan"}
_PAGE_WIDTH, _GUTTER = 110, 2


def text(content: str, style: str = "") -> Text:
    return Text(printable(content), style)


def page(sections: Sequence[RenderableType]) -> RenderableType:
    """With a blank line between sections."""
    return Group(*[part for section in sections for part in (Text(), section)][1:])


def heading(source: str, title: str) -> RenderableType:
    return Group(text(f"Read as {source}.", "dim"), text(title, "bold"))


@dataclass(frozen=True)
class Grid:
    """Names on the left, figures on the right, and notes below. The report lays out the same grids."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()

    @property
    def columns(self) -> list[tuple[str, ...]]:
        """Each with its title first. Those that are blank in every row are left out."""
        return [column for column in zip(self.header, *self.rows, strict=True) if any(column[1:])]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """A figure is never cut or folded: columns that do not fit go in another table below."""
        if self.rows:
            names, *figures = self.columns
            width = options.max_width
            bands = _bands(figures, width - min(_width(names), width // 5))
            if len(bands) > 1:  # Folding the names hard was not enough, so it is not worth it.
                bands = _bands(figures, width - min(_width(names), width // 2))
            yield page([_table([names, *band]) for band in bands])
        yield from (text(note, "dim") for note in self.notes)


def _bands(columns: Sequence[Sequence[str]], room: int) -> list[list[Sequence[str]]]:
    bands = [list(columns[:1])]
    for column in columns[1:]:
        if sum(_width(each) + _GUTTER for each in (*bands[-1], column)) > room:
            bands.append([])
        bands[-1].append(column)
    return bands


def _width(column: Sequence[str]) -> int:
    return max(cell_len(printable(cell)) for cell in column)


def _table(columns: Sequence[Sequence[str]]) -> Table:
    (corner, *titles), *rows = (map(text, row) for row in zip(*columns, strict=True))
    table = Table(box=None, pad_edge=False, header_style="bold")
    table.add_column(corner, overflow="fold")
    for title in titles:
        table.add_column(title, justify="right", no_wrap=True)
    for row in rows:
        table.add_row(*row)
    return table


def findings_list(findings: Sequence[Finding]) -> RenderableType:
    """Errors first, each with its remedy under it."""
    return page([_entry(finding) for finding in gravest_first(findings)])


def _entry(finding: Finding) -> RenderableType:
    label = text(f"{finding.severity} [{finding.code}] ", _SEVERITY_STYLES[finding.severity])
    return Group(Text.assemble(label, text(finding.message)), Padding.indent(text(finding.remedy, "dim"), 2))


def show(content: RenderableType, *, stderr: bool = False) -> None:
    console = Console(stderr=stderr)
    if console.is_terminal:
        console.print(content)
    else:
        print(as_text(content), file=console.file, flush=True)


def as_text(content: RenderableType) -> str:
    return "\n".join(line.rstrip() for line in _recorded(content).export_text().splitlines())


def as_html(content: RenderableType) -> str:
    page = '<pre style="overflow-x:auto;line-height:1.35">{code}</pre>'
    return _recorded(content).export_html(inline_styles=True, code_format=page)


def _recorded(content: RenderableType) -> Console:
    console = Console(file=io.StringIO(), record=True, width=_PAGE_WIDTH, force_jupyter=False)
    console.print(content)
    return console
