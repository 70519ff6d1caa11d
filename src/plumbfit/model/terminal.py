"""Showing results in a terminal or a notebook, with the user's text never taken as markup."""

import io
from collections.abc import Iterable, Sequence

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from plumbfit.findings import Finding
from plumbfit.findings.wording import printable

_SEVERITY_STYLES = {"error": "bold red", "warning": "bold yellow", "note": "bold cyan"}
_PAGE_WIDTH = 110


def text(content: str, style: str = "") -> Text:
    return Text(printable(content), style)


def number(value: float | None, digits: int = 6, blank: str = "n/a") -> str:
    if value is None:
        return blank
    return f"{value:.0f}" if 10**digits <= abs(value) < 1e12 else f"{value + 0.0:.{digits}g}"


def grid(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    """Names on the left, figures on the right."""
    table = Table(box=None, pad_edge=False, header_style="bold")
    table.add_column(text(header[0]), overflow="fold")
    for title in header[1:]:
        table.add_column(text(title), justify="right", overflow="fold")
    for row in rows:
        table.add_row(*map(text, row))
    return table


def page(sections: Sequence[RenderableType]) -> RenderableType:
    """With a blank line between sections."""
    return Group(*[part for section in sections for part in (Text(), section)][1:])


def findings_list(findings: Sequence[Finding]) -> RenderableType:
    """Errors first, each with its remedy under it."""
    lines: list[RenderableType] = []
    for finding in sorted(findings, key=lambda each: list(_SEVERITY_STYLES).index(each.severity)):
        label = text(f"{finding.severity} [{finding.code}] ", _SEVERITY_STYLES[finding.severity])
        lines += [Text.assemble(label, text(finding.message)), Padding.indent(text(finding.remedy, "dim"), 2)]
    return Group(*lines)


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
