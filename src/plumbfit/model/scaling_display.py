"""What `plumbfit scale` says about its work."""

from rich.console import RenderableType

from plumbfit.findings.wording import counted, listed, number, some_of
from plumbfit.model.scaled_files import Scaled
from plumbfit.model.terminal import Grid, findings_list, heading, page, text

_MOST_COLUMNS = 40


def render(scaled: Scaled) -> RenderableType:
    sections: list[RenderableType] = []
    if shards := scaled.learned_from:
        scaling, columns = scaled.scaling, scaled.scaling.columns
        title = f"Learned a {scaling.scaler} scaling of {counted(len(columns), 'column')}"
        title += f" from the {counted(scaling.rows, 'row')} of {shards.name} alone"
        rows = [(each.name, number(each.centre), number(each.scale)) for each in columns[:_MOST_COLUMNS]]
        more = [f"These are the first {len(rows)}; scaling.json has them all."] * (len(rows) < len(columns))
        sections += [heading(shards.description, title), Grid(("Column", "centre", "scale"), rows, more)]
        changed = {each.name for each in columns}
        if kept := [name for name in shards.head.table.names if name not in changed]:
            sections.append(text(f"Copied as they are: {listed(kept)}."))
    if scaled.findings:
        sections.append(findings_list(scaled.findings))
    return page([*sections, text(f"Wrote {some_of([str(path) for path in scaled.written])}.")])
