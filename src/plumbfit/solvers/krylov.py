"""Methods that know a symmetric semi-definite matrix `K` only by its products with vectors."""

import math
from collections.abc import Callable

import numpy as np

from plumbfit.rows import Floats
from plumbfit.rows.arrays import ROUNDOFF, norm

Product = Callable[[Floats], Floats]

_MOST_LANCZOS_STEPS = 200
_LANCZOS_STEPS_PER_LOOK = 8
# A Ritz value that holds less of the starting vector than this grew out of rounding.
_LEAST_SHARE = 2.0**-26


def conjugate_gradients(
    product: Product,
    right: Floats,
    ease: Product,
    is_done: Callable[[Floats, Floats], bool | np.bool_],
    limit: int,
    flat: float = 0.0,
) -> tuple[Floats, int]:
    """The `x` of `K x = right`, from zeros, and the products taken. `ease` is near the inverse of `K`.

    It stops when `is_done(x, residual)`, when rounding takes over, or on meeting a direction that has under
    `flat` of the curvature that `ease` foresees.
    """
    x, residual, direction = np.zeros(len(right)), right.copy(), np.zeros(len(right))
    floor, before, foreseen = ROUNDOFF**2 * right.dot(right), math.inf, 0.0
    for taken in range(limit):
        if is_done(x, residual) or not residual.dot(residual) > floor:
            return x, taken
        eased = ease(residual)
        now = residual.dot(eased)
        foreseen = now + (now / before) ** 2 * foreseen
        direction *= now / before
        direction += eased
        image = product(direction)
        curvature, before = direction.dot(image), now
        if not flat * foreseen < curvature < math.inf:
            return x, taken + 1
        x += now / curvature * direction
        residual -= now / curvature * image
    return x, limit


def extreme_eigenvalue(product: Product, start: Floats, *, largest: bool, tolerance: float) -> float:
    """By Lanczos's method, among the directions that `start` has a part in, once it has stopped moving."""
    vector, previous = start / norm(start), np.zeros(len(start))
    matrix, coupling, value = np.zeros((_MOST_LANCZOS_STEPS + 1,) * 2), 0.0, math.nan
    for step in range(_MOST_LANCZOS_STEPS):
        image = product(vector) - coupling * previous
        matrix[step, step] = image.dot(vector)
        image -= matrix[step, step] * vector
        matrix[step + 1, step] = coupling = norm(image)
        exhausted = coupling <= _LEAST_SHARE * matrix[step, step]
        if exhausted or (step + 1) % _LANCZOS_STEPS_PER_LOOK == 0:
            values, vectors = np.linalg.eigh(matrix[: step + 1, : step + 1])
            last, value = value, values[-1] if largest else values[np.abs(vectors[0]) > _LEAST_SHARE][0]
            if exhausted or abs(value - last) <= tolerance * value:
                break
        vector, previous = image / coupling, vector
    return float(value)
