"""What rewritten code calls. Every hook hands back the value that it was given."""

import sys
import threading
from collections.abc import Set
from typing import Any

from plumbfit.audit.tracer import flow
from plumbfit.audit.tracer.resting import Laps
from plumbfit.audit.tracer.state.marks import Lost
from plumbfit.audit.tracer.state.operation import Operation
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import BLANK, Traced
from plumbfit.audit.tracer.state.values import shape_of


class Hooks(threading.local):
    """`a + b` runs as `done(7, begin(7, a) + operand(7, b))`, so the addition stays in the user's frame.

    Warnings, tracebacks and libraries that inspect their caller therefore see what they always saw.
    """

    def __init__(self, trace: Trace | None = None) -> None:
        self.resting = trace is None
        self._trace = trace or Trace()
        self._shadow = self._trace.shadow
        self._open: list[Operation] = []
        self._laps: dict[int, Laps] = {}
        self._rested: set[int] = set()
        self._begun: dict[int, int] = {}
        self._sleeper: Laps | None = None
        self._routine: Set[int] = frozenset()
        self._awake_at = -1

    def __reduce__(self) -> tuple[Any, ...]:
        """A function that is sent to a worker process takes along hooks that do nothing."""
        return Hooks, ()

    def begin(self, index: int, value: object = None, name: str = "") -> Any:
        if not self.resting or (index not in self._routine and self._stirs(index)):
            self._begun[index] = self._trace.clock
            self._open.append(Operation(self._trace, index, self._with_trail(value, name)))
        return value

    def operand(self, index: int, value: object, name: str = "") -> Any:
        if (not self.resting or index == self._awake_at) and (operation := self._current(index)):
            operation.operands.append(self._with_trail(value, name))
        return value

    def last(self, index: int, value: object, name: str = "") -> Any:
        """The final operand of an operation that destroys something that `flow` needs."""
        self.operand(index, value, name)
        if not self.resting and (operation := self._current(index)):
            self._guarded(index, None, flow.prepare, operation)
        return value

    def done(self, index: int, result: object = None) -> Any:
        if (self.resting and index != self._awake_at) or not (operation := self._current(index)):
            return result
        self._open.pop()
        result = self._guarded(index, result, flow.finish, operation, result)
        if self._sleeper:
            self._sleeper.batch = self._traced(result, "").trail.rows
        return result

    def item(self, index: int, value: object, name: str = "") -> Any:
        if not self.resting and self._open and self._open[-1].index == index:
            self._open[-1].items.append(self._traced(value, name).trail)
        return value

    def each(self, index: int, iterable: object) -> Any:
        return iterable if self.resting else self._guarded(index, iterable, flow.iterate, iterable)

    def returned(self, value: object, name: str = "") -> Any:
        if not self.resting and self._open and (trail := self._traced(value, name).trail) is not BLANK:
            self._open[-1].returned |= trail.marks
            if self._shadow.get(value) is not trail:
                self._shadow.pass_on(value, trail)
        return value

    def assigned(self, value: object, name: str) -> Any:
        if (
            self._shadow.passing
            and type(passing := self._with_trail(value, "")) is Traced
            and not shape_of(value)
        ):
            self._shadow.named[name] = passing
        else:
            self._shadow.named.pop(name, None)
        return value

    def decided(self, index: int, test: object, name: str = "") -> Any:
        if not self.resting:
            self._trace.conditions[index] = self._traced(test, name).trail
        return test

    def chosen(self, index: int, value: object, name: str) -> Any:
        return value if self.resting else self._guarded(index, value, flow.choose, self._traced(value, name))

    def shown(self, index: int, value: object) -> Any:
        return value if self.resting else self._guarded(index, value, flow.show, value)

    def caught(self, first: int, last: int) -> None:
        """Close the operations that an exception cut short, from the sites of one `try` block."""
        inside = [first <= operation.index < last for operation in self._open]
        if any(inside):
            del self._open[len(inside) - 1 - inside[::-1].index(True) :]
            while self._open and first <= self._open[-1].index < last:
                self._open.pop()

    def lap(self, index: int) -> None:
        if not self.resting:
            if index not in self._laps:
                self._laps[index] = Laps(self._trace, sys._getframe(1), rested_before=index in self._rested)
            if (laps := self._laps[index]).may_rest():
                self._rested.add(index)
                self.resting, self._sleeper, self._routine = True, laps, laps.routine(self._begun)
                self._awake_at = laps.feed.site if laps.feed else -1

    def leave(self, index: int) -> None:
        if laps := self._laps.pop(index, None):
            laps.wake()
            if laps is self._sleeper:
                self.resting, self._sleeper, self._awake_at = False, None, -1

    def _stirs(self, index: int) -> bool:
        """Whether to watch this operation of a resting loop. Anything out of its routine ends the rest."""
        if not (laps := self._sleeper):
            return False
        if laps.feed and self._trace.sites[index] is laps.feed.step.statistic.site:
            laps.step()
            return False
        if index != self._awake_at or laps.batch is not None:
            laps.wake()
            self.resting, self._sleeper, self._awake_at = False, None, -1
        return True

    def _current(self, index: int) -> Operation | None:
        """Any operation above this one was cut short by an exception. One begun in a rest is not there."""
        stack = self._open
        if stack and stack[-1].index == index:
            return stack[-1]
        if all(operation.index != index for operation in stack):
            return None
        while stack[-1].index != index:
            stack.pop()
        return stack[-1]

    def _with_trail(self, value: object, name: str) -> object:
        shadow = self._shadow
        passing = shadow.named.get(name) if name else shadow.passing
        shadow.passing = None
        return passing if passing is not None and passing.value is value else value

    def _traced(self, value: object, name: str) -> Traced:
        known = self._with_trail(value, name)
        return known if type(known) is Traced else Traced(value, self._shadow.get(value) or BLANK)

    def _guarded(self, index: int, result: object, follow: Any, *arguments: object) -> Any:
        """Data can be anything, and the program must go on even if the audit cannot make sense of it."""
        site = self._trace.sites[index]
        try:
            return follow(self._trace, site, *arguments)
        except Exception as error:
            reason = f"it could not follow this operation ({type(error).__name__})"
            flow.give_up(self._trace, Lost(site, reason, opaque=True), result)
            return result
