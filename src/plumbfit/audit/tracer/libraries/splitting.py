"""Random splits and shuffles. Each is run again on the row numbers, from a copy of its random state."""

import copy
from typing import Any

import numpy as np

from plumbfit.audit.tracer.libraries.call import Call
from plumbfit.audit.tracer.libraries.names import RANDOM_SPLITS
from plumbfit.audit.tracer.state.operation import Operation
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import Traced, Trail
from plumbfit.audit.tracer.state.values import is_table, shape_of
from plumbfit.audit.tracer.tracking import matching
from plumbfit.audit.tracer.tracking.following import note_part, plain, tag


def note_randomness(site: Site, operation: Operation) -> None:
    arguments = dict(zip(site.keywords, map(plain, operation.operands[1:]), strict=True))
    state = arguments.get("random_state")
    if site.name == "shuffle" and isinstance(first := operation.operands[1], np.ndarray):
        operation.before = first.copy(), _copied(state)
    else:
        operation.before = None, _copied(state)


def _copied(state: Any) -> Any:
    if state is not None:
        return copy.deepcopy(state)
    shared = np.random.RandomState()
    shared.set_state(np.random.get_state())  # noqa: NPY002 (the state that scikit-learn falls back on)
    return shared


def split(call: Call) -> bool:
    is_cut = call.library == "numpy" and call.name in ("split", "array_split", "vsplit")
    if call.library == "sklearn" and call.name in RANDOM_SPLITS and call.args:
        _replay(call)
    elif is_cut and not call.option("axis") and (source := call.args[0].trail).table_rows is not None:
        ends = np.cumsum([len(part) for part in call.result])
        for part, rows in zip(call.result, np.split(source.ids, ends), strict=False):
            tag(call.trace, part, source.on(rows))
    else:
        return _shuffled_in_place(call)
    for part in call.result if "split" in call.name else ():
        note_part(call.trace, call.site, part)
    return True


def _shuffled_in_place(call: Call) -> bool:
    if not (call.name == "shuffle" and call.result is None and call.operation.before and call.args):
        return False
    array, trail = call.args[0]
    if trail.table_rows is not None:
        before = Traced(call.operation.before[0], trail)
        tag(call.trace, array, matching.selected(call.trace, call.site, before, array))
    return True


def _replay(call: Call) -> None:
    trace, options = call.trace, {keyword: plain(operand) for keyword, operand in call.given if keyword}
    sources = [as_table(trace, call.site, each) for each in call.args]
    results = [call.result] if len(sources) == 1 and call.name != "train_test_split" else call.result
    if call.operation.before:
        options["random_state"] = call.operation.before[1]
    for other in sources[1:]:
        trace.origins.align(sources[0].ids, other.ids)
    if options.get("random_state") is None and options.get("shuffle", True):
        pairs = zip(results, np.repeat(np.arange(len(sources)), len(results) // len(sources)), strict=True)
        for part, at in pairs:
            tag(
                trace,
                part,
                matching.selected(trace, call.site, Traced(call.args[at].value, sources[at]), part),
            )
        return
    chosen = call.function(np.arange(len(sources[0].ids)), **options)
    choices = chosen if isinstance(chosen, list) else [chosen]
    trails = (source.on(source.ids[choice]) for source in sources for choice in choices)
    for part, trail in zip(results, trails, strict=True):
        tag(trace, part, trail)


def as_table(trace: Trace, site: Site, data: Traced) -> Trail:
    """The trail of something that is used as rows of data, whatever it was taken for until now."""
    count, trail = (shape_of(data.value) or (len(data.value),))[0], data.trail
    if trail.table_rows is not None and trail.axis == 0 and len(trail.table_rows) == count:
        return trail
    if trail.axis is None and count == 1:
        return trail.on(trail.rows)
    trail = trace.lose(site, count, trail.marks) if trail.marks else Trail(trace.origins.mint(count))
    if is_table(data.value):
        trace.shadow.set(data.value, trail)
    return trail
