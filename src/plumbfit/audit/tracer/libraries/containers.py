"""Plain lists and dicts: building them, changing them, and Python's own functions of them."""

from typing import Any

from plumbfit.audit.tracer.libraries import names
from plumbfit.audit.tracer.libraries.call import Call
from plumbfit.audit.tracer.models.learning import summarised
from plumbfit.audit.tracer.models.totals import note_kept
from plumbfit.audit.tracer.operations.decisions import selecting
from plumbfit.audit.tracer.state.marks import NO_MARKS, Flag, Marks, altered, applied, dependence, union
from plumbfit.audit.tracer.state.operation import Operation
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import BLANK, Traced, Trail
from plumbfit.audit.tracer.state.values import is_number
from plumbfit.audit.tracer.tracking.following import assembled, follow, known, plain, tag, twin_of

_GROWING = {"append", "add", "insert", "extend", "remove"}
_REORDERING = {"sort", "reverse", "pop", "clear", "shuffle"}


def finish_comprehension(trace: Trace, site: Site, operation: Operation, result: Any) -> None:
    """Labels and names have no identity, so the list or dict remembers their trails for them."""
    if type(result) is dict:
        keys = union(applied(trail.marks) for trail in operation.items if trail.rows is None)
        tag(trace, result, Trail(shared=keys))
        return
    loose = [
        trail for item, trail in zip(result, operation.items, strict=False) if trace.shadow.get(item) is None
    ]
    if any(trail is not BLANK for trail in loose):
        trace.shadow.set(result, _of_items(trace, operation))
    elif result and (marks := selecting(trace, site, result[0])):
        trace.shadow.set(result, Trail(shared=marks))


def _of_items(trace: Trace, operation: Operation) -> Trail:
    return assembled(trace, {position: Traced(None, trail) for position, trail in enumerate(operation.items)})


def zipped(call: Call) -> bool:
    """As in `dict(zip(means.index, means))`."""
    if call.function is not zip and call.function is not enumerate:
        return False
    trails = (known(call.trace, operand).trail for _, operand in call.given)
    summaries = (trail.marks for trail in trails if trail.rows is None or Flag.GROUPED in trail.marks)
    call.returns(Trail(shared=dependence(union(summaries))))
    return True


def method(call: Call) -> bool:
    trace = call.trace
    if call.name == "shuffle" and call.given and type(items := call.given[0][1]) is list:
        _forget_order(trace, items)
        return True
    if not isinstance(call.owner, list | dict | set | str):
        return False
    whole = known(trace, call.owner).trail
    if call.name in _GROWING and call.given:
        item, trail = known(trace, call.given[-1][1])
        note_kept(trace, call.given[-1][1])
        if trail.marks and (call.name == "extend" or trace.shadow.get(item) is not trail):
            trace.shadow.set(call.owner, Trail(shared=whole.marks | trail.marks))
    if call.name in _GROWING | _REORDERING:
        _forget_order(trace, call.owner)
    elif whole.marks and trace.shadow.get(call.result) is None:
        tag(trace, call.result, whole if call.name == "copy" else whole.on(None))
    return True


def _forget_order(trace: Trace, items: Any) -> None:
    if (whole := trace.shadow.get(items)) and whole.table_rows is not None:
        trace.shadow.set(items, whole.on(None))


def takes_items(call: Call) -> bool:
    """Whether this is one of Python's own functions of a plain list or a generator."""
    if call.library not in ("builtins", "math", "statistics", "random", "collections") or not call.given:
        return False
    return bool(call.operation.items) or isinstance(plain(call.given[0][1]), list | tuple)


def builtin(call: Call) -> Any:
    trace, result = call.trace, call.result
    source = _of_items(trace, call.operation) if call.operation.items else _first_argument(call)
    if call.name in names.ASSOCIATIONS | names.SOLVERS and source.rows is not None:
        tag(trace, result, Trail(shared=applied(source.marks) | {trace.step(call.site, source.rows, None)}))
    elif is_number(result) or call.name in names.REDUCTIONS | names.SUMMARIES:
        return _reduced(call, source) if is_number(result) or trace.shadow.get(result) is None else None
    elif (
        call.name == "sorted" and not call.keywords and source.table_rows is not None and is_number(result[0])
    ):
        # What is taken from it by position is a quantile.
        trace.shadow.set(result, summarised(trace, call.site, "quantile", Traced(None, source)))
    elif isinstance(result, list | tuple | set) and (marks := _of_whole(call, source)):
        trace.shadow.set(result, source if call.name in ("list", "tuple") else Trail(shared=marks))
    return None


def _first_argument(call: Call) -> Trail:
    trail = follow(call.trace, call.given[0][1]).trail
    return trail.plus(union(each.trail.marks for each in call.args[1:]))


def _of_whole(call: Call, source: Trail) -> Marks:
    """Items carry their own trails into a new list. That of the old list as a whole must be handed on."""
    whole = source if call.operation.items else known(call.trace, call.given[0][1]).trail
    is_names = all(isinstance(item, str | int) for item in call.result)
    is_ranking = is_names or (call.name == "sorted" and source.rows is None)
    return whole.marks | (applied(call.operation.returned) if is_ranking else NO_MARKS)


def _reduced(call: Call, source: Trail) -> Any:
    if call.keywords.get("key") and not is_number(call.result):
        return None
    if source.table_rows is None:
        trail = source.marked(altered(source.marks))
    else:
        trail = summarised(call.trace, call.site, call.name, Traced(None, source))
    if type(call.result) is float:
        return twin_of(call.trace, call.result, trail) if trail.marks or trail.rows is not None else None
    call.returns(trail)
    return None
