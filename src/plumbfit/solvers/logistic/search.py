"""The one minimising loop: a step from some model of the objective, shortened until the objective falls.

A search never reads a row. It yields each point that it wants to know about, and is sent the cost and its
gradient there, so any number of searches can share each pass.
"""

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np

from plumbfit.rows import Floats
from plumbfit.rows.arrays import ROUNDOFF
from plumbfit.solvers.logistic.design import Design
from plumbfit.solvers.penalty import Penalty

_ARMIJO = 1e-4
# Steps too small for the objective to notice are taken on trust, until this many in a row gain nothing.
_MOST_IDLE, _IDLE_SHARE = 2, 0.9
_SHORTEST = 2.0**-60
_ROUNDINGS_IN_COST = 256


class Steps(Protocol):
    def __call__(self, theta: Floats, gradient: Floats, last_length: float) -> Floats:
        """The step from `theta`, given the smooth part's gradient and the share taken of the last step."""


@dataclass(frozen=True, eq=False)
class Aim:
    """When a search may stop."""

    tolerance: float
    """For the relative error of the coefficients, as the lengths of the steps foretell it."""
    max_iter: int
    for_check: bool = False
    """Whether the answer has to be provable, and not just near."""
    is_endless: Callable[[Floats, Floats], bool] = lambda theta, step: False
    """Whether a point and its step prove that there is no minimum."""


@dataclass(frozen=True, eq=False)
class Outcome:
    theta: Floats
    iterations: int
    ending: Literal["converged", "exhausted", "endless"]


Search = Generator[Floats, tuple[float, Floats], Outcome]


def search(theta: Floats, penalty: Penalty, steps: Steps, aim: Aim, columns: int) -> Search:
    """Minimise from `theta`, whose first `columns` entries in each equation are slopes."""
    cost, gradient = yield theta
    length, last_size, least_gain, idle = 1.0, 0.0, math.inf, 0
    for iteration in range(1, aim.max_iter + 1):
        gradient = gradient + penalty.pull(theta)
        step = steps(theta, gradient, length)
        gain = -penalty.rise_of_corners(theta, step) - float(np.vdot(gradient, step))
        noise = _ROUNDINGS_IN_COST * ROUNDOFF * (cost + cost**0.5 * np.abs(theta).sum())
        idle = idle + 1 if _IDLE_SHARE * least_gain <= abs(gain) <= noise else 0
        least_gain, size = min(least_gain, abs(gain)), _relative_size(step, theta, columns)
        # Steps shrink faster and faster, so the next one is unlikely to be over twice what the trend says.
        if (
            size * min(2 * size / last_size, 1.0) if last_size else size
        ) <= aim.tolerance or idle > _MOST_IDLE:
            return Outcome(theta + step, iteration, "converged")
        if aim.is_endless(theta, step):
            return Outcome(theta, iteration, "endless")
        last_size, length, before = size, 1.0, cost + penalty(theta)
        while True:
            trial = theta + length * step
            cost, gradient = yield trial
            rise = cost + penalty(trial) - before
            if rise <= noise - _ARMIJO * length * gain:
                break
            if length < _SHORTEST:
                return Outcome(theta, iteration, "converged")
            # The bottom of the parabola through what is known, within limits.
            length *= min(max(length * gain / (2 * (rise + length * gain)), 0.1), 0.5) if gain > 0 else 0.1
            last_size = 0.0
        theta = trial
    return Outcome(theta, aim.max_iter, "exhausted")


def _relative_size(step: Floats, theta: Floats, columns: int) -> float:
    """Slopes are measured against their own size, and intercepts against at least a unit of log odds."""
    moved, slopes = step[:, :columns], theta[:, :columns]
    change, size = float(np.vdot(moved, moved)), float(np.vdot(slopes, slopes))
    in_slopes = change / max(size, change) if change else 0.0
    return math.sqrt(max(in_slopes, float(np.vdot(step, step)) / max(size, 1.0)))


def run(design: Design, searches: Sequence[Search]) -> list[Outcome]:
    """Advance the searches side by side, with one pass over the rows for each round."""
    points = {number: next(each) for number, each in enumerate(searches)}
    outcomes: dict[int, Outcome] = {}
    while points:
        costs, gradients = design.evaluate(np.array(list(points.values())))
        for number, cost, gradient in zip(list(points), costs.tolist(), gradients, strict=True):
            try:
                points[number] = searches[number].send((cost, gradient))
            except StopIteration as finished:
                outcomes[number] = finished.value
                del points[number]
    return [outcomes[number] for number in range(len(searches))]


def minimised(design: Design, theta: Floats, penalty: Penalty, steps: Steps, aim: Aim) -> Outcome:
    """One search by itself."""
    return run(design, [search(theta, penalty, steps, aim, design.columns)])[0]


def follow(alphas: Floats, start: Floats, fit: Callable[[int, Floats], Outcome]) -> Iterator[Outcome]:
    """Fit falling alphas in turn, each from where the last two answers point."""
    older = last = start
    for position, alpha in enumerate(alphas):
        start = last
        if position > 1 and alphas[position - 2] > alphas[position - 1] > alpha > 0:
            before, now = np.diff(np.log(alphas[position - 2 : position + 1]))
            start = np.where(last == 0, 0.0, last + min(now / before, 1.0) * (last - older))
        outcome = fit(position, start)
        older, last = last, outcome.theta
        yield outcome
