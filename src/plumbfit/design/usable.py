"""Leaving out the columns that a linear model can learn nothing from."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from plumbfit.design.roles import Roles
from plumbfit.design.shards import Shards
from plumbfit.design.tallies import LevelTally, Tally, tally_columns
from plumbfit.findings import Finding, columns
from plumbfit.rows import Floats, Rows, RowSet

# Distinct whole numbers can be a real feature, such as the year, so the name has to speak too.
_IDENTIFIER = re.compile(r"(?i:(?:^|[\W_])(?:id|pid|uid|key|ssn|serial)$|^id[\W_])|[a-z]I[Dd]$")
_COUNTER = re.compile(
    r"(?i)order|index|idx|obs|row|#|unnamed.*|(?:row|case|record|s)?[\W_]*(?:no|nr|num|number)\.?"
)
_ROWS_EXAMINED = 4000
_MOSTLY_DISTINCT, _OFTEN_CONSECUTIVE = 0.9, 0.25


def usable_features(shards: Shards, roles: Roles, rows: RowSet) -> tuple[dict[str, Tally], list[Finding]]:
    """The features worth having, going by the training rows; and findings for the rest."""
    sources = shards.head.ancestry(filter(None, [roles.target])).keys() - roles.insisted
    unusable = {
        "source": [name for name in roles.features if name in sources],
        "date": [name for name in roles.features if name not in sources and shards.kind(name) == "date"],
    }
    tallied = [name for name in roles.features if name not in sources and shards.kind(name) != "date"]
    tallies = tally_columns(rows, tallied, means=False)
    suspects = [
        name
        for name in tallies
        if shards.kind(name) == "number" and name not in roles.insisted
        if _IDENTIFIER.search(name) or _COUNTER.fullmatch(name)
    ]
    identifiers = {name for name, values in _heads(rows, suspects).items() if _identifies_rows(name, values)}
    unusable = defaultdict(list, {reason: names for reason, names in unusable.items() if names})
    for name, tally in tallies.items():
        if tally.missing == len(rows):
            unusable["empty"].append(name)
        elif name in identifiers:
            unusable["identifier"].append(name)
        elif name not in roles.insisted and _is_mostly_unique(tally, len(rows)):
            unusable["text"].append(name)
    left_out = {name for names in unusable.values() for name in names}
    usable = {name: tally for name, tally in tallies.items() if name not in left_out}
    return usable, [columns.left_out(reason, names) for reason, names in unusable.items()]


def _is_mostly_unique(tally: Tally, rows: int) -> bool:
    """With under two rows to a level, most new rows would bring a level of their own."""
    if not isinstance(tally, LevelTally):
        return False
    return tally.levels is None or len(tally.levels) > max((rows - tally.missing) / 2, 2)


def _heads(rows: RowSet, names: Sequence[str]) -> dict[str, Floats]:
    def head(part: Rows) -> Floats:
        return np.array([part.origin.column(name).values[part.index[:_ROWS_EXAMINED]] for name in names])

    if not names:
        return {}
    return dict(
        zip(names, rows.reduce(head, lambda a, b: np.hstack([a, b])[:, :_ROWS_EXAMINED]), strict=True)
    )


def _identifies_rows(name: str, values: Floats) -> bool:
    steps = np.diff(np.sort(values[np.isfinite(values)]))
    if not len(steps) or (steps % 1).any() or np.mean(steps > 0) < _MOSTLY_DISTINCT:
        return False
    return bool(_IDENTIFIER.search(name) or np.mean(steps == 1) >= _OFTEN_CONSECUTIVE)
