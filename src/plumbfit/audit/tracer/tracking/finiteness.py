"""Noticing when scaling leaves a column with no finite value."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.values import is_number, numeric_columns

_ROWS_CHECKED = 50


def check_division(trace: Trace, site: Site, divisor: Any, result: Any) -> None:
    if site not in trace.broken and not site.guarded and (np.asarray(divisor) == 0).any():
        if is_number(result):
            trace.broken[site] = []
        elif broken := _broken(result):
            trace.broken[site] = broken


def check_scaling(trace: Trace, site: Site, source: Any, result: Any) -> None:
    """For a function that divides out of sight."""
    if not site.guarded and (broken := _broken(result)):
        before = numeric_columns(source, _ROWS_CHECKED).values()
        if any(np.isfinite(column[0]) and (column == column[0]).all() for column in before):
            trace.broken.setdefault(site, broken)


def _broken(result: Any) -> list[Hashable]:
    columns = numeric_columns(result, _ROWS_CHECKED)
    return [label for label, column in columns.items() if not np.isfinite(column).any()]
