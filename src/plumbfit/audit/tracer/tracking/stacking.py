"""Tables put one under another, or side by side."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from plumbfit.audit.tracer.state.marks import Flag, Marks, applied, union
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import Traced, Trail
from plumbfit.audit.tracer.state.values import family, is_frame, labels_of, shape_of
from plumbfit.audit.tracer.tracking import matching
from plumbfit.audit.tracer.tracking.following import assembled, columns_across


def stacked(trace: Trace, site: Site, parts: Sequence[Traced], result: Any) -> Trail:
    shape, marks = shape_of(result), union(part.trail.marks for part in parts)
    tables = [part for part in parts if part.trail.table_rows is not None]
    if not tables:
        trail = assembled(trace, dict(enumerate(parts)))
        return trail if trail.table_rows is not None else trail.marked(marks)
    axis = tables[0].trail.axis or 0
    lengths = [(shape_of(part.value) or (1,))[min(axis, len(shape_of(part.value)) - 1)] for part in parts]
    is_flat = all(len(shape_of(part.value)) == 1 for part in parts) and len(shape) == 2
    if sum(lengths) == shape[min(axis, len(shape) - 1)] and not is_flat:
        return _one_under_another(trace, parts, lengths, axis, result)
    rows = [_rows_in(trace, site, part, result) for part in tables]
    places = [place for place, size in enumerate(shape) if all(len(each) == size for each in rows)]
    if not places or len(shape) != 2:
        return trace.lose(site, shape[0], marks)
    trail = Trail(reduce(trace.origins.align, rows), axis if axis in places else places[0])
    columns = [each - {Flag.PRODUCT} for part in parts for each in _column_marks(part)]
    labels = labels_of(result, trail.axis)
    if len(columns) != len(labels):
        return trail.marked(marks - {Flag.PRODUCT})
    return trail.by_column(dict(zip(labels, columns, strict=True)))


def _one_under_another(
    trace: Trace, parts: Sequence[Traced], lengths: list[int], axis: int, result: Any
) -> Trail:
    rows = [
        part.trail.rows
        if part.trail.rows is not None and len(part.trail.rows) == size
        else trace.origins.mint(size)
        for part, size in zip(parts, lengths, strict=True)
    ]
    trails = [part.trail for part in parts]
    if is_frame(result) and any(trail.columns for trail in trails):
        columns = {label: union(trail.of_column(label) for trail in trails) for label in labels_of(result)}
    else:
        columns = columns_across(trails)
    return Trail(np.concatenate(rows), axis).by_column(columns)


def _rows_in(trace: Trace, site: Site, part: Traced, result: Any) -> Any:
    """pandas lines parts up by their index."""
    if family(part.value) == family(result) == "pandas" and not part.value.index.equals(result.index):
        return matching.selected(trace, site, part, result).rows
    return part.trail.rows


def _column_marks(part: Traced) -> list[Marks]:
    if part.trail.rows is None:
        return [applied(part.trail.marks)] * (len(labels_of(part.value)) or 1)
    return part.column_marks() or [part.trail.marks]
