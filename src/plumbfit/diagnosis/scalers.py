"""The scalers side by side: what each would mean for gradient descent."""

from dataclasses import dataclass, replace

from plumbfit.diagnosis.terrain import SIDE_BY_SIDE, Terrain
from plumbfit.diagnosis.updates import updates_to_reach


@dataclass(frozen=True)
class Outlook:
    """Gradient descent under one scaler. Every figure is None if it was `skipped`."""

    condition_number: float | None = None
    critical_learning_rate: float | None = None
    best_learning_rate: float | None = None
    learning_rate: float | None = None
    """The one that `iterations` and `diverges` are for."""
    iterations: float | None = None
    """Updates to reach the tolerance: inf if it never is. A classifier has an estimate, or None."""
    diverges: bool | None = None
    skipped: str | None = None


def compare_scalers(terrain: Terrain, learning_rate: float | str, tol: float) -> dict[str, Outlook]:
    return {
        scaler: _outlook(terrain, scaler, learning_rate, tol)
        if scaler in terrain.landscapes
        else Outlook(skipped=terrain.obstacles[scaler])
        for scaler in SIDE_BY_SIDE
    }


def _outlook(terrain: Terrain, scaler: str, learning_rate: float | str, tol: float) -> Outlook:
    spectrum = terrain.landscapes[scaler].spectrum
    critical = spectrum.critical_learning_rate / terrain.curving
    best = spectrum.best_learning_rate / terrain.curving
    rate = best if learning_rate == "auto" else float(learning_rate)
    outlook = Outlook(spectrum.condition_number, critical, best, rate)
    if (near := terrain.near_the_answer(scaler)) is None:
        return outlook
    landscape, multiple = near
    step, goal = rate * multiple, tol / multiple / landscape.gradient_unit
    updates = updates_to_reach(goal, landscape.spectrum, landscape.bottom, step)
    return replace(outlook, iterations=updates, diverges=landscape.diverges(step))
