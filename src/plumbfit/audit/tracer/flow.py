"""Hands each operation to the module that works out its result's trail from those of its operands."""

from collections.abc import Callable
from typing import Any

from plumbfit.audit.tracer.libraries import attributes, calls, containers
from plumbfit.audit.tracer.models.scoring import show
from plumbfit.audit.tracer.operations import arithmetic, stores, subscripts
from plumbfit.audit.tracer.operations.decisions import choose
from plumbfit.audit.tracer.operations.iteration import iterate
from plumbfit.audit.tracer.state.marks import Lost
from plumbfit.audit.tracer.state.operation import Operation
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import BLANK

__all__ = ["choose", "finish", "give_up", "iterate", "prepare", "show"]

_FORMS: dict[str, Callable[[Trace, Site, Operation, Any], object]] = {
    "attribute": attributes.finish,
    "call": calls.finish,
    "comprehension": containers.finish_comprehension,
    "method": calls.finish,
    "operator": arithmetic.finish,
    "store": stores.finish,
    "subscript": subscripts.finish,
}


def prepare(trace: Trace, site: Site, operation: Operation) -> None:
    (stores.prepare if site.form == "store" else calls.prepare)(trace, site, operation)


def finish(trace: Trace, site: Site, operation: Operation, result: Any) -> Any:
    """Returns the result, or an equal number that has an identity of its own."""
    replacement = _FORMS[site.form](trace, site, operation, result)
    return result if replacement is None else replacement


def give_up(trace: Trace, lost: Lost, result: object) -> None:
    if result is None:
        trace.dead_ends.add(lost)
    else:
        trace.shadow.set(result, (trace.shadow.get(result) or BLANK).plus([lost]))
