"""Methods that know a symmetric semi-definite matrix `K` only by its products with vectors."""

import math
from collections.abc import Callable

import numpy as np

from plumbfit.rows import Floats, Index
from plumbfit.rows.arrays import ROUNDOFF, norm
from plumbfit.summary.compiled import compiled, in_parts

Product = Callable[[Floats], Floats]

_MOST_LANCZOS_STEPS = 200
_LANCZOS_STEPS_PER_LOOK = 8
# A Ritz value that holds less of the starting vector than this grew out of rounding.
_LEAST_SHARE = 2.0**-26


def conjugate_gradients(
    product: Product,
    right: Floats,
    diagonal: Floats,
    is_done: Callable[[Floats, Floats], bool | np.bool_],
    limit: int,
    flat: float = 0.0,
) -> tuple[Floats, int]:
    """The `x` of `K x = right`, from zeros, and the products taken. `diagonal` is a preconditioner.

    It stops when `is_done(x, residual)`, when rounding takes over, or on meeting a direction that has under
    `flat` of the curvature that the diagonal gives it.
    """
    x, residual, direction = np.zeros(len(right)), right.copy(), np.zeros(len(right))
    floor, before = ROUNDOFF**2 * right.dot(right), math.inf
    for taken in range(limit):
        if is_done(x, residual) or not residual.dot(residual) > floor:
            return x, taken
        eased = residual / diagonal
        now = residual.dot(eased)
        direction *= now / before
        direction += eased
        image = product(direction)
        curvature, before = direction.dot(image), now
        if not (flat and flat * direction.dot(diagonal * direction)) < curvature < math.inf:
            return x, taken + 1
        x += now / curvature * direction
        residual -= now / curvature * image
    return x, limit


def shifted_solutions(
    product: Product, right: Floats, shifts: Floats, tolerance: float, limit: int
) -> tuple[Floats, Floats]:
    """The `x` of `(K + shift) x = right`, a row for each shift, and each one's residual relative to `right`.

    Every shift's residual is a multiple of the smallest shift's, so one run of conjugate gradients serves all
    (Jegerlehner, 1996). Each stops once that is within `tolerance`, or after `limit` steps.
    """
    least, size = shifts.min(), norm(right)
    solutions, directions = np.zeros((len(shifts), len(right))), np.tile(right, (len(shifts), 1))
    residual, direction, squares = right.copy(), right.copy(), right.dot(right)
    multiple, ratio, lag = np.ones(len(shifts)), np.ones(len(shifts)), 0.0
    left = np.full(len(shifts), float(size > 0))
    for _ in range(limit):
        if not len(running := np.flatnonzero(left > tolerance)):
            break
        image = product(direction) + least * direction
        step = squares / direction.dot(image)
        residual -= step * image
        carry = residual.dot(residual) / squares
        direction, squares = residual + carry * direction, squares * carry
        ratio = 1 / (1 + step * (shifts - least) + step * lag * (1 - ratio))
        multiple, lag = multiple * ratio, carry / step
        _advance_all(
            solutions, directions, residual, running, np.array([step * ratio, carry * ratio**2, multiple])
        )
        left[running] = multiple[running] * math.sqrt(squares) / size
    return solutions, left


def _advance_all(
    solutions: Floats, directions: Floats, residual: Floats, running: Index, terms: Floats
) -> None:
    def work(first: int, last: int) -> None:
        _advance(solutions, directions, residual, running[first:last], terms)

    list(in_parts(work, len(running), len(running) * len(residual)))


@compiled
def _advance(solutions: Floats, directions: Floats, residual: Floats, running: Index, terms: Floats) -> None:
    for shift in running:
        x, direction = solutions[shift], directions[shift]
        step, carry, multiple = terms[0, shift], terms[1, shift], terms[2, shift]
        for i in range(len(residual)):
            x[i] += step * direction[i]
            direction[i] = multiple * residual[i] + carry * direction[i]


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
