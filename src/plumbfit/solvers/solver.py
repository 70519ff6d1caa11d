"""What every solver offers."""

from collections.abc import Callable
from dataclasses import dataclass

from plumbfit.rows import Floats
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.solution import Solution
from plumbfit.summary import Moments, Sample


@dataclass(frozen=True)
class Solver:
    """Three ways to answer a problem, given the penalty's strength."""

    summary: type[Moments]
    """What it needs to know of the rows before it starts."""
    solve: Callable[[Problem, float], Solution]
    """The final answer, checked."""
    estimate: Callable[[Problem, float], Predictor | None]
    """An unchecked answer for a fold, or None if the solver diverges."""
    path: Callable[[Problem, Floats], Predictor]
    """Unchecked answers for many alphas, along the predictor's last axis."""

    def pose(self, sample: Sample, settings: Settings) -> Problem:
        return Problem(sample, settings, self.summary)
