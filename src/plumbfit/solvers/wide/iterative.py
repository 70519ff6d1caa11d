"""For many rows and many columns: conjugate gradients, with vectors as long as the shorter side."""

import math

import numpy as np

from plumbfit.rows import Floats
from plumbfit.rows.arrays import ROUNDOFF
from plumbfit.solvers.krylov import conjugate_gradients
from plumbfit.solvers.wide.method import Answer, Path, Step, dual_residual, in_batches, moved_by_dual
from plumbfit.solvers.wide.shifted import shifted_solutions
from plumbfit.solvers.wide.system import System

# Held-out losses then agree with exact ones far more closely than those of neighbouring alphas do.
_PATH_TOLERANCE = 1e-8
# An answer that was cut short this near still ranks its alpha rightly.
_NEAR_ENOUGH = 1e-5
# Both are relative to the largest column's pull. They tighten where some column is smaller by more than this.
_EVEN = 1e3
# The products square that ratio. Past this, their rounding hides the small columns at any tolerance.
_MOST_UNEVEN = 1e7


class Iterative:
    name = "cg"

    def __init__(self, system: System) -> None:
        self._system = system
        self._few_rows = len(system.y) < system.problem.width

    def improved(self, answer: Answer | None, alpha: float, aim: float, limit: int) -> Step:
        # With no penalty, the rows' system has no solution unless the fit is perfect.
        side = self._by_rows if self._few_rows and alpha else self._by_columns
        return side(answer, alpha, aim, limit)

    def path(self, alphas: Floats, limit: int) -> Path:
        system = self._system
        product = system.kernel_times if self._few_rows else system.gram_times
        right = system.y if self._few_rows else system.transposed_times(system.y)
        ratio = system.stretch.max(initial=0.0) / system.stretch.min(initial=math.inf)
        unevenness = max(ratio / _EVEN, 1.0)
        solutions, left = shifted_solutions(product, right, alphas, _PATH_TOLERANCE / unevenness, limit)
        batches = iter(in_batches(system, solutions))
        batches = map(system.transposed_times, batches) if self._few_rows else batches
        return Path(batches, alphas[(left > _NEAR_ENOUGH / unevenness) | (ratio > _MOST_UNEVEN)])

    def unreachable(self) -> Floats:
        return np.empty((len(self._system.y), 0))

    def _by_rows(self, answer: Answer | None, alpha: float, aim: float, limit: int) -> Step:
        system = self._system
        right, known = dual_residual(system, answer, alpha), 0.0 if answer is None else answer.b.dot(answer.b)

        def is_done(u: Floats, residual: Floats) -> bool:
            squared_size = known or u.dot(right) - alpha * u.dot(u)  # Of `b`: it is `u' M M' u`.
            return bool(residual.dot(residual) <= 4 * alpha * aim**2 * squared_size)

        # Weights, and rows with few or many entries, make the diagonal uneven.
        diagonal = system.kernel_diagonal() + alpha
        change, iterations = conjugate_gradients(
            lambda u: system.kernel_times(u) + alpha * u, right, lambda left: left / diagonal, is_done, limit
        )
        return Step(moved_by_dual(system, answer, system.centred(change)), iterations)

    def _by_columns(self, answer: Answer | None, alpha: float, aim: float, limit: int) -> Step:
        system = self._system
        start = np.zeros(len(system.stretch)) if answer is None else answer.b
        residual = system.y if answer is None else system.y - system.times(start, careful=True)
        right = system.transposed_times(residual, careful=True) - alpha * start
        # Going on below the gradient's own rounding would only add directions that the rows do not span.
        noise = ROUNDOFF * system.size * math.sqrt(system.y.dot(system.y))

        def is_done(change: Floats, gradient: Floats) -> bool:
            return bool(np.linalg.norm(gradient) <= max(alpha * aim * np.linalg.norm(start + change), noise))

        diagonal = system.stretch**-2 + alpha
        change, iterations = conjugate_gradients(
            lambda b: system.gram_times(b) + alpha * b, right, lambda left: left / diagonal, is_done, limit
        )
        return Step(Answer(start + change), iterations)
