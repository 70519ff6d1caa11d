"""What is amiss in the rows that a model is about to read: gaps, unseen levels, values far out of range."""

from collections.abc import Mapping, Sequence

import numpy as np

from plumbfit.design.encoding import UNKNOWN, Variable
from plumbfit.design.sheet import Sheet
from plumbfit.findings import Finding, columns
from plumbfit.rows import Flags, Rows
from plumbfit.rows.arrays import ROUNDOFF
from plumbfit.tables import NumberColumn


def novelty_findings(
    rows: Rows, variables: Sequence[Variable], ranges: Mapping[str, tuple[float, float]], source: str
) -> list[Finding]:
    """`source` is what to call these rows."""
    sheet: Sheet = rows.origin
    names = [variable.name for variable in variables]

    def first(marks: Flags) -> tuple[str, int]:
        row = int(rows.index[marks.argmax()])
        return sheet.where(row), sheet.table.line(row)

    findings, gaps = [], {}
    for variable, column in zip(variables, sheet.sources_of(names), strict=True):
        if isinstance(column, NumberColumn):
            values, (low, high) = rows.pick(column.values), ranges[variable.name]
            margin = high / 2 - low / 2 + 8 * ROUNDOFF * max(-low, high)
            if low - margin < values.min(initial=low) and values.max(initial=high) < high + margin:
                continue  # A gap fails these tests, and so does inf, even where the limits overflow.
            sheet.refuse_infinite([column.name])
            if (far := (values < low - margin) | (values > high + margin)).any():
                value = float(values[far.argmax()])
                findings.append(
                    columns.out_of_range(column.name, int(far.sum()), value, (low, high), *first(far))
                )
            gaps[column.name] = int(np.count_nonzero(np.isnan(values)))
        else:
            codes = column.codes[rows.index]
            if (unseen := (variable.positions(column.levels)[codes] == UNKNOWN) & (codes >= 0)).any():
                levels = [column.levels[code] for code in np.unique(codes[unseen])]
                findings.append(columns.unseen(column.name, levels, int(unseen.sum()), *first(unseen)))
            gaps[column.name] = int(np.count_nonzero(codes < 0))
    return [*findings, *columns.filled(gaps, source)]
