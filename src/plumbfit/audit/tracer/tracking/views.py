"""Arrays that share memory: a statistic written into one is in all of them."""

from typing import Any

import numpy as np

from plumbfit.audit.tracer.state.marks import Scaling, dependence, of
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import Traced, Trail
from plumbfit.audit.tracer.state.values import is_table
from plumbfit.audit.tracer.tracking.following import tag


def tag_result(trace: Trace, operand: Traced, result: Any, trail: Trail) -> None:
    """For an operation that may have worked in place."""
    if result is operand.value and is_table(result):
        written(trace, operand, trail)
    else:
        tag(trace, result, trail)


def written(trace: Trace, before: Traced, after: Trail) -> None:
    array = before.value
    trace.shadow.set(array, after)
    gained = after.marks - before.trail.marks
    if not isinstance(array, np.ndarray) or after.rows is None or not (learned := dependence(gained)):
        return
    for other, trail in trace.shadow.arrays():
        if other is not array and _owner(other) is _owner(array) and np.shares_memory(other, array):
            is_covered = other.shape[1:] == array.shape[1:] and not after.columns
            trace.shadow.set(other, trail.plus(learned.union(of(Scaling, gained) if is_covered else ())))


def _owner(array: np.ndarray) -> object:
    return array if array.base is None else array.base
