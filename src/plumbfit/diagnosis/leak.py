"""What would change if the scaler were learned before the split, from held-out rows too."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from plumbfit.rows import Floats
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.auto import choose_solver
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.solver import Solver
from plumbfit.validation.folds import Folds
from plumbfit.validation.training import blas_threads_for
from plumbfit.validation.tuning import tune

# The folds are solved to about this accuracy, so a smaller change is no sign of a leak.
_NO_CHANGE = 1e-6
# An error under this share of the target's spread is made of rounding and the weakest penalty.
_PERFECT = 1e-5
# A far held-out value can stretch a scale past float64. Any penalty has emptied the column long before.
_MOST_STRETCH = 1e50


@dataclass(frozen=True)
class Shift:
    """A column's centre and scale from all the rows, and from the fold's training rows that differ most."""

    column: str
    training_centre: float
    centre: float
    training_scale: float
    scale: float

    @property
    def size(self) -> float:
        """In scales."""
        moves = self.centre - self.training_centre, self.scale - self.training_scale
        return max(map(abs, moves)) / self.scale


@dataclass(frozen=True)
class BothWays:
    """One model's cross-validated score, with each fold's own scaler and with that of all the rows."""

    alpha: float
    """Of the ridge penalty. It is the best one for the honest score, or 0."""
    honest: float
    leaked: float
    change: float | None
    """Relative to the honest score. None where the squared errors are beyond float64."""


@dataclass(frozen=True)
class Leak:
    scaler: str
    shifts: tuple[Shift, ...]
    """The largest first."""
    score: str
    models: tuple[BothWays, ...]


def measure_leak(whole: Problem, folds: Folds, columns: Sequence[str]) -> Leak:
    settings = replace(whole.settings, penalty="ridge")
    solver = choose_solver(settings, whole.sample.rows)
    # A classifier with no penalty may have no answer at all.
    plain = [] if settings.classes else [0.0]

    def losses(solver: Solver, alphas: list[float]) -> dict[float, float]:
        tuning = tune(solver, solver.pose(whole.sample, replace(settings, alphas=tuple(alphas))), folds)
        return dict(zip(alphas, tuning.loss.tolist(), strict=True))

    with blas_threads_for(whole.width):
        grid = sorted(solver.grid(solver.pose(whole.sample, settings)).tolist(), reverse=True)
        honest = losses(solver, [*grid, *plain])
        compared = [*plain, min(grid, key=honest.__getitem__)]
        leaked = losses(replace(solver, path=partial(_leaking_path, solver, whole)), compared)
    score, spread, power = ("log_loss", 1.0, 1) if settings.classes else ("rmse", whole.moments.std[-1], 0.5)
    models = [_both_ways(float(spread), a, honest[a] ** power, leaked[a] ** power) for a in compared]
    return Leak(settings.scaler, _shifts(whole, folds, columns), score, tuple(models))


def _both_ways(spread: float, alpha: float, honest: float, leaked: float) -> BothWays:
    if not 0 < spread * spread < math.inf:
        return BothWays(alpha, math.nan, math.nan, None)
    noticeable = honest > _PERFECT * spread and abs(leaked - honest) > _NO_CHANGE * honest
    return BothWays(alpha, honest, leaked, leaked / honest - 1 if noticeable else 0.0)


def _leaking_path(solver: Solver, whole: Problem, fold: Problem, alphas: Floats) -> Iterable[Predictor]:
    """With the scaling of all the rows. Features match by name, since a fold may pool other levels."""
    places = _places(whole)
    centre, scale = fold.scaling.centre.copy(), fold.scaling.scale.copy()
    for j, name in enumerate(fold.sample.table.names):
        if name in places:
            centre[j], scale[j] = whole.scaling.centre[places[name]], whole.scaling.scale[places[name]]
    with np.errstate(over="ignore"):
        scale = np.minimum(scale, fold.scaling.scale * _MOST_STRETCH)
    fold.scaling = replace(fold.scaling, centre=centre, scale=scale)
    return solver.path(fold, alphas)


def _shifts(whole: Problem, folds: Folds, columns: Sequence[str]) -> tuple[Shift, ...]:
    everywhere = _statistics(whole, columns)
    largest = {
        name: Shift(name, centre, centre, scale, scale) for name, (centre, scale) in everywhere.items()
    }
    for split in folds:
        fold = Problem(split.train, whole.settings, type(whole.moments))
        for name, (centre, scale) in _statistics(fold, columns).items():
            shift = replace(largest[name], training_centre=centre, training_scale=scale)
            largest[name] = max(largest[name], shift, key=lambda each: each.size)
    return tuple(sorted(largest.values(), key=lambda each: -each.size))


def _statistics(problem: Problem, columns: Sequence[str]) -> dict[str, tuple[float, float]]:
    places, scaling = _places(problem), problem.scaling
    # The scale of 1 that a constant column is given says nothing of its spread.
    figures = list(zip(scaling.centre.tolist(), (scaling.scale * ~scaling.constant).tolist(), strict=True))
    return {name: figures[places[name]] for name in columns if name in places}


def _places(problem: Problem) -> dict[str, int]:
    return {name: j for j, name in enumerate(problem.sample.table.names)}
