"""Calls: each goes to the first handler that knows it."""

import weakref
from collections.abc import Callable
from typing import Any

from plumbfit.audit.tracer.libraries import (
    containers,
    estimators,
    expressions,
    functions,
    names,
    outside,
    splitting,
    storage,
    tables,
    validation,
)
from plumbfit.audit.tracer.libraries.call import Call, callee, is_own
from plumbfit.audit.tracer.models import neighbours
from plumbfit.audit.tracer.models.scoring import show
from plumbfit.audit.tracer.state.operation import Operation
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.values import family
from plumbfit.audit.tracer.tracking.following import follow

_HANDLERS: tuple[Callable[[Call], bool], ...] = (
    containers.method,
    containers.zipped,
    outside.query,
    storage.transfer,
    functions.mapping,
    functions.workers,
    estimators.method,
    validation.cross_validation,
    validation.metric,
    splitting.split,
    expressions.call,
    functions.creation,
    functions.operator,
    functions.extreme,
    functions.stack,
    functions.distance,
    functions.optimiser,
)


def prepare(trace: Trace, site: Site, operation: Operation) -> None:
    first = operation.operands[0]
    if not site.in_place:
        splitting.note_randomness(site, operation)
    elif family(first) == "pandas":
        # Treated as if it had returned a new frame. The reference is weak because pandas counts them.
        operation.operands[0], operation.before = first.copy(deep=False), weakref.ref(first)
        trace.shadow.set(operation.operands[0], follow(trace, first).trail)


def finish(trace: Trace, site: Site, operation: Operation, result: Any) -> Any:
    function, owner = callee(site, operation.operands[0])
    call = Call(trace, site, operation, function, owner, result)
    if call.name in names.UNINFORMATIVE and call.library in ("builtins", "_io", "joblib"):
        return None
    if is_own(trace, function):
        neighbours.note_answer(trace, operation, result)
        estimators.own_method(call)
        return None
    outside.note_departure(call)
    if call.name in names.REPORTS:
        for _, operand in call.given:
            show(trace, site, operand)
        if call.name not in ("dump", "dumps"):
            return None
    if call.library in names.ONLOOKERS:
        return None
    if type(operation.before) is weakref.ref:
        call.result = operation.before()
        trace.shadow.forget(call.result)
    if any(handler(call) for handler in _HANDLERS):
        return None if site.in_place else call.result
    return containers.builtin(call) if containers.takes_items(call) else tables.derive(call)
