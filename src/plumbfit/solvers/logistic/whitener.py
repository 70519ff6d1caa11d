"""The inverse of the objective's Hessian, as a factor."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plumbfit.rows import Floats
from plumbfit.rows.arrays import ROUNDOFF, SMALLEST, norm
from plumbfit.solvers import triangular
from plumbfit.solvers.logistic.design import Design

MOST_FORMED = 5000
"""The most coefficients of a wide table whose Hessian is ever formed."""

# Rounding can leave a Hessian indefinite by a few roundings for each row, so the first of these is nearly
# always enough. The last suits any matrix with a unit diagonal.
_NUDGES = (0.0, 2.0**-40, 2.0**-30, 2.0**-15, 1.0)


@dataclass(frozen=True, eq=False)
class Whitener:
    """`W` with `W' H W = I`, nearly, for flattened points. `H` is `hessian` in the coordinates of `basis`."""

    hessian: Floats
    basis: Floats | None = None
    """Its columns are directions in one equation, or in all of them."""

    @cached_property
    def inner(self) -> Floats:
        """`W` in the coordinates of the basis."""
        length = np.sqrt(np.maximum(self.hessian.diagonal(), SMALLEST**0.5))
        unit = self.hessian / length / length[:, None]
        for nudge in _NUDGES:
            unit.flat[:: len(unit) + 1] = 1.0 + nudge
            try:
                return np.asarray(triangular.inverse(np.linalg.cholesky(unit).T) / length[:, None])
            except np.linalg.LinAlgError:
                continue
        return np.diag(1 / length)

    @cached_property
    def matrix(self) -> Floats:
        if self.basis is None:
            return self.inner
        size = len(self.inner)
        return (self.basis @ self.inner.reshape(-1, self.basis.shape[1], size)).reshape(-1, size)


class Hessian:
    """The cost's Hessian on some rows. It remembers where it was last measured."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self._last: tuple[Floats, Floats | None, Floats] | None = None

    def at(self, theta: Floats, basis: Floats | None = None, within: float = 0.0) -> Floats:
        """Or at a point `within` that distance. With a basis, rows are brought into it before squaring."""
        if self._last is None or self._last[1] is not basis or norm(theta - self._last[0]) > within:
            self._last = theta, basis, self.design.hessian(theta, basis)
        return self._last[2].copy()

    def whitener(self, theta: Floats, ridge: Floats, basis: Floats | None, within: float = 0.0) -> Whitener:
        """Of the objective's Hessian."""
        design, hessian = self.design, self.at(theta, basis, within)
        if basis is None:
            penalty, bordered = np.diag(ridge * ridge), None
        else:
            bordered = np.zeros((design.shape[1], basis.shape[1] + design.intercept))
            bordered[: len(basis), : basis.shape[1]], bordered[len(basis) :, -1] = basis, 1.0
            penalty = (bordered.T * (ridge * ridge)).dot(bordered)
        count, size = design.equations, len(penalty)
        blocks = hessian.reshape(count, size, count, size)
        if count > 1:
            pin_shifts(blocks, np.arange(size))
        for equation in range(count):
            blocks[equation, :, equation] += penalty
        return Whitener(hessian, bordered)


def pin_shifts(blocks: Floats, entries: np.ndarray) -> None:
    """Adding the same to an entry of every equation changes no probability, so the cost is flat that way.

    Curvature added there makes the Hessian definite. It moves no answer that sums to 0 over the classes.
    """
    diagonal = np.einsum("kjkj->j", blocks)[entries]
    blocks[:, entries, :, entries] += (diagonal / len(blocks) ** 2 + ROUNDOFF**2)[:, None, None]
