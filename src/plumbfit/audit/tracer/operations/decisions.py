"""What a test passes on to the values that it chooses, although no arithmetic links them."""

from typing import Any

import numpy as np

from plumbfit.audit.tracer.state.marks import NO_MARKS, Lost, Marks, Statistic, applied, dependence, has
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import BLANK, Traced, Trail
from plumbfit.audit.tracer.state.values import is_number, is_table
from plumbfit.audit.tracer.tracking.following import follow, twin_of


def choose(trace: Trace, site: Site, chosen: Traced) -> Any:
    value, trail = chosen
    test = trace.conditions.get(site.condition, BLANK)
    if site.name == "count":
        trace.suspect(trail.marks)
    elif test.marks and (site.name == "literal" or (site.name == "constant" and test.rows is not None)):
        # `1 if x > mean else 0` is the test in another form.
        trail = test
    elif test.marks and site.name == "extreme" and trail.rows is not None and test.rows is None:
        return twin_of(trace, value, test)
    elif site.name == "item":
        trail = trail.plus(marks) if (marks := selecting(trace, site, value)) else trail
    elif doubt := _doubt(site, test):
        if site.name in ("table", "column") and is_table(value):
            trace.shadow.set(value, trail := follow(trace, value).trail.plus(doubt))
        elif _is_label(value) and (site.name == "name" or is_number(value)):
            trail = trail.plus(doubt)
    if trail is not BLANK and trail is not trace.shadow.get(value):
        trace.shadow.pass_on(value, trail)
    return value


def _doubt(site: Site, test: Trail) -> list[Lost]:
    """A test on a statistic may be a choice of features, or a mere safeguard."""
    if test.rows is None and has(Statistic, behind := dependence(test.marks)):
        return [Lost(site, "a statistic decides whether this line runs", behind=behind)]
    return []


def selecting(trace: Trace, site: Site, item: object) -> Marks:
    """What decided which columns are listed, as in `[c for c in columns if correlation[c] > 0.3]`."""
    test = trace.conditions.get(site.condition, BLANK)
    return applied(test.marks) if test.rows is None and _is_label(item) else NO_MARKS


def _is_label(value: object) -> bool:
    return isinstance(value, str | int | np.integer)
