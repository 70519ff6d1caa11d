"""What `plumbfit scale` says about its work."""

from collections.abc import Sequence
from pathlib import Path

from rich.console import Group, RenderableType

from plumbfit.design.sheet import Sheet
from plumbfit.findings import Finding
from plumbfit.findings.wording import counted, listed, some_of
from plumbfit.model.rescaling import TableScaling
from plumbfit.model.scaled_files import SCALING_FILE
from plumbfit.model.terminal import findings_list, grid, number, page, text

_MOST_COLUMNS = 40


def render(
    scaling: TableScaling, learned_from: Sheet | None, written: Sequence[Path], findings: Sequence[Finding]
) -> RenderableType:
    sections: list[RenderableType] = []
    if learned_from:
        table, columns = learned_from.table, scaling.columns
        title = f"Learned a {scaling.scaler} scaling of {counted(len(columns), 'column')}"
        title += f" from the {counted(scaling.rows, 'row')} of {table.name} alone"
        rows = [(each.name, number(each.centre), number(each.scale)) for each in columns[:_MOST_COLUMNS]]
        sections.append(Group(text(f"Read as {table.description}.", "dim"), text(title, "bold")))
        sections.append(grid(("Column", "centre", "scale"), rows))
        scaled = {each.name for each in columns}
        if kept := [name for name in table.names if name not in scaled]:
            sections.append(text(f"Copied as they are: {listed(kept)}."))
        written = [*written, written[0].with_name(SCALING_FILE)]
    if findings:
        sections.append(findings_list(findings))
    return page([*sections, text(f"Wrote {some_of([str(path) for path in written])}.")])
