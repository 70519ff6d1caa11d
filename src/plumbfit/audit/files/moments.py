"""A z-score leaves exactly mean 0 and spread 1 in the rows that it learned from."""

import math
from collections.abc import Iterator

import numpy as np

from plumbfit.audit.files.pair import Numbers, Pair
from plumbfit.findings import audit
from plumbfit.rows import Floats

_MOST_CHANCE = 1e-3
# A stratified split gives both files the same mix of a few levels, and so the same moments.
_FEWEST_LEVELS = 6
_STANDARD_ERRORS = 5


def check(pair: Pair) -> Iterator[audit.Located]:
    apart, together = {}, {}
    for column in pair.numbers:
        if chance := _chance_if_standard(column, column.test):
            apart[column.name] = chance
        elif (chance := _chance_if_standard(column, column.both)) and not _chance_if_standard(
            column, column.train
        ):
            together[column.name] = chance
    if _is_no_accident(together, len(pair.numbers)):
        rows = pair.train.n_rows + pair.test.n_rows
        yield audit.scaled_together(pair.train_path, list(together), rows, pair.test.n_rows)
    if _is_no_accident(apart, len(pair.numbers)):
        yield audit.scaled_apart(pair.test_path, list(apart))


def _chance_if_standard(column: Numbers, values: Floats) -> float | None:
    """If the values have mean 0 and spread 1 as stored: how often a standard normal sample would too."""
    count = len(values)
    # No z-score exceeds the root of the count, and without larger values no square overflows.
    if np.abs(values).max() > math.sqrt(count) or (levels := len(np.unique(values))) < _FEWEST_LEVELS:
        return None
    # Equal values round alike; the rest round independently, each with a spread of rounding / sqrt(3).
    tolerance = column.rounding * min(1, _STANDARD_ERRORS / math.sqrt(3 * levels)) + column.noise
    if abs(values.mean()) > tolerance or all(abs(values.std(ddof=ddof) - 1) > tolerance for ddof in (0, 1)):
        return None
    mean_is_close = math.erf(tolerance * math.sqrt(count / 2))
    return mean_is_close * min(1, 2 * math.erf(tolerance * math.sqrt(count)))


def _is_no_accident(chances: dict[str, float], columns: int) -> bool:
    """Whether the k least likely matches, for some k, are too unlikely among this many columns."""
    logs = np.cumsum(np.log(sorted(chances.values())))
    return any(
        log + math.log(math.comb(columns, k)) < math.log(_MOST_CHANCE) for k, log in enumerate(logs, 1)
    )
