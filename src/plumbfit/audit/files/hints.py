"""Traces of min-max scaling and of mean filling. Data can look like this by nature, so they are notes."""

from collections.abc import Iterator

import numpy as np

from plumbfit.audit.files.pair import Numbers, Pair
from plumbfit.findings import audit
from plumbfit.rows import Floats

_FEWEST_LEVELS = 20
_COARSEST_ROUNDING = 1e-3
_FEWEST_FILLED = 3


def check(pair: Pair) -> Iterator[audit.Located]:
    fine = [each for each in pair.numbers if each.rounding < _COARSEST_ROUNDING]
    ranged = [
        each for each in fine if _spans_unit(each, each.both) and len(np.unique(each.test)) >= _FEWEST_LEVELS
    ]
    if together := [each.name for each in ranged if not _spans_unit(each, each.train)]:
        yield audit.range_hint(pair.train_path, together, apart=False)
    elif ranged and all(_spans_unit(each, each.test) for each in ranged):
        yield audit.range_hint(pair.test_path, [each.name for each in ranged], apart=True)
    if filled := [each.name for each in fine if _is_filled_with_common_mean(each)]:
        yield audit.fill_hint(pair.train_path, filled)


def _spans_unit(column: Numbers, values: Floats) -> bool:
    return bool(max(abs(values.min()), abs(values.max() - 1)) <= column.noise)


def _is_filled_with_common_mean(column: Numbers) -> bool:
    """Filling with a mean leaves that mean as it was."""
    levels, counts = np.unique(column.both, return_counts=True)
    size = float(np.abs(levels).max())
    if len(levels) < _FEWEST_LEVELS:
        return False
    tolerance = 2 * column.rounding / size + column.noise
    repeated = levels[counts >= _FEWEST_FILLED] / size
    in_both, in_train = (
        np.abs(repeated - np.mean(each / size)) <= tolerance for each in (column.both, column.train)
    )
    return bool((in_both & ~in_train).any())
