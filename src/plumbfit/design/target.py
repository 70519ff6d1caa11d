"""The target and the weights, as the numbers that the engine reads."""

from dataclasses import dataclass

import numpy as np

from plumbfit.design.sheet import Sheet
from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted
from plumbfit.rows import Floats
from plumbfit.tables import NumberColumn, TextColumn

Label = str | bool | int | float
MOST_CLASSES = 100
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

    def values(self, sheet: Sheet) -> Floats:
        """Numbers, logarithms or class numbers. NaN where there is no target, and -1 for an unknown class."""
        column = sheet.column(self.name)
        if self.classes and isinstance(column, TextColumn):
            numbers = {label: number for number, label in enumerate(self.classes)}
            return np.array([*(numbers.get(level, -1) for level in column.levels), np.nan])[column.codes]
        values = sheet.numbers(self.name, "the target of a regression")
        if self.classes:
            known = np.array(self.classes, dtype=np.float64)
            places = np.minimum(known.searchsorted(values), len(known) - 1)
            return np.where(np.isnan(values), np.nan, np.where(known[places] == values, places, -1))
        if self.log:
            sheet.refuse(
                values <= 0, self.name, "is 0 or less", "It has no logarithm: leave out --log-target."
            )
        return np.log(values) if self.log else values


def decide_target(sheet: Sheet, name: str, task: str | None, weights: Floats | None, *, log: bool) -> Target:
    """Text, true and false, or just two values mean classification, unless `task` says otherwise."""
    column = sheet.column(name)
    counting = slice(None) if weights is None else weights > 0
    labels: list[Label] = []
    if task != "regression" and isinstance(column, TextColumn):
        labels = [column.levels[code] for code in np.unique(column.codes[counting]) if code >= 0]
    elif task != "regression":
        values = sheet.numbers(name, "a target that is not text")[counting]
        if task == "classification" or len(_distinct(values[:_GLANCE])) <= 2:
            distinct = _distinct(values)
            if task == "classification" or len(distinct) == 2:
                assert isinstance(column, NumberColumn)
                kind = bool if column.format.kind == "boolean" else float if (distinct % 1).any() else int
                labels = [kind(value) for value in distinct.tolist()]
    if len(labels) > MOST_CLASSES:
        stray = "".join(f" {found.message}" for found in column.findings if found.code == "stray-text")
        raise InputError(
            f"The target {quoted(name)} has {len(labels):,} classes, and the limit is {MOST_CLASSES}.{stray}"
        )
    if labels and log:
        raise InputError(
            f"--log-target is for regression, and {quoted(name)} holds classes. Add --task regression."
        )
    return Target(name, tuple(labels), log)


def _distinct(values: Floats) -> Floats:
    return np.unique(values[~np.isnan(values)])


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
