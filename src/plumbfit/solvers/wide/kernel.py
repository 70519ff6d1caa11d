"""For few rows: `b = M' u`, where `(M M' + alpha) u = y` is solved directly."""

from functools import cached_property

import numpy as np

from plumbfit.rows import Floats
from plumbfit.rows.arrays import ROUNDOFF
from plumbfit.solvers.wide.method import Answer, Path, Step, dual_residual, in_batches, moved_by_dual
from plumbfit.solvers.wide.system import System

# The rounding of the kernel's eigenvalues, relative to its trace before centring.
_KERNEL_NOISE = 32 * ROUNDOFF
# As for the exact solver, a direction this thin beside the columns' own size is one that they do not span.
_ROW_NOISE = 1024 * ROUNDOFF
# Each refinement multiplies the error by the noise over alpha.
_LEAST_ALPHA_OVER_NOISE = 2**10


class Kernel:
    name = "dual"

    def __init__(self, system: System) -> None:
        self._system, self._noise = system, _KERNEL_NOISE * system.size**2
        self._matrix = system.kernel()
        if system.problem.settings.intercept:
            # Nothing has a part along the intercept's direction, so it may have an ordinary eigenvalue.
            self._matrix += np.outer(system.roots, system.roots) * (
                self._matrix.trace() / len(system.y) or 1.0
            )

    def improved(self, answer: Answer | None, alpha: float, aim: float, limit: int) -> Step:
        right = dual_residual(self._system, answer, alpha)
        if alpha > _LEAST_ALPHA_OVER_NOISE * self._noise:
            change = np.asarray(np.linalg.solve(self._matrix + alpha * np.eye(len(right)), right), np.float64)
        else:
            change = self._solutions(right, np.array([alpha]))[0]
        return Step(moved_by_dual(self._system, answer, change), 1)

    def path(self, alphas: Floats, limit: int) -> Path:
        batches = in_batches(self._system, self._solutions(self._system.y, alphas))
        return Path(map(self._system.transposed_times, batches), alphas[:0])

    def unreachable(self) -> Floats:
        """The kernel squares what is thin, so only the rows can tell its zeros from its noise."""
        system, (values, vectors) = self._system, self._spectrum
        thin = vectors[:, values <= self._noise]
        if not thin.size:
            return thin
        batches = map(system.transposed_times, in_batches(system, thin.T))
        sizes = np.concatenate([np.linalg.norm(batch, axis=1) for batch in batches])
        return np.asarray(thin[:, sizes <= _ROW_NOISE * system.size])

    @cached_property
    def _spectrum(self) -> tuple[Floats, Floats]:
        values, vectors = np.linalg.eigh(self._matrix)
        return np.maximum(values, 0.0), vectors

    def _solutions(self, right: Floats, alphas: Floats) -> Floats:
        values, vectors = self._spectrum
        shifted = values + alphas[:, None]
        return np.asarray(
            (right.dot(vectors) / np.where(shifted > self._noise, shifted, np.inf)).dot(vectors.T)
        )
