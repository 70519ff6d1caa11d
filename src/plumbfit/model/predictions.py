"""A table with a model's predictions beside its rows."""

import polars as pl

from plumbfit.findings import Finding
from plumbfit.model.fitted import Model
from plumbfit.tables import Table


def with_predictions(model: Model, table: Table) -> tuple[pl.DataFrame, list[Finding]]:
    """The rows as they came, then the new columns; and what the user should know about them."""
    frame, added = table.frame, {"prediction": model.predict(table)}
    for name in added.keys() & frame.columns:
        frame = frame.rename({name: _free_name(name, frame.columns)})
    findings = [finding for finding in model.findings if finding.severity == "error"]
    findings += [found for each in model.inputs for found in table.column(each.name).findings]
    return frame.with_columns(pl.Series(name, values) for name, values in added.items()), findings


def _free_name(name: str, taken: list[str]) -> str:
    """An input column keeps its values, under another name, when a new column needs its name."""
    while name in taken:
        name += "_input"
    return name
