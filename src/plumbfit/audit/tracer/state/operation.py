"""One execution of a site."""

from typing import Any

from plumbfit.audit.tracer.state.marks import NO_MARKS
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import Trail


class Operation:
    __slots__ = ("before", "began", "first_id", "first_statistic", "index", "items", "operands", "returned")

    def __init__(self, trace: Trace, index: int, first: object) -> None:
        trace.clock += 1
        self.index = index
        self.operands: list[Any] = [first]
        """Values, or `Traced` for those that cannot be looked up."""
        self.began = trace.clock
        self.first_id = trace.origins.next_id
        self.first_statistic = len(trace.statistics)
        self.items: list[Trail] = []
        """Of the items that a comprehension or a generator argument has yielded."""
        self.returned = NO_MARKS
        """The marks of what the user's functions returned meanwhile."""
        self.before: Any = None
        """Whatever must be noted before the operation runs."""
