"""Gradient descent's cost curves and contours for least squares, from the closed form."""

from dataclasses import dataclass

import numpy as np

from plumbfit.diagnosis.terrain import Terrain
from plumbfit.model.estimates import INTERCEPT
from plumbfit.rows import Floats, Index
from plumbfit.rows.arrays import is_extreme
from plumbfit.solvers.landscape import Landscape
from plumbfit.solvers.spectrum import Spectrum

STEPS_ON_CONTOURS = 30
_POINTS = 150
_FEWEST_UPDATES, _MOST_UPDATES = 100, 10**12
# This many updates for each unit of the condition number leave a curve flat.
_UPDATES_PER_CONDITION = 20
_UPDATES_NEAR_CRITICAL = 40


@dataclass(frozen=True, eq=False)
class Curve:
    updates: Index
    costs: Floats


@dataclass(frozen=True, eq=False)
class Bowl:
    """The cost over two coefficients, with the others held at their best, and a descent within it."""

    names: tuple[str, ...]
    hessian: Floats
    bottom: Floats
    path: Floats
    condition_number: float


@dataclass(frozen=True, eq=False)
class Scenery:
    by_scaler: dict[str, Curve]
    """Each at its best learning rate."""
    scaler: str
    """That of the scaled bowl and of the curves near the critical rate."""
    critical_learning_rate: float
    near_critical: dict[float, Curve]
    """By multiple of the critical rate."""
    least_cost: float
    bowls: dict[str, Bowl]


def survey(terrain: Terrain) -> Scenery | None:
    """None for a classifier, and where there are no landscapes or the costs could leave float64."""
    landscapes, settings = terrain.landscapes, terrain.problem.settings
    if settings.classes or settings.scaler not in landscapes or is_extreme(terrain.problem.reach[-1:]):
        return None
    own = landscapes[settings.scaler]
    critical, early = own.spectrum.critical_learning_rate, np.arange(_UPDATES_NEAR_CRITICAL + 1)
    slowest = max(each.spectrum.condition_number for each in landscapes.values())
    updates = spaced(int(np.clip(slowest * _UPDATES_PER_CONDITION, _FEWEST_UPDATES, _MOST_UPDATES)))
    compared = ("none", "zscore" if settings.scaler == "none" else settings.scaler)
    pair = _telling_pair(own)
    return Scenery(
        {name: _curve(each, each.spectrum.best_learning_rate, updates) for name, each in landscapes.items()},
        settings.scaler,
        critical,
        {multiple: _curve(own, multiple * critical, early) for multiple in (0.9, 1.1)},
        float(own.problem.cost(own.mean_squares(own.bottom))),
        {name: _bowl(landscapes[name], pair) for name in compared if name in landscapes and len(pair) == 2},
    )


def spaced(last: int) -> Index:
    """Counts from 1 to `last`, even on a logarithmic axis."""
    return np.unique(np.geomspace(1, last, _POINTS).round().astype(np.intp))


def _curve(landscape: Landscape, rate: float, updates: Index) -> Curve:
    points = landscape.bottom - landscape.spectrum.error_after(landscape.bottom, rate, updates)
    return Curve(updates, landscape.problem.cost(landscape.mean_squares(points)))


def _telling_pair(landscape: Landscape) -> Index:
    """The coefficient that matters most, and one that matters and is in an unlike unit; or the intercept."""
    problem, effects = landscape.problem, np.abs(landscape.curvature.minimiser)
    first, sizes = effects.argmax(), np.log(problem.moments.std[problem.active])
    telling = effects * (1 + np.abs(sizes - sizes[first]))
    telling[first] = np.inf
    order = np.argsort(-telling, kind="stable")
    return np.append(order, np.arange(landscape.size, len(landscape.bottom)))[:2]


def _bowl(landscape: Landscape, pair: Index) -> Bowl:
    problem, hessian = landscape.problem, landscape.hessian[np.ix_(pair, pair)]
    names = [*(problem.sample.table.names[j] for j in problem.active.tolist()), INTERCEPT]
    bottom = landscape.bottom[pair] * problem.target_unit
    values, vectors = np.linalg.eigh(hessian)
    spectrum = Spectrum(np.maximum(values[::-1], 0.0), vectors.T[::-1])
    path = bottom - spectrum.error_after(
        bottom, spectrum.best_learning_rate, np.arange(STEPS_ON_CONTOURS + 1)
    )
    return Bowl(tuple(names[j] for j in pair), hessian, bottom, path, spectrum.condition_number)
