"""Looping over a table, or unpacking it. Each item gets its trail as it is handed over."""

from collections.abc import Iterable, Iterator
from typing import Any

from plumbfit.audit.tracer.models.scoring import scored
from plumbfit.audit.tracer.operations.subscripts import item_of
from plumbfit.audit.tracer.state.marks import Prediction, has
from plumbfit.audit.tracer.state.shadow import has_identity
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import BLANK, Traced, Trail
from plumbfit.audit.tracer.state.values import family, is_frame, is_table, shape_of, source_of
from plumbfit.audit.tracer.tracking import matching
from plumbfit.audit.tracer.tracking.following import follow, known, one_row, seed


def iterate(trace: Trace, site: Site, iterable: Any) -> Any:
    """The iterable, or one that yields the same items."""
    seed(trace, iterable)
    is_plain = isinstance(iterable, list | tuple | dict | str)
    trail = (known if is_plain and not site.compared else follow)(trace, iterable).trail
    if site.compared and has(Prediction, trail.marks):
        scored(trace, site, trail, BLANK)
    trace.shadow.named.pop(site.name, None)
    if type(iterable) is list and iterable and trail is not BLANK:
        if site.name and not has_identity(iterable[0]):
            return _named_items(trace, site, iterable, trail)
        if site.keywords and trail.rows is None:
            return _named_parts(trace, site, iterable, trail)
    if is_plain or trail is BLANK or is_frame(iterable) or not isinstance(iterable, Iterable):
        return iterable
    return _items(trace, site, iterable, trail)


def _named_items(trace: Trace, site: Site, items: list[Any], trail: Trail) -> Iterator[Any]:
    for position, item in enumerate(items):
        trace.shadow.named[site.name] = Traced(item, item_of(trail, position, len(items)))
        yield item


def _named_parts(trace: Trace, site: Site, items: list[Any], trail: Trail) -> Iterator[Any]:
    """As in `for column, score in ranked`."""
    for item in items:
        for name, part in zip(site.keywords, item if type(item) is tuple else (), strict=False):
            if name and type(part) is str:
                trace.shadow.named[name] = Traced(part, trail)
        yield item


def _items(trace: Trace, site: Site, iterable: Any, trail: Trail) -> Iterator[Any]:
    for position, item in enumerate(iterable):
        # Groups, `items()` and `iterrows()` yield a label and a table.
        label, part = (
            item if type(item) is tuple and len(item) == 2 and is_table(item[1]) else (position, item)
        )
        if id(part) not in trace.shadow.trails:
            if family(iterable) == "groups" and trail.rows is not None:
                part_trail = matching.selected(trace, site, Traced(source_of(iterable), trail), part)
            else:
                part_trail = _item_trail(trail, position, label, part, is_table(iterable))
            trace.shadow.set(part, part_trail)
            if part is item and not has_identity(item):
                trace.shadow.named[site.name] = Traced(item, part_trail)
        yield item


def _item_trail(trail: Trail, position: int, label: Any, part: Any, from_table: bool) -> Trail:
    if trail.rows is None or trail.axis is None:
        return trail.marked(trail.of_column(label))
    is_column = trail.axis > 0 if from_table else shape_of(part) == trail.rows.shape
    if is_column:
        return Trail(trail.rows, max(0, trail.axis - 1), trail.of_column(label))
    return one_row(trail, position) if position < len(trail.rows) else trail.on(None)
