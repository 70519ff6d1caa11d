"""What every gradient descent shares: the loop, the rules for stopping, and the finding if it falls short."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

import numpy as np

from plumbfit.findings import Finding, fitting
from plumbfit.rows import Flags, Floats
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.solution import VERIFIED_WITHIN
from plumbfit.solvers.spectrum import Spectrum

NAME = "gd"
DEFAULT_MAX_ITER = 100_000
AIM = VERIFIED_WITHIN / 2
"""The check adds its own rounding to the error that a descent foresees."""

# A diverging run is followed this far, to show its cost curve, and dropped long before it overflows.
_BLOWN_UP = 1e12


class Leg(NamedTuple):
    """Successive points of a descent, one a row. Only the measure that the stopping rule needs is taken."""

    points: Floats
    costs: Floats
    """In any unit."""
    steepness: Callable[[], Floats]
    """Each point's largest absolute gradient entry, in the units of `tol`."""
    expected_error: Callable[[], Floats]
    """What the check is expected to make of each point."""

    @classmethod
    def at(
        cls, point: Floats, cost: float, steepness: Callable[[], float], error: Callable[[], float]
    ) -> "Leg":
        """A single point, for a descent that makes a pass for each update."""
        return cls(
            point[None], np.array([cost]), lambda: np.array([steepness()]), lambda: np.array([error()])
        )


@dataclass(frozen=True, eq=False)
class Run:
    rate: float
    theta: Floats
    costs: Floats
    """Before the first update and after each one."""
    ending: Literal["stopped", "exhausted", "diverged"]


class Surface(Protocol):
    """An objective as gradient descent meets it."""

    @property
    def problem(self) -> Problem: ...

    @property
    def spectrum(self) -> Spectrum:
        """Of the Hessian. The learning rates need only its two extreme values."""

    def diverges(self, rate: float) -> bool:
        """Whether this rate is known never to settle."""

    def trajectory(self, rate: float) -> Iterator[Leg]:
        """The points `theta -= rate * gradient(theta)`, starting with the zeros and never ending."""

    def updates_needed(self, run: Run) -> float:
        """About how many more would meet the stopping rule: 0 if only rounding is in the way, or inf."""


def descend(surface: Surface, default_max_iter: int = DEFAULT_MAX_ITER) -> Run:
    settings = surface.problem.settings
    automatic = settings.learning_rate == "auto"
    rate = surface.spectrum.best_learning_rate if automatic else float(settings.learning_rate)
    unstable, left = surface.diverges(rate), (settings.max_iter or default_max_iter) + 1
    history: list[Floats] = []
    with np.errstate(over="ignore", invalid="ignore"):
        for leg in surface.trajectory(rate):
            if unstable:
                ends = ~(leg.costs <= _BLOWN_UP * (history[0] if history else leg.costs)[0])[:left]
            else:
                ends = _meets_stopping_rule(leg, settings.tol)[:left]
            # The first point to end the run is kept, unless it is past all bounds.
            count = int(ends.argmax()) + (not unstable) if ends.any() else len(ends)
            history.append(leg.costs[:count])
            if count:
                theta = leg.points[count - 1]
            left -= count
            if ends.any() or not left:
                break
    costs = np.concatenate(history)
    return Run(rate, theta, costs, "diverged" if unstable else "stopped" if ends.any() else "exhausted")


def _meets_stopping_rule(leg: Leg, tol: float | None) -> Flags:
    return leg.expected_error() <= AIM if tol is None else leg.steepness() < tol


def serves_a_fold(surface: Surface, run: Run, alpha: float) -> bool:
    """Whether the run did not diverge. One that more updates would change is noted as unfinished."""
    surface.problem.note_unfinished(alpha, run.ending == "exhausted" and surface.updates_needed(run) > 0)
    return run.ending != "diverged"


def verdict(surface: Surface, run: Run, bound: float) -> tuple[float, tuple[Finding, ...]]:
    """The error bound to report, given the check's, and the reason if that does not verify the answer."""
    settings, spectrum = surface.problem.settings, surface.spectrum
    if run.ending == "diverged":
        critical, best = spectrum.critical_learning_rate, spectrum.best_learning_rate
        # Such a run may have been cut short near the answer, but no answer can be expected of it.
        return max(bound, 1.0), (
            fitting.diverged(run.rate, critical, best, scaled=settings.scaler != "none"),
        )
    if bound <= VERIFIED_WITHIN:
        return bound, ()
    if run.ending == "stopped" and settings.tol:
        return bound, (fitting.stopped_early(settings.tol, bound),)
    more = 0 if run.ending == "stopped" else surface.updates_needed(run)
    if not more:
        return bound, (fitting.unverified(bound),)
    return bound, (
        fitting.out_of_updates(len(run.costs) - 1, more, bound, well_scaled=settings.scaler == "zscore"),
    )
