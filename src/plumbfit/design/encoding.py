"""What the training rows decide about a column: its fill value and, for a category, its levels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted
from plumbfit.rows import Floats, Rows
from plumbfit.tables import ColumnFormat, NumberColumn, TextColumn

Source = NumberColumn | TextColumn

MOST_LEVELS = 10_000
OTHER = "(other)"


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
        if len(self.fills) != len(self.feature_names):
            raise ValueError("the fill values do not match the levels")

    @property
    def feature_names(self) -> list[str]:
        if self.levels is None:
            return [self.name]
        return [f"{self.name}={level}" for level in (*self.levels, *[OTHER] * bool(self.pooled))]


def fewest_rows_for_a_level(rows: int) -> int:
    """A level under this many rows is rare: 1% of the rows, but from 2 to 5."""
    return min(max(-(-rows // 100), 2), 5)


def as_category(column: Source) -> TextColumn:
    if isinstance(column, TextColumn):
        return column
    values, codes = np.unique(column.values + 0.0, return_inverse=True)
    present = np.count_nonzero(~np.isnan(values))
    levels = tuple(repr(value).removesuffix(".0") for value in values[:present].tolist())
    known = np.where(codes < present, codes, -1).astype(np.int32)
    return TextColumn(column.name, known, levels, ColumnFormat(column.name, "text"), column.findings)


def learn_variables(
    columns: Sequence[Source], gaps: Sequence[bool], training: Rows, *, references: bool, intercept: bool
) -> tuple[Variable, ...]:
    """From the training rows alone. Only columns with `gaps` are given a fill value.

    A penalty can share an effect among all the levels. Without one, a category needs a reference level,
    except the first where it has to stand in for the intercept.
    """
    variables, has_base = [], intercept
    weights = None if training.weights is None else training.pick(training.weights)
    for column, has_gaps in zip(columns, gaps, strict=True):
        if isinstance(column, NumberColumn):
            fill = _mean(training.pick(column.values), weights) if has_gaps else 0.0
            variables.append(Variable(column.name, (fill,)))
        else:
            variables.append(
                _category(column, column.codes[training.index], weights, references and has_base)
            )
            has_base = True
    return tuple(variables)


def _mean(values: Floats, weights: Floats | None) -> float:
    present = ~np.isnan(values)
    if not present.all():
        values, weights = values[present], None if weights is None else weights[present]
    if not len(values):
        return 0.0
    # Measured from a value of the column, so that filling a constant column leaves it constant.
    gaps = values / 2 - values[0] / 2
    shares = 1 / len(values) if weights is None else weights / weights.sum()
    half = float((gaps * shares).sum())
    return float(values[0]) + half + half


def _category(column: TextColumn, codes: np.ndarray, weights: Floats | None, reference: bool) -> Variable:
    size = len(column.levels) + 1
    counts = np.bincount(codes + 1, minlength=size)[1:]
    totals = counts if weights is None else np.bincount(codes + 1, weights, size)[1:]
    rare = (counts > 0) & (counts < fewest_rows_for_a_level(len(codes)))
    rare &= np.count_nonzero(rare) > 1  # A pool of one would only hide that level's name.
    own = np.flatnonzero((counts > 0) & ~rare)
    if len(own) > MOST_LEVELS:
        raise InputError(
            f"{quoted(column.name)} has {len(own):,} levels, and the limit is {MOST_LEVELS:,}. "
            "Group them, or leave the column out with --drop."
        )
    base = None
    if reference and len(own) and (len(own) > 1 or rare.any()):
        commonest = int(totals[own].argmax())
        base, own = column.levels[own[commonest]], np.delete(own, commonest)
    shares = np.append(totals[own], [totals[rare].sum()] * bool(rare.any())) / (totals.sum() or 1.0)
    levels, pooled = (tuple(column.levels[code] for code in chosen) for chosen in (own, np.flatnonzero(rare)))
    return Variable(column.name, tuple(shares.tolist()), levels, base, pooled)


def feature_names(variables: Sequence[Variable]) -> list[str]:
    """All different, even if a level is spelled like another column's name."""
    names: dict[str, None] = {}
    for variable in variables:
        for name in variable.feature_names:
            while name in names:
                name += "'"
            names[name] = None
    return list(names)
