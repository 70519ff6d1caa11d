"""Looking away from a training loop once its laps show nothing new, since watching costs time."""

from collections.abc import Iterator
from types import FrameType, ModuleType
from typing import Any

from plumbfit.audit.tracer.state.marks import model_in
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import Trail
from plumbfit.audit.tracer.state.values import family

_QUIET_LAPS = 12
_QUIET_OPERATIONS = 5_000
_DEEPEST = 5
_LARGEST_CONTAINER = 500

_Path = tuple[object, ...]


class Laps:
    """One run of one loop."""

    def __init__(self, trace: Trace) -> None:
        self.rested = False
        self._trace = trace
        self._seen = trace.news, trace.updates
        self._quiet_laps, self._quiet_since = 0, trace.clock
        self._kept: dict[_Path, Trail] = {}

    def may_rest(self, frame: FrameType) -> bool:
        trace, (news, updates) = self._trace, self._seen
        self._seen = trace.news, trace.updates
        if trace.news > news or trace.updates == updates:
            self._quiet_laps, self._quiet_since = 0, trace.clock
            return False
        self._quiet_laps += 1
        self.rested = self._quiet_laps > _QUIET_LAPS and trace.clock - self._quiet_since > _QUIET_OPERATIONS
        if self.rested:
            self._kept = {
                path: trail for path, value in _variables(frame) if (trail := trace.shadow.get(value))
            }
            models = (model_in(trail.marks) for trail in self._kept.values())
            trace.maybe_scored.update(model for model in models if model and model.descends)
        return self.rested

    def wake(self, frame: FrameType) -> None:
        """Each variable gets back the trail that it had on every watched lap."""
        for path, value in _variables(frame):
            if path in self._kept and self._trace.shadow.get(value) is None:
                self._trace.shadow.set(value, self._kept[path])


def _variables(frame: FrameType) -> Iterator[tuple[_Path, Any]]:
    visited: set[int] = set()
    for name, value in {**frame.f_globals, **frame.f_locals}.items():
        if not name.startswith("__"):
            yield from _reachable((name,), value, visited)


def _reachable(path: _Path, value: Any, visited: set[int]) -> Iterator[tuple[_Path, Any]]:
    yield path, value
    if (
        len(path) < _DEEPEST
        and id(value) not in visited
        and 0 < len(parts := _parts(value)) <= _LARGEST_CONTAINER
    ):
        visited.add(id(value))
        for key, part in parts.items():
            yield from _reachable((*path, key), part, visited)


def _parts(value: Any) -> dict[Any, Any]:
    if isinstance(value, dict):
        return dict(value)
    if isinstance(value, list | tuple):
        return dict(enumerate(value[: _LARGEST_CONTAINER + 1]))
    has_attributes = type(value).__dictoffset__ and not isinstance(value, type | ModuleType)
    return dict(vars(value)) if has_attributes and not family(value) else {}
