"""Trails kept beside their values, by identity, so that the program never meets them."""

import sys
import weakref
from collections.abc import Iterator
from typing import Any

import numpy as np

from plumbfit.audit.tracer.state.trail import Traced, Trail

_SHARED_TYPES = (bool, np.bool_, type(None), type, type(sys))
_SHORTEST_OWN_TEXT = 100
_FIRST_SWEEP = 4096


def has_identity(value: object) -> bool:
    """False for the objects that Python shares among unrelated uses, such as small integers and names."""
    if type(value) is int:
        return not -5 <= value <= 256
    if isinstance(value, str | bytes):
        return len(value) >= _SHORTEST_OWN_TEXT
    if type(value) is tuple:
        return bool(value)
    return not isinstance(value, _SHARED_TYPES) and value is not np.nan


class Shadow:
    def __init__(self) -> None:
        self.trails: dict[int, Trail] = {}
        self.passing: Traced | None = None
        """The latest result that has no identity. Its trail lasts until the next operand is evaluated."""
        self.named: dict[str, Traced] = {}
        """Such results that were assigned to a variable, by its name."""
        self._weak: dict[int, weakref.ref[Any]] = {}
        # Numbers and lists take no weak reference. Holding them stops their ids from being used again.
        self._held: dict[int, object] = {}
        self._sweep_at = _FIRST_SWEEP

    def get(self, value: object) -> Trail | None:
        return self.trails.get(id(value))

    def set(self, value: object, trail: Trail) -> None:
        key = id(value)
        if key in self.trails:
            self.trails[key] = trail
        elif not has_identity(value):
            self.pass_on(value, trail)
        elif type(value).__weakrefoffset__:
            self._weak[key] = weakref.ref(value, lambda _: self._drop(key))
            self.trails[key] = trail
        else:
            self._held[key], self.trails[key] = value, trail
            if len(self._held) > self._sweep_at:
                self._sweep()

    def pass_on(self, value: object, trail: Trail) -> None:
        """For a value that may be in use elsewhere, such as a literal or a label out of a list."""
        self.passing = Traced(value, trail)

    def forget(self, value: object) -> None:
        self._drop(id(value))

    def arrays(self) -> Iterator[Traced]:
        for key, reference in list(self._weak.items()):
            if isinstance(value := reference(), np.ndarray):
                yield Traced(value, self.trails[key])

    def _drop(self, key: int) -> None:
        for table in (self.trails, self._weak, self._held):
            table.pop(key, None)

    def _sweep(self) -> None:
        """Let go of what only this object still holds: one reference here, and one as the argument."""
        for key in list(self._held):
            if sys.getrefcount(self._held.get(key)) <= 2:
                self._drop(key)
        self._sweep_at = max(_FIRST_SWEEP, 2 * len(self._held))
