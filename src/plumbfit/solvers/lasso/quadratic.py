"""Minimising `b'Hb/2 - c'b + thresholds @ abs(b)` for a dense semi-definite `H`, exactly."""

from dataclasses import dataclass

import numpy as np

from plumbfit.rows import Floats
from plumbfit.rows.arrays import ROUNDOFF

# Each coefficient enters and leaves a few times at most, so only a cycle born of rounding reaches this.
_STEPS_PER_COEFFICIENT = 50
# Up to here numpy takes a few milliseconds for a path, where numba takes half a second to load.
_FEW_COEFFICIENTS = 24
_MOST_CONDITION = 1e6
# Changing all the wrong signs at once can cycle. Changing only the last cannot (Murty, 1974).
_BOLD_ROUNDS, _MOST_ROUNDS = 8, 40
# Rounding errors mostly cancel, so a sum is off by a few roundings of its terms' total size.
_NOISE = 16 * ROUNDOFF


@dataclass(frozen=True, eq=False)
class Minimum:
    point: Floats
    """For a path, one row for each penalty."""
    iterations: int
    converged: bool


def minimise(
    hessian: Floats, linear: Floats, thresholds: Floats, start: Floats, max_iter: int | None = None
) -> Minimum:
    """The minimiser, with exact zeros. Among equals, one whose columns are independent."""
    found = minimise_along(hessian, linear, np.zeros((1, len(start))), thresholds[None], start, max_iter)
    return Minimum(found.point[0], found.iterations, found.converged)


def minimise_along(
    hessian: Floats,
    linear: Floats,
    diagonals: Floats,
    thresholds: Floats,
    start: Floats,
    max_iter: int | None = None,
) -> Minimum:
    """A minimiser for each row of `thresholds`, with that row of `diagonals` added to the Hessian's.

    Each starts from the one before, and may take `max_iter` sweeps and steps.
    """
    width = len(start)
    limit = _STEPS_PER_COEFFICIENT * (width + 1) if max_iter is None else int(max_iter)
    found = (
        _pivoted(hessian, linear, diagonals, thresholds, start) if 0 < width <= _FEW_COEFFICIENTS else None
    )
    if found and found.iterations <= limit:
        return found
    from plumbfit.solvers.lasso.active_set import follow

    return Minimum(*follow(hessian, linear, diagonals, thresholds, start, limit))


def _pivoted(
    hessian: Floats, linear: Floats, diagonals: Floats, thresholds: Floats, start: Floats
) -> Minimum | None:
    """Solve for guessed signs and mend the wrong ones, for all the penalties at once.

    None if the Hessian is nearly singular, or the signs do not settle.
    """
    values, unit = np.linalg.eigvalsh(hessian), np.eye(len(start))
    if not (values[0] + diagonals.min()) * _MOST_CONDITION > values[-1]:
        return None
    points, signs = np.zeros(thresholds.shape), np.tile(np.sign(start), (len(thresholds), 1))
    left = np.arange(len(points))
    for done in range(_MOST_ROUNDS):
        own, limits = signs[left], thresholds[left]
        used = (own != 0) | (limits == 0)
        systems = hessian * (used[:, None] & used[..., None])
        systems += unit * np.where(used, diagonals[left], 1.0)[:, None]
        b = points[left] = np.linalg.solve(systems, ((linear - limits * own) * used)[..., None])[..., 0] + 0.0
        pull = linear - b.dot(hessian)
        noise = _NOISE * (np.abs(linear) + np.abs(b).dot(np.abs(hessian)))
        wrong = np.where(used, (b * own < 0) & (limits > 0), np.abs(pull) > limits + noise)
        if done >= _BOLD_ROUNDS:
            wrong &= wrong.cumsum(axis=1) == wrong.sum(axis=1, keepdims=True)
        signs[left] = np.where(wrong, np.sign(pull) * ~used, own)
        if not len(left := left[wrong.any(axis=1)]):
            return Minimum(points, done, True)
    return None
