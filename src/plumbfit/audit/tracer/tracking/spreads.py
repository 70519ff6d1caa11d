"""How wide the columns of a table are."""

from collections.abc import Hashable

import numpy as np

from plumbfit.audit.tracer.state.marks import Flag
from plumbfit.audit.tracer.state.trail import Traced
from plumbfit.audit.tracer.state.values import labels_of, numeric_columns
from plumbfit.rows import Floats

_MOST_CELLS = 400_000
_FEWEST_SAMPLED = 200
_CONSTANT_ULPS = 4


def spreads_of(data: Traced) -> dict[Hashable, float]:
    """Of the columns that have a unit: not dummies, constants or principal components."""
    width = len(labels_of(data.value, data.trail.axis)) or 1
    table = np.asarray(data.value).T if data.trail.axis == 1 else data.value
    columns = numeric_columns(table, max(_FEWEST_SAMPLED, _MOST_CELLS // width))
    return {
        label: spread
        for label, column in columns.items()
        if Flag.COMPONENTS not in data.trail.of_column(label) and (spread := spread_of(column))
    }


def spread_of(column: Floats) -> float:
    """0 for a dummy or a constant."""
    finite = column[np.isfinite(column)]
    size = float(np.abs(finite).max(initial=0))
    if np.isin(finite, (0, 1)).all() or np.ptp(finite / size) <= _CONSTANT_ULPS * np.finfo(float).eps:
        return 0.0
    return float(np.std(finite / size)) * size
