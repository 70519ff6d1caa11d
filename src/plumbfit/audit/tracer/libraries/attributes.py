"""Reading an attribute: a column, a view such as `.T` or `.values`, or what an estimator learned."""

from typing import Any

from plumbfit.audit.tracer.libraries import estimators
from plumbfit.audit.tracer.libraries.composites import is_estimator
from plumbfit.audit.tracer.state.operation import Operation
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import Trail
from plumbfit.audit.tracer.state.values import family, is_frame, is_table, library_of
from plumbfit.audit.tracer.tracking.following import follow, known, tag

_STRUCTURE = {"shape", "ndim", "size", "dtype", "dtypes", "schema", "height", "width", "name", "empty"}
_LABELS = {"columns", "index"}


def finish(trace: Trace, site: Site, operation: Operation, result: Any) -> None:
    owner, name = operation.operands[0], site.name
    if name in _STRUCTURE or not (id(owner) in trace.shadow.trails or is_table(owner)):
        return
    trail = (follow if is_table(owner) else known)(trace, owner).trail
    if name in _LABELS and (trail.rows is not None or id(result) in trace.shadow.trails):
        # Labels are learned only if a statistic chose or ordered them.
        pass
    elif id(result) in trace.shadow.trails and not (is_table(owner) or family(owner) == "groups"):
        pass
    elif is_estimator(owner):
        estimators.read_attribute(trace, site, trail, result)
    elif not callable(result):
        tag(trace, result, _derived(owner, name, trail, result))


def _derived(owner: Any, name: str, trail: Trail, result: Any) -> Trail:
    if name in ("T", "mT") and trail.table_rows is not None:
        return trail.on(trail.rows, len(owner.shape) - 1 - (trail.axis or 0))
    if name in trail.columns or (is_frame(owner) and name in owner.columns):
        return trail.marked(trail.of_column(name))
    if is_frame(owner) and trail.columns:
        return trail.by_column(dict(enumerate(map(trail.of_column, owner.columns))))
    is_view = is_table(owner) or is_table(result) or trail.axis is None or library_of(type(owner)) == "pandas"
    return trail if is_view else trail.on(None)
