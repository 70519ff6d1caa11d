"""Each column's centre, spread, range, gaps and outliers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from plumbfit.design.encoding import Variable
from plumbfit.findings import Finding, diagnosis, fitting
from plumbfit.model.fitted import Model
from plumbfit.rows import Floats, Index, Rows, RowSet
from plumbfit.scaling import Scaling, learn_scaling
from plumbfit.solvers.problem import Problem

# In interquartile ranges from the median. A normal column has one such value in 15 million.
_FAR = 4
_MOST_OF_THE_RANGE = 0.5
_UNSCALED_RATIO = 100


@dataclass(frozen=True)
class Spread:
    """A column of numbers as a scaler sees it: weighted, and with its gaps filled."""

    mean: float
    std: float
    low: float
    median: float
    high: float
    outliers: int
    room: float
    """The share of the range that the other rows cover."""


@dataclass(frozen=True)
class Column:
    name: str
    missing: float
    """The share of the rows that have no value."""
    constant: bool
    redundant: bool
    spread: Spread | None = None
    levels: int | None = None
    """A category has these in place of a spread."""


def positioned(variables: Sequence[Variable]) -> Iterator[tuple[Variable, slice]]:
    """Each column, with the features that it becomes."""
    start = 0
    for variable in variables:
        yield variable, slice(start, start := start + len(variable.fills))


def profile(
    model: Model, problem: Problem, robust: Scaling, gap_counts: Mapping[str, int]
) -> tuple[Column, ...]:
    moments, (counts, room) = problem.moments, _outliers(problem.sample.rows, robust)
    figures = np.column_stack([moments.mean[:-1], moments.std[:-1], robust.low, robust.centre, robust.high])
    redundant = {name for found in model.findings if found.code == "collinear" for name in found.columns}

    def described(variable: Variable, own: slice) -> Column:
        name, j = variable.name, own.start
        common = partial(
            Column,
            name,
            missing=gap_counts.get(name, 0) / model.rows,
            constant=bool(moments.constant[own].all()),
            redundant=any(feature.name in redundant for feature in model.features[own]),
        )
        if variable.levels is not None:
            return common(
                levels=len(variable.levels) + len(variable.pooled) + (variable.reference is not None)
            )
        mean, std, low, median, high = figures[j].tolist()
        return common(spread=Spread(mean, std, low, median, high, int(counts[j]), float(room[j])))

    return tuple(described(variable, own) for variable, own in positioned(model.variables))


def varying(columns: Sequence[Column]) -> dict[str, Spread]:
    """The columns of numbers that are not constant."""
    return {column.name: column.spread for column in columns if column.spread and not column.constant}


def outlier_findings(columns: Sequence[Column]) -> list[Finding]:
    spreads = {name: each for name, each in varying(columns).items() if each.room < _MOST_OF_THE_RANGE}
    if not spreads:
        return []
    names = sorted(spreads, key=lambda name: spreads[name].room)
    worst = spreads[names[0]]
    farthest = max(worst.low, worst.high, key=lambda end: abs(end - worst.median))
    return [diagnosis.outliers(names, worst.outliers, farthest, worst.median, worst.room)]


def with_outliers(model: Model, problem: Problem) -> Model:
    """For a fit under min-max scaling, which one far value is enough to spoil."""
    robust = learn_scaling("robust", problem.moments, lambda: problem.sample.rows)
    return replace(model, findings=(*model.findings, *outlier_findings(profile(model, problem, robust, {}))))


def unscaled_findings(columns: Sequence[Column]) -> list[Finding]:
    stds = {name: each.std for name, each in varying(columns).items()}
    names = sorted(stds, key=stds.__getitem__)
    if not names or stds[names[-1]] / _UNSCALED_RATIO < stds[names[0]]:
        return []
    return [fitting.unscaled(names[-1], names[0], stds[names[-1]] / stds[names[0]])]


class _Tally(NamedTuple):
    """For each feature: how many values are outliers, and the range of the others."""

    outliers: Index
    low: Floats
    high: Floats

    def merge(self, other: "_Tally") -> "_Tally":
        return _Tally(
            self.outliers + other.outliers, np.minimum(self.low, other.low), np.maximum(self.high, other.high)
        )


def _outliers(rows: RowSet, robust: Scaling) -> tuple[Index, Floats]:
    """Each feature's count of outliers, and the share of its range that they leave."""
    with np.errstate(over="ignore"):
        floor, ceiling = robust.centre - _FAR * robust.scale, robust.centre + _FAR * robust.scale
    counts, room = np.zeros(rows.width, dtype=np.intp), np.ones(rows.width)
    suspects = np.flatnonzero(((robust.low < floor) | (robust.high > ceiling)) & ~robust.constant)
    if len(suspects):
        tally = rows.reduce(partial(_tally, suspects, floor[suspects], ceiling[suspects]), _Tally.merge)
        counts[suspects] = tally.outliers
        room[suspects] = (tally.high / 2 - tally.low / 2) / (robust.high / 2 - robust.low / 2)[suspects]
    return counts, room


def _tally(features: Index, floor: Floats, ceiling: Floats, rows: Rows) -> _Tally:
    def of(x: Floats) -> _Tally:
        near = (x >= floor) & (x <= ceiling)
        low, high = x.min(axis=0, where=near, initial=np.inf), x.max(axis=0, where=near, initial=-np.inf)
        return _Tally(len(x) - near.sum(axis=0), low, high)

    return reduce(_Tally.merge, (of(block.x[:, features]) for block in rows.blocks()))
