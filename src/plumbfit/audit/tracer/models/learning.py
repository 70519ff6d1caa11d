"""Statistics and models that are written by hand: sums over rows, and coefficients that multiply rows."""

import numpy as np

from plumbfit.audit.tracer.state.marks import (
    Error,
    Flag,
    Marks,
    Model,
    Prediction,
    Step,
    altered,
    applied,
    dependence,
    has,
    model_in,
    of,
    without,
)
from plumbfit.audit.tracer.state.rows import Ids
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import Traced, Trail
from plumbfit.audit.tracer.state.values import name_of, shape_of
from plumbfit.audit.tracer.tracking.spreads import spreads_of

_MOST_SAMPLES = 60
_MOST_LONE_COLUMNS = 40


def summarised(trace: Trace, site: Site, what: str, data: Traced) -> Trail:
    """The trail of a summary of the rows of `data`."""
    rows, marks = data.trail.rows, data.trail.marks
    if Flag.GAPS in marks or rows is None:
        return Trail(shared=dependence(marks))
    if Flag.PRODUCT in marks and what in ("sum", "mean", "average", "fsum", "fmean"):
        return stepped(trace, site, rows, marks)
    if errors := of(Error, marks):
        return Trail(shared=frozenset(errors))
    return Trail(shared=dependence(marks) | {trace.learn(site, what, rows, column=name_of(data.value))})


def stepped(trace: Trace, site: Site, rows: Ids, marks: Marks) -> Trail:
    """The trail of a sum over rows of one column times another."""
    return Trail(shared=dependence(without(marks, Prediction)) | {trace.step(site, rows, model_in(marks))})


def weighted(trace: Trace, site: Site, data: Traced, weights: Marks) -> Marks:
    """The marks of rows that were multiplied by something with no rows."""
    rows, marks = data.trail.rows, data.trail.marks
    if has(Error, marks):
        # A residual on its way back through a network.
        return altered(marks)
    if rows is None or not (has(Model, weights) or has(Step, weights)):
        return altered(marks) | applied(weights)
    model = _fitted(trace, site, weights)
    if model.descends and not has(Prediction, marks) and model.has_seen(int(rows[0])):
        _measure(model, site, data)
    return frozenset([trace.predict(model, rows, marks)])


def _fitted(trace: Trace, site: Site, weights: Marks) -> Model:
    """Coefficients are a model from the moment that they predict; the sums that made them are its parts."""
    model = model_in(without(weights, Error, Prediction)) or trace.model(site)
    for step in of(Step, weights):
        own = step.model = step.model or model
        if own.parts is not model.parts:
            # Coefficients that began apart, one number each, have turned out to be one model.
            model.parts |= own.parts
            own.parts, own.descends = model.parts, own.descends or model.descends
        model.parts.add(step.statistic)
        model.descends |= step.descends
    model.features |= dependence(without(weights, Step, Model)) - model.parts
    model.solves |= Flag.SOLVED in weights
    trace.updates += model.descends
    return model


def _measure(model: Model, site: Site, data: Traced) -> None:
    if (row := data.trail.row) is not None:
        is_first_visit = row not in model.samples or row == next(reversed(model.samples))
        if len(model.samples) < _MOST_SAMPLES and is_first_visit and Flag.COMPONENTS not in data.trail.marks:
            model.samples.setdefault(row, []).extend(np.ravel(data.value).tolist())
    elif len(shape_of(data.value)) > 1:
        model.spreads = model.spreads or spreads_of(data)
    elif len(model.spreads) < _MOST_LONE_COLUMNS:
        for spread in spreads_of(data).values():
            model.spreads[name_of(data.value) or (site.place.line, len(model.spreads))] = spread
