"""What the ways of solving a `System` have in common."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from plumbfit.rows import Floats
from plumbfit.solvers.wide.system import System

# A batch of a path has a coefficient for each column and alpha, and then a prediction for each row and alpha.
_CELLS_IN_BATCH = 2**22


class Answer(NamedTuple):
    b: Floats
    dual: Floats | None = None
    """A `u` for which `b` is nearly `M' u`, if the method works with the rows."""


class Step(NamedTuple):
    answer: Answer
    iterations: int


class Path(NamedTuple):
    batches: Iterator[Floats]
    """Each has a `b` in each row."""
    unfinished: Floats
    """The alphas whose answers the limit on iterations cut short."""


class Method(Protocol):
    name: str

    def improved(self, answer: Answer | None, alpha: float, aim: float, limit: int) -> Step:
        """A first answer, or a better one, whose error bound should come within `aim`."""

    def path(self, alphas: Floats, limit: int) -> Path:
        """For alphas above 0."""

    def unreachable(self) -> Floats:
        """Orthonormal columns along which, as far as is known, no `M b` has any part."""


def dual_residual(system: System, answer: Answer | None, alpha: float) -> Floats:
    """`y - M b - alpha u`, which `(M M' + alpha) u` still lacks."""
    if answer is None or answer.dual is None:
        return system.y
    return system.centred(system.y - system.times(answer.b, careful=True) - alpha * answer.dual)


def moved_by_dual(system: System, answer: Answer | None, change: Floats) -> Answer:
    """Adding to `b`, and not making it afresh from `u`, leaves behind the rounding of earlier rounds."""
    b = system.transposed_times(change, careful=True)
    if answer is None or answer.dual is None:
        return Answer(b, change)
    return Answer(answer.b + b, answer.dual + change)


def in_batches(system: System, solutions: Floats) -> list[Floats]:
    size = max(
        _CELLS_IN_BATCH // max(system.problem.width, min(len(system.y), system.columns.rows.part_size)), 1
    )
    return np.split(solutions, range(size, len(solutions), size))
