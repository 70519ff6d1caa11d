"""The summary of a fold under any fill values, from one pass over it.

Every training set has fill values of its own. But a filled column is `x + (fill - own) * gap`, where `x` is
the column filled with the fold's `own` mean and `gap` is 1 in the filled rows. That is linear, so a summary
of `x` and `gap` serves them all. The two are uncorrelated, so no digit cancels.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from plumbfit.design.encoding import REFERENCE, UNKNOWN, Variable
from plumbfit.design.matrix import Encoder
from plumbfit.design.tallies import LevelTally, Tally
from plumbfit.rows import Floats, RowSet
from plumbfit.summary import CrossProducts, Sample
from plumbfit.summary.moments import unit_of

# A spread gains the rounding of two, which at most doubles that of a covariance; the rest is for the sums.
_GROWTH_OF_ROUNDING = 3


class Fold:
    """Some rows, and the tallies of their columns that have anything to learn."""

    def __init__(self, rows: RowSet, tallies: dict[str, Tally]) -> None:
        self._rows, self.tallies = rows, tallies
        self._latest: dict[Hashable, CrossProducts] = {}

    def summary(self, variables: Sequence[Variable], *, sparse: bool = False) -> CrossProducts:
        """Of these rows, encoded by the variables."""
        own = [_own_fills(each, self.tallies) for each in variables]
        encoder = Encoder(
            tuple(
                replace(each, fills=fills or each.fills) for each, fills in zip(variables, own, strict=True)
            ),
            tuple(map(bool, own)),
            marks_gaps=True,
        )
        marked = np.array(encoder.filled)
        owners = np.repeat(np.arange(len(variables)), [len(each.fills) for each in variables])
        if encoder.identity not in self._latest:
            names = [""] * (len(owners) + int(marked.sum()))
            rows = self._rows.transformed(encoder.sparse if sparse else encoder, names)
            self._latest = {encoder.identity: Sample(rows).summary(CrossProducts)}
        old, new = (np.concatenate([each.fills for each in them]) for them in (encoder.variables, variables))
        return _refilled(self._latest[encoder.identity], np.flatnonzero(marked)[:, None] == owners, old, new)


def _own_fills(variable: Variable, tallies: Mapping[str, Tally]) -> tuple[float, ...]:
    """The means of the variable's features where they are known; or none, if no row needs filling."""
    tally = tallies.get(variable.name)
    if not isinstance(tally, LevelTally):
        return (tally.mean,) if tally and tally.missing else ()
    places = variable.positions([*(tally.levels or ())])[:-1]
    if not tally.missing and UNKNOWN not in places:
        return ()
    weights = [weight for _, weight in (tally.levels or {}).values()]
    totals = np.bincount(places - UNKNOWN, weights, len(variable.fills) - UNKNOWN)[REFERENCE - UNKNOWN :]
    return tuple((totals[1:] / (totals.sum() or 1.0)).tolist())


def _refilled(raw: CrossProducts, belongs: np.ndarray, old: Floats, new: Floats) -> CrossProducts:
    """`raw` is of the features, the marks of gaps and the target. `belongs` pairs marks with features."""
    kept, marks = np.append(np.arange(len(old)), -1), slice(len(old), -1)
    belongs, old, new = np.pad(belongs, [(0, 0), (0, 1)]), np.append(old, 0.0), np.append(new, 0.0)
    absent, present = raw.mean[marks].dot(belongs), -(raw.mean_from(1.0) * raw.unit)[marks].dot(belongs)
    has_gaps, all_gaps = belongs.any(axis=0), raw.low[marks].dot(belongs) > 0

    low, high = (np.where(all_gaps, new, ends[kept]) for ends in (raw.low, raw.high))
    low, high = np.where(has_gaps, [np.minimum(low, new), np.maximum(high, new)], [low, high])
    unit = unit_of(low, high)
    ratio, change = np.where(all_gaps, 0.0, raw.unit[kept]) / unit, np.zeros(len(kept))
    some = has_gaps & ~all_gaps
    change[some] = new[some] / unit[some] - old[some] / unit[some]

    # The origin stays with most of the rows, which keeps the offset no larger than the spread.
    moved = absent > 0.5
    start = np.where(moved, old, raw.origin[kept]) / raw.unit[kept]
    offset = ((raw.origin[kept] / raw.unit[kept] - start) + raw.offset[kept]) * ratio
    offset += change * np.where(moved, -present, absent)

    steps = belongs * change * raw.unit[marks, None]
    mixed = (raw.second[kept, marks] * ratio[:, None] + steps.T.dot(raw.second[marks, marks]) / 2).dot(steps)
    second = raw.second[np.ix_(kept, kept)] * ratio * ratio[:, None] + (mixed + mixed.T)
    origin, roundings = np.where(moved, new, raw.origin[kept]), _GROWTH_OF_ROUNDING * raw.roundings
    return CrossProducts(raw.count, raw.weight, low, high, unit, origin, offset, second, roundings)
