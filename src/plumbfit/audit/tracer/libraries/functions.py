"""Functions that are operators in another spelling, and others whose effect the result's shape hides."""

from plumbfit.audit.tracer.libraries import names
from plumbfit.audit.tracer.libraries.call import Call, is_own
from plumbfit.audit.tracer.models import neighbours, totals
from plumbfit.audit.tracer.operations.arithmetic import combined
from plumbfit.audit.tracer.state.marks import Flag, Lost, Statistic, altered, dependence, of
from plumbfit.audit.tracer.state.trail import BLANK, Traced, Trail
from plumbfit.audit.tracer.state.values import family, is_table
from plumbfit.audit.tracer.tracking import matching
from plumbfit.audit.tracer.tracking.following import cells, follow, tag, twin_of
from plumbfit.audit.tracer.tracking.stacking import stacked
from plumbfit.audit.tracer.tracking.views import tag_result

_POOLS = {"Pool", "ProcessPoolExecutor"}
_POOL_METHODS = {"map", "starmap", "imap", "imap_unordered", "apply", "apply_async", "map_async", "submit"}


def creation(call: Call) -> bool:
    """Zeros have no rows until something is put in them, and random draws depend on no data."""
    if call.library == "numpy" and call.name in names.BLANKS:
        call.returns(BLANK)
        return True
    module = (
        type(call.owner).__module__ if call.owner is not None else getattr(call.function, "__module__", "")
    )
    is_random = str(module).startswith(("numpy.random", "random"))
    return (is_random and call.name not in names.SELECTIONS) or (call.library, call.name) == (
        "numpy",
        "arange",
    )


def operator(call: Call) -> bool:
    operands = [*([call.receiver] if call.receiver else []), *call.args]
    if (
        call.name not in names.OPERATORS
        or len(operands) < 2
        or not any(family(each.value) for each in operands)
    ):
        return False
    left, right = operands[:2]
    trail = combined(call.trace, call.site, names.OPERATORS[call.name], left, right, call.result)
    tag_result(call.trace, left, call.result, trail)
    return True


def extreme(call: Call) -> bool:
    """`low = min(low, x)`."""
    if not call.site.accumulates or not (
        trail := totals.extreme(call.trace, call.site, call.name, [each.trail for each in call.args])
    ):
        return False
    if is_table(call.result):
        call.returns(trail)
    else:
        call.result = twin_of(call.trace, call.result, trail)
    return True


def stack(call: Call) -> bool:
    if call.name not in names.STACKS or not is_table(call.result) or not call.args:
        return False
    first = call.args[0].value
    if call.receiver is None and isinstance(first, list | tuple | dict) and call.name != "append":
        parts = [follow(call.trace, each) for each in cells(first).values()]
    else:
        parts = [each for each in call.operands[:2] if is_table(each.value) or each.trail is not BLANK]
    if parts:
        call.returns(stacked(call.trace, call.site, parts, call.result))
    return bool(parts)


def distance(call: Call) -> bool:
    if not (call.name in names.DISTANCES or call.name == "dist") or len(call.args) < 2:
        return False
    a, b = (each.trail for each in call.args[:2])
    if a.rows is None or b.rows is None:
        return False
    if a.axis is None and b.axis is None:
        neighbours.note_distance(call.trace, call.site, a, b)
    elif matching.are_apart(a, b):
        call.returns(neighbours.measured(call.trace, call.site, a, b.on(b.rows, 1)))
        return True
    return False


def optimiser(call: Call) -> bool:
    """The answer is coefficients, fitted on the rows that the user's cost function summed over."""
    if call.library != "scipy" or call.name not in names.OPTIMISERS:
        return False
    marks = dependence(call.operation.returned)
    summed = [each for each in call.learned_inside if each in marks] or of(Statistic, marks)[:1]
    data = call.data or Traced(None)
    rows = summed[-1].rows.ids() if summed else data.trail.rows
    if rows is not None:
        trail = Trail(
            shared=altered(marks - set(summed)) | {call.trace.step(call.site, rows, None), Flag.SOLVED}
        )
        for part in (call.result, *(call.result if type(call.result) is tuple else ())):
            tag(call.trace, part, trail)
    return True


def mapping(call: Call) -> bool:
    """`map` calls a library's function later, where no hook sees it."""
    if call.function is not map:
        return False
    name = getattr(call.args[0].value, "__name__", "")
    if name in names.SELF_LEARNING | {"transform", "fit_transform"} and not is_own(
        call.trace, call.args[0].value
    ):
        call.trace.dead_ends.add(Lost(call.site, f"it cannot see map call {name}", opaque=True))
    return True


def workers(call: Call) -> bool:
    """The user's own functions, run in other processes."""
    is_pool = type(call.owner).__name__ in _POOLS and call.name in _POOL_METHODS
    is_parallel = call.library == "joblib" and getattr(call.function, "n_jobs", None) not in (None, 1)
    if is_pool or (is_parallel and not call.learned_inside):
        call.trace.dead_ends.add(Lost(call.site, "this code ran in other processes", opaque=True))
    return is_pool or (call.library == "joblib" and call.name == "Parallel")
