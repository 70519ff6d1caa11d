"""What is amiss in the rows that a model is about to read: gaps, unseen levels, values far out of range."""

from collections.abc import Mapping, Sequence

import numpy as np

from plumbfit.design.encoding import Source, Variable, as_category
from plumbfit.design.matrix import UNKNOWN, has_gaps, positions
from plumbfit.design.sheet import Sheet
from plumbfit.findings import Finding, columns
from plumbfit.rows import Flags, Index
from plumbfit.rows.arrays import ROUNDOFF
from plumbfit.tables import DateColumn, NumberColumn


def source_columns(sheet: Sheet, names: Sequence[str], categorical: frozenset[str]) -> list[Source]:
    """The columns behind some features: categories as text, and the rest as finite numbers."""
    sources: list[Source] = []
    for column in sheet.columns(names):
        if isinstance(column, DateColumn | NumberColumn) or column.name not in categorical:
            sheet.numbers(column.name, "this feature")
        assert not isinstance(column, DateColumn)
        sources.append(as_category(column) if column.name in categorical else column)
    return sources


def gap_findings(sources: Sequence[Source], index: Index | slice, source: str) -> list[Finding]:
    counts = {}
    for column in filter(has_gaps, sources):
        gaps = np.isnan(column.values[index]) if isinstance(column, NumberColumn) else column.codes[index] < 0
        if gaps.any():
            counts[column.name] = int(gaps.sum())
    return [columns.filled(counts, source)] if counts else []


def novelty_findings(
    sheet: Sheet,
    variables: Sequence[Variable],
    sources: Sequence[Source],
    ranges: Mapping[str, tuple[float, float]],
    index: Index,
) -> list[Finding]:
    def first(rows: Flags) -> tuple[str, int]:
        row = int(index[rows.argmax()])
        return sheet.where(row), sheet.table.line(row)

    findings, selection = [], slice(None) if len(index) == sheet.table.n_rows else index
    for variable, column in zip(variables, sources, strict=True):
        if isinstance(column, NumberColumn):
            values, (low, high) = column.values[selection], ranges[variable.name]
            margin = high / 2 - low / 2 + 8 * ROUNDOFF * max(-low, high)
            if (far := (values < low - margin) | (values > high + margin)).any():
                value = float(values[far.argmax()])
                findings.append(
                    columns.out_of_range(column.name, int(far.sum()), value, (low, high), *first(far))
                )
        else:
            codes = column.codes[selection]
            if (unseen := (positions(variable, column.levels)[codes] == UNKNOWN) & (codes >= 0)).any():
                levels = [column.levels[code] for code in np.unique(codes[unseen])]
                findings.append(columns.unseen(column.name, levels, int(unseen.sum()), *first(unseen)))
    return findings
