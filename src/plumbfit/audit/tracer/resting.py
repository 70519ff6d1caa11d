"""Looking away from a training loop once its laps show nothing new, since watching costs time."""

from collections.abc import Iterator, Mapping
from types import FrameType, ModuleType
from typing import Any

from plumbfit.audit.tracer.state.marks import model_in
from plumbfit.audit.tracer.state.rows import Ids
from plumbfit.audit.tracer.state.trace import Feed, Trace
from plumbfit.audit.tracer.state.trail import Trail
from plumbfit.audit.tracer.state.values import family

_QUIET_LAPS = 12
_QUIET_OPERATIONS = 5_000
_DEEPEST = 5
_LARGEST_CONTAINER = 500

_Path = tuple[object, ...]


class Laps:
    """One run of one loop."""

    def __init__(self, trace: Trace, frame: FrameType, *, rested_before: bool) -> None:
        self.feed: Feed | None = None
        """If quiet laps step on new rows, the one subscript that must still be watched to know which."""
        self.batch: Ids | None = None
        """The rows that it cut last, until a step is taken on them."""
        self._trace, self._frame, self._began = trace, frame, trace.clock
        self._latest: Feed | None = None
        self._fewest_operations = 0 if rested_before else _QUIET_OPERATIONS
        self._seen = trace.size, trace.new_rows, trace.updates
        self._quiet_laps, self._quiet_since = 0, trace.clock
        self._kept: dict[_Path, Trail] = {}

    def may_rest(self) -> bool:
        if self._kept:
            # An assignment that was under way when the loop woke has left its variable with no trail.
            self.wake()
            self._kept, self._fewest_operations = {}, _QUIET_OPERATIONS
        trace, (size, new_rows, updates) = self._trace, self._seen
        self._seen = trace.size, trace.new_rows, trace.updates
        is_fed = trace.feed is not None and trace.feed.continues(self._latest)
        self._latest, trace.feed = trace.feed, None
        if trace.size > size or trace.updates == updates or (trace.new_rows > new_rows and not is_fed):
            self.feed, self._quiet_laps, self._quiet_since = None, 0, trace.clock
            return False
        self.feed = self._latest or self.feed
        self._quiet_laps += 1
        is_long = trace.clock - self._quiet_since > self._fewest_operations
        if self._quiet_laps <= _QUIET_LAPS or not is_long:
            return False
        variables = _variables(self._frame)
        self._kept = {path: trail for path, value in variables if (trail := trace.shadow.get(value))}
        models = (model_in(trail.marks) for trail in self._kept.values())
        trace.maybe_scored.update(model for model in models if model and model.descends)
        if feed := self.feed:
            # A generator has already cut this lap's batch.
            cuts = (rows for site, _, rows in trace.cuts if site == feed.site and rows is not None)
            self.batch = next((rows for rows in cuts if not feed.step.statistic.rows.holds(rows).all()), None)
        return True

    def routine(self, begun: Mapping[int, int]) -> set[int]:
        """The sites that this run of the loop has shown, less the two that cut a batch and step on it."""
        sites, feed = self._trace.sites, self.feed
        shown = (index for index, clock in begun.items() if clock >= self._began)
        return {
            index
            for index in shown
            if not feed or (index != feed.site and sites[index] is not feed.step.statistic.site)
        }

    def step(self) -> None:
        if self.feed and self.batch is not None:
            self.feed.step.statistic.rows.add(self.batch)
        self.batch = None

    def wake(self) -> None:
        """Each variable gets back the trail that it had on every watched lap."""
        self.batch, self._quiet_laps, self._quiet_since = None, 0, self._trace.clock
        for path, value in _variables(self._frame) if self._kept else ():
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
