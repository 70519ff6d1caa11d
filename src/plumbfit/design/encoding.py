"""What the training rows decide about a column: its fill value and, for a category, its levels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from plumbfit.design.tallies import LevelTally, NumberTally, Tally
from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted
from plumbfit.rows import Index

MOST_LEVELS = 10_000
OTHER = "(other)"
REFERENCE, UNKNOWN = -1, -2
# Levels this close to the commonest tie with it, so a few rows more or less keep the same reference.
_NEARLY_AS_COMMON = 0.8


@dataclass(frozen=True)
class Variable:
    """One column of the table, and the features that it becomes."""

    name: str
    fills: tuple[float, ...]
    """Each feature's training mean, which stands in where the column is missing or holds an unseen level."""
    levels: tuple[str, ...] | None = None
    """For a category, the levels that have a feature of their own."""
    reference: str | None = None
    """The level that has no feature, and that the others are compared with."""
    pooled: tuple[str, ...] = ()
    """The rare levels, which share one last feature."""

    def __post_init__(self) -> None:
        if len(self.fills) != (1 if self.levels is None else len(self.levels) + bool(self.pooled)):
            raise ValueError("the fill values do not match the levels")

    @property
    def feature_names(self) -> list[str]:
        if self.levels is None:
            return [self.name]
        return [f"{self.name}={level}" for level in (*self.levels, *[OTHER] * bool(self.pooled))]

    @property
    def is_all_rare(self) -> bool:
        return bool(self.pooled) and not self.levels and self.reference is None

    @property
    def unfilled(self) -> "Variable":
        return replace(self, fills=(0.0,) * len(self.fills))

    def positions(self, levels: Sequence[str]) -> Index:
        """The feature that each of a column's levels turns on. The last entry is for missing values."""
        own = self.levels or ()
        lookup = dict.fromkeys(self.pooled, len(own)) | {level: place for place, level in enumerate(own)}
        if self.reference is not None:
            lookup[self.reference] = REFERENCE
        return np.array([*(lookup.get(level, UNKNOWN) for level in levels), UNKNOWN], dtype=np.intp)


def fewest_rows_for_a_level(rows: int) -> int:
    """A level under this many rows is rare: 1% of the rows, but from 2 to 5."""
    return min(max(-(-rows // 100), 2), 5)


def learn_variables(
    tallies: Mapping[str, Tally], rows: int, *, references: bool, intercept: bool
) -> tuple[Variable, ...]:
    """From the tallies of this many training rows.

    A penalty can share an effect among all the levels. Without one, a category needs a reference level,
    except the first where it has to stand in for the intercept.
    """
    variables, has_base = [], intercept
    for name, tally in tallies.items():
        if isinstance(tally, NumberTally):
            variables.append(Variable(name, (tally.mean,)))
        else:
            variables.append(_category(name, tally, rows, references and has_base))
            has_base = True
    return tuple(variables)


def _category(name: str, tally: LevelTally, rows: int, reference: bool) -> Variable:
    figures, fewest = tally.levels or {}, fewest_rows_for_a_level(rows)
    # Sorting by length first puts 9 before 10.
    levels = sorted(sorted(figures), key=lambda level: len(level) if level.isdecimal() else 0)
    rare = [level for level in levels if figures[level][0] < fewest]
    rare *= len(rare) > 1  # A pool of one would only hide that level's name.
    own = [level for level in levels if not rare or figures[level][0] >= fewest]
    if tally.levels is None or len(own) > MOST_LEVELS:
        raise InputError(
            f"{quoted(name)} has more levels than the limit of {MOST_LEVELS:,}. "
            "Group them, or leave the column out with --drop."
        )
    base = None
    if reference and own and (len(own) > 1 or rare):
        most = max(figures[level][0] for level in own)
        base = next(level for level in own if figures[level][0] >= _NEARLY_AS_COMMON * most)
        own.remove(base)
    total = sum(figures[level][1] for level in levels)
    groups = [*([level] for level in own), *[rare] * bool(rare)]
    shares = tuple(sum(figures[level][1] for level in group) / total for group in groups)
    return Variable(name, shares, tuple(own), base, tuple(rare))


def feature_names(variables: Sequence[Variable]) -> list[str]:
    """All different, even if a level is spelled like another column's name."""
    names: dict[str, None] = {}
    for variable in variables:
        for name in variable.feature_names:
            while name in names:
                name += "'"
            names[name] = None
    return list(names)
