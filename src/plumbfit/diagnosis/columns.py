"""Each column's centre, spread, range, gaps and outliers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from plumbfit.design.encoding import Variable
from plumbfit.design.matrix import Encoder
from plumbfit.diagnosis.evidence import Evidence
from plumbfit.diagnosis.outliers import count_outliers
from plumbfit.findings import Finding, diagnosis, fitting
from plumbfit.model.fitted import Model, positioned
from plumbfit.rows import RowSet
from plumbfit.scaling import Scaling, formulas
from plumbfit.summary.moments import Moments
from plumbfit.summary.quantiles import row_quantiles

_MOST_OF_THE_RANGE = 0.5
_UNSCALED_RATIO = 100


@dataclass(frozen=True)
class Spread:
    """A column of numbers, weighted. Only `std` counts the gaps, as the mean, as a scaler would."""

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


def profile(evidence: Evidence, robust: Scaling | None = None) -> tuple[Column, ...]:
    """`robust` is the robust scaling of all the features, if it is already known."""
    model, problem, gaps = evidence.model, evidence.training.problem, evidence.gap_counts()
    numbers = {each: own.start for each, own in positioned(model.variables) if each.levels is None}
    # Filled gaps crowd the median, and would make outliers of ordinary values.
    known = {each: j for each, j in numbers.items() if robust and not gaps[each.name]}
    rows, moments = evidence.plain_rows, problem.moments
    spreads = _spreads(known, rows, moments, robust)
    spreads |= _spreads({each: j for each, j in numbers.items() if each not in known}, rows, moments, None)
    redundant = model.redundant

    def described(variable: Variable, own: slice) -> Column:
        column = partial(
            Column,
            variable.name,
            missing=gaps[variable.name] / model.rows,
            constant=bool(moments.constant[own].all()),
            redundant=any(feature.name in redundant for feature in model.features[own]),
        )
        if variable.levels is None:
            return column(spread=spreads[variable])
        return column(levels=len(variable.levels) + len(variable.pooled) + (variable.reference is not None))

    return tuple(described(variable, own) for variable, own in positioned(model.variables))


def _spreads(
    places: dict[Variable, int], rows: RowSet, moments: Moments, robust: Scaling | None
) -> dict[Variable, Spread]:
    """Of some columns of numbers, given with the place of each among the features."""
    if not places:
        return {}
    at, unfilled = np.array([*places.values()]), Encoder(tuple(places), (False,) * len(places))
    rows, constant = rows.transformed(unfilled, [each.name for each in places]), moments.constant[at]
    own = robust[at] if robust else formulas.robust(row_quantiles(rows, formulas.robust_levels()), constant)
    figures = moments.mean[at], moments.std[at] * ~constant, own.low, own.centre, own.high
    lists = (each.tolist() for each in (*figures, *count_outliers(rows, own)))
    return dict(zip(places, map(Spread, *lists), strict=True))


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


def with_outliers(evidence: Evidence) -> Model:
    """They take a few passes to find, so only where one far value can have spoiled the fit or its score."""
    model = evidence.model
    if evidence.training.problem.settings.scaler != "minmax" and not (model.cv and model.cv.is_beaten):
        return model
    return replace(model, findings=(*model.findings, *outlier_findings(profile(evidence))))


def unscaled_findings(columns: Sequence[Column]) -> list[Finding]:
    stds = {name: each.std for name, each in varying(columns).items()}
    names = sorted(stds, key=stds.__getitem__)
    if not names or stds[names[-1]] / _UNSCALED_RATIO < stds[names[0]]:
        return []
    return [fitting.unscaled(names[-1], names[0], stds[names[-1]] / stds[names[0]])]
