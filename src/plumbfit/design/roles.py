"""Which columns play which part in a fit."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from plumbfit.design.options import ColumnOptions
from plumbfit.design.sheet import Sheet
from plumbfit.findings import Finding, InputError, columns
from plumbfit.findings.wording import quoted
from plumbfit.rows import Floats, Index
from plumbfit.tables import Column, DateColumn, TextColumn

# Distinct whole numbers can be a real feature, such as the year, so the name has to speak too.
_IDENTIFIER = re.compile(r"(?i:(?:^|[\W_])(?:id|pid|uid|key|ssn|serial)$|^id[\W_])|[a-z]I[Dd]$")
_COUNTER = re.compile(
    r"(?i)(?:order|index|idx|obs|(?:row|case|record|s)?[\W_]*(?:no|nr|num|number)\.?|row|#|unnamed.*)"
)
_MOSTLY = 0.9


@dataclass(frozen=True)
class Roles:
    target: str | None
    weights: str | None
    groups: str | None
    time: str | None
    features: tuple[str, ...]
    """The columns that may become features."""
    categorical: frozenset[str]
    insisted: frozenset[str]
    """The features that the user asked for by name."""


def assign_roles(sheet: Sheet, target: str | None, options: ColumnOptions) -> Roles:
    given = {"target": target, "weights": options.weights, "groups": options.groups, "time": options.time}
    special = {role: None if name is None else sheet.known(str(name)) for role, name in given.items()}
    taken = {name: role for role, name in reversed(special.items()) if name is not None}
    named = None if options.features is None else sheet.named(options.features)
    for role, name in [*special.items(), *(("features", name) for name in named or ())]:
        if name is not None and taken.get(name, role) != role:
            raise InputError(
                f"{quoted(name)} is the {taken[name]} column, so it cannot be in the {role} too."
            )
    unused = {*taken, *sheet.named(options.drop)}
    candidates = sheet.names if named is None else dict.fromkeys([*named, *sheet.derivations])
    features = tuple(name for name in candidates if name not in unused)
    for name in sheet.derivations.keys() & set(features):
        if special["target"] in sheet.sources([name]):
            raise InputError(f"{quoted(name)} is derived from the target, so it would leak the answer.")
    categorical = frozenset(sheet.named(options.categorical))
    insisted = frozenset([*(named or ()), *sheet.derivations, *categorical])
    return Roles(**special, features=features, categorical=categorical, insisted=insisted)


def usable_features(sheet: Sheet, roles: Roles, index: Index | slice) -> tuple[list[str], list[Finding]]:
    """The features that a model can learn from, going by the training rows; and findings for the rest."""
    usable: list[str] = []
    unusable: dict[str, list[str]] = defaultdict(list)
    for column in sheet.columns(roles.features):
        reason = _reason_to_leave_out(column, index, column.name in roles.insisted)
        (usable if reason is None else unusable[reason]).append(column.name)
    return usable, [columns.left_out(reason, names) for reason, names in unusable.items()]


def _reason_to_leave_out(column: Column, index: Index | slice, insisted: bool) -> str | None:
    if isinstance(column, DateColumn):
        return "date"
    if isinstance(column, TextColumn):
        counts = np.bincount(column.codes[index] + 1)[1:]
        # With under two rows to a level, most new rows would bring a level of their own.
        mostly_unique = np.count_nonzero(counts) > max(counts.sum() / 2, 2)
        return "empty" if not counts.any() else "text" if mostly_unique and not insisted else None
    first = column.values[0 if isinstance(index, slice) else index[0]]
    if np.isnan(first) and np.isnan(column.values[index]).all():
        return "empty"
    return "identifier" if not insisted and _identifies_rows(column, column.values, index) else None


def _identifies_rows(column: Column, values: Floats, index: Index | slice) -> bool:
    identifier, counter = _IDENTIFIER.search(column.name), _COUNTER.fullmatch(column.name)
    if not (identifier or counter or column.format.digits):
        return False
    steps = np.diff(np.sort(values[index]))
    if (steps[np.isfinite(steps)] % 1).any():
        return False
    if identifier or column.format.digits:
        return bool(np.mean(steps > 0) >= _MOSTLY)
    return bool(np.mean(steps > 0) >= _MOSTLY and np.median(np.diff(np.sort(values))) == 1)
