"""The scalers side by side: what each would mean for gradient descent."""

from dataclasses import dataclass

from plumbfit.diagnosis.terrain import SIDE_BY_SIDE, Terrain
from plumbfit.diagnosis.updates import updates_to_reach
from plumbfit.solvers.landscape import Landscape


@dataclass(frozen=True)
class Outlook:
    """Gradient descent under one scaler. Every figure is None if it was `skipped`."""

    condition_number: float | None = None
    critical_learning_rate: float | None = None
    best_learning_rate: float | None = None
    learning_rate: float | None = None
    """The one that `iterations` and `diverges` are for."""
    iterations: float | None = None
    """Updates to reach the tolerance: inf if it never is, and None for a classifier, which has no formula."""
    diverges: bool | None = None
    skipped: str | None = None


def compare_scalers(terrain: Terrain, learning_rate: float | str, tol: float) -> dict[str, Outlook]:
    return {
        scaler: _outlook(terrain, terrain.landscapes[scaler], learning_rate, tol)
        if scaler in terrain.landscapes
        else Outlook(skipped=terrain.obstacles[scaler])
        for scaler in SIDE_BY_SIDE
    }


def _outlook(terrain: Terrain, landscape: Landscape, learning_rate: float | str, tol: float) -> Outlook:
    spectrum = landscape.spectrum
    critical = spectrum.critical_learning_rate / terrain.curving
    best = spectrum.best_learning_rate / terrain.curving
    rate = best if learning_rate == "auto" else float(learning_rate)
    if terrain.problem.settings.classes:  # Log loss flattens as it falls, so even a larger rate may settle.
        return Outlook(spectrum.condition_number, critical, best, rate)
    updates = updates_to_reach(tol / landscape.gradient_unit, spectrum, landscape.bottom, rate)
    return Outlook(spectrum.condition_number, critical, best, rate, updates, landscape.diverges(rate))
