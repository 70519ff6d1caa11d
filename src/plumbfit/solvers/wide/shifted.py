"""Conjugate gradients for many multiples of the identity added to one matrix."""

import math

import numpy as np

from plumbfit.rows import Floats, Index
from plumbfit.rows.arrays import norm
from plumbfit.solvers.krylov import Product
from plumbfit.summary.compiled import compiled, in_parts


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
