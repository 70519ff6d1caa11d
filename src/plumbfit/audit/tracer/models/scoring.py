"""Predictions meeting the truth, and errors being reported."""

from typing import Any

import numpy as np

from plumbfit.audit.tracer.state.marks import (
    Error,
    Marks,
    Prediction,
    Scaling,
    Score,
    Statistic,
    dependence,
    has,
    of,
    unitless,
    without,
)
from plumbfit.audit.tracer.state.rows import Ids, are_same, probe
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import Traced, Trail
from plumbfit.audit.tracer.state.values import is_table, shape_of
from plumbfit.audit.tracer.tracking.following import marks_within

_COMPARISONS = {"Sub", "Eq", "NotEq", "BitAnd", "BitXor"}
_MOST_OUTPUTS = 20


def scored(trace: Trace, site: Site, predicted: Trail, truth: Trail, *, is_metric: bool = False) -> Marks:
    """Record the comparison, and return the marks of its residuals."""
    scalings = frozenset(of(Scaling, truth.marks))
    units = frozenset(each.statistic for each in of(Scaling, predicted.marks | scalings) if each.divides)
    rows = predicted.rows
    if rows is not None and truth.rows is not None and len(rows) == len(truth.rows):
        aligned = trace.origins.align(rows, truth.rows)
        rows = aligned if _same_table(trace, aligned, rows) else rows
    errors = set()
    for prediction in of(Prediction, predicted.marks):
        key = site, prediction, scalings
        score = trace.scores.get(key) or trace.scores.setdefault(key, Score(*key))
        _add_rows(trace, score, prediction.rows.ids() if rows is None else rows)
        errors.add(Error(score, units, is_metric))
    return frozenset(errors)


def _same_table(trace: Trace, a: Ids, b: Ids) -> bool:
    return trace.origins.locate(int(a[0]))[0] == trace.origins.locate(int(b[0]))[0]


def _add_rows(trace: Trace, score: Score, rows: Ids) -> None:
    model, trace.latest_score = score.prediction.model, score
    if model.descends and any(map(model.has_seen, probe(rows))):
        return
    if len(rows) == 1:
        trace.new_rows += score.singles.add(rows)
    elif not any(are_same(rows, batch) for batch in score.batches[-3:]):
        score.batches.append(rows)
        trace.new_rows += 1


def compared(trace: Trace, site: Site, operator: str, left: Traced, right: Traced) -> Trail | None:
    """The trail of the residuals, if this operator sets predictions against something else."""
    predicted, truth = (left, right) if has(Prediction, left.trail.marks) else (right, left)
    if site.has_literal or not has(Prediction, predicted.trail.marks):
        return None
    if (operator in _COMPARISONS or operator == "Mult") and _is_truth(truth, predicted, operator):
        if operator == "Mult" and not _is_labels(truth.value):
            return None
        errors = scored(trace, site, predicted.trail, truth.trail)
        placed = predicted.trail if predicted.trail.rows is not None else truth.trail
        return placed.marked(errors if operator == "Sub" else unitless(errors))
    return None


def _is_truth(other: Traced, predicted: Traced, operator: str) -> bool:
    marks, shape = other.trail.marks, shape_of(other.value)
    if has(Prediction, marks) or has(Error, marks) or (len(shape) > 1 and min(shape) > _MOST_OUTPUTS):
        return False
    if shape_of(predicted.value) and predicted.trail.axis is not None:
        return other.trail.table_rows is not None or (bool(shape) and not marks)
    return other.trail.rows is not None or (not marks and operator in ("Eq", "NotEq"))


def _is_labels(value: Any) -> bool:
    """As in a log loss or a margin."""
    head = np.ravel(np.asarray(value)[:100] if is_table(value) else value)
    return head.dtype.kind in "fiub" and bool(np.isin(head, (-1, 0, 1)).all())


def rescaled_errors(operator: str, marks: Marks, factor: Marks) -> Marks:
    """Multiplying an error by a learned scale restores its units; dividing leaves a ratio, such as R^2."""
    errors = has(Error, marks)
    if errors and operator == "Mult" and has(Statistic, factor) and not has(Error, factor):
        return without(marks, Error) | unitless(marks)
    if errors and operator == "Div" and (has(Statistic, factor) or has(Error, factor)):
        return without(marks, Error)
    return marks


def in_real_units(trace: Trace, trail: Trail, scale: Marks) -> Trail:
    """After a target's scaling is undone. Its predictions now rest on that scale as well."""

    def unscaled(marks: Marks) -> Marks:
        kept = without(marks, Scaling, Prediction)
        if not has(Prediction, marks):
            return kept | dependence(scale)
        return kept | {
            trace.predict(old.model, old.rows.ids() if trail.rows is None else trail.rows, old.inputs | scale)
            for old in of(Prediction, marks)
        }

    return trail.mapped(unscaled)


def show(trace: Trace, site: Site, value: Any) -> Any:
    """The program prints, formats, logs or displays this value."""
    for error in of(Error, marks_within(trace, value, 2)):
        trace.shown.setdefault(error, site)
    return value
