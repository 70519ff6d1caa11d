"""The target and the weights, as the numbers that the engine reads."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from plumbfit.design.shards import Shards
from plumbfit.design.sheet import Sheet
from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted
from plumbfit.rows import Floats
from plumbfit.solvers.classes import MOST_CLASSES, too_many_classes
from plumbfit.tables import TextColumn

Label = str | bool | int | float
_GLANCE = 1000


def label_text(label: Label) -> str:
    """As CSV and JSON spell it."""
    return str(label).lower() if isinstance(label, bool) else str(label)


@dataclass(frozen=True)
class Target:
    name: str
    classes: tuple[Label, ...] = ()
    """In sorted order; none for a regression."""
    log: bool = False

    def values(self, sheet: Sheet, weights: Floats | None) -> Floats:
        """Numbers, logarithms or class numbers. NaN where there is no target, and -1 for an unknown class.

        A row of weight 0 is as good as absent, so it gets 0 whatever it holds.
        """
        values = self._read(sheet)
        if weights is not None and not weights.all():
            values = np.where(weights == 0, float(self.log), values)
        if self.log:
            sheet.refuse(
                values <= 0, self.name, "is 0 or less", "It has no logarithm: leave out --log-target."
            )
        return np.log(values) if self.log else values

    def _read(self, sheet: Sheet) -> Floats:
        column = sheet.column(self.name)
        if self.classes and isinstance(column, TextColumn):
            numbers = {label: number for number, label in enumerate(self.classes)}
            return np.array([*(numbers.get(level, -1) for level in column.levels), np.nan])[column.codes]
        values = sheet.numbers(self.name, "the target of a regression")
        if self.classes:
            known = np.array(self.classes, dtype=np.float64)
            places = np.minimum(known.searchsorted(values), len(known) - 1)
            return np.where(np.isnan(values), np.nan, np.where(known[places] == values, places, -1))
        return values


def decide_target(shards: Shards, name: str, task: str | None, weights: str | None, *, log: bool) -> Target:
    """Text, true and false, or just two values mean classification, unless `task` says otherwise."""
    kind = shards.kind(name)
    if task == "regression":
        return Target(name, (), log)
    most = MOST_CLASSES if task or kind == "text" else 2

    def union(first: set[Any], second: set[Any]) -> set[Any]:
        return first if len(first) > most else first | second

    found = sorted(shards.reduce(partial(_distinct, name, weights, most), union))
    if not task and kind != "text" and len(found) != 2:
        return Target(name, (), log)
    if len(found) > MOST_CLASSES:
        stray = "".join(f" {each.message}" for each in shards.findings([name]) if each.code == "stray-text")
        raise too_many_classes(name, stray)
    if log:
        raise InputError(
            f"--log-target is for regression, and {quoted(name)} holds classes. Add --task regression."
        )
    if kind != "text" and not any(value % 1 for value in found):
        found = [bool(value) if kind == "boolean" else int(value) for value in found]
    return Target(name, tuple(found))


def _distinct(name: str, weights: str | None, most: int, sheet: Sheet) -> set[Any]:
    """The values in the rows that count, or enough of them to show that there are more than `most`."""
    column, own = sheet.column(name), read_weights(sheet, weights)
    counting = slice(None) if own is None else own > 0
    if isinstance(column, TextColumn):
        return {column.levels[code] for code in np.unique(column.codes[counting])[-most - 1 :] if code >= 0}
    values = sheet.numbers(name, "a target that is not text")[counting]
    for some in (values[:_GLANCE], values):
        if len(distinct := np.unique(some[~np.isnan(some)])) > most:
            break
    return set(distinct[: most + 1].tolist())


def read_weights(sheet: Sheet, name: str | None) -> Floats | None:
    if name is None:
        return None
    weights = sheet.numbers(name, "weights")
    sheet.refuse(weights < 0, name, "is negative", "A weight must be 0 or more.")
    with np.errstate(over="ignore"):
        if np.isinf(np.nansum(weights)):
            raise InputError(
                f"The weights in {quoted(name)} are too large to add up. Divide them all by one number."
            )
    return weights
