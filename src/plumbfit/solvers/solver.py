"""What every solver offers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from plumbfit.rows import Floats
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.solution import Solution, Uncertainty
from plumbfit.summary import Moments, Sample


@dataclass(frozen=True)
class Solver:
    """The ways to answer a problem, given the penalty's strength."""

    summary: type[Moments]
    """What it needs to know of the rows before it starts."""
    solve: Callable[[Problem, float], Solution]
    """The final answer, checked."""
    estimate: Callable[[Problem, float], Predictor | None]
    """An unchecked answer for a fold, or None if the solver diverges."""
    path: Callable[[Problem, Floats], Iterable[Predictor]]
    """Unchecked answers for falling alphas, a batch at a time: a column for each alpha, or with three or
    more classes, for each alpha and within it each class."""
    grid: Callable[[Problem], Floats]
    """The alphas worth trying, largest first."""
    uncertainty: Callable[[Problem, Solution, bool], Uncertainty | None] = lambda *_: None
    """For an unpenalised answer: classical or, if the flag is set, robust standard errors."""

    def pose(self, sample: Sample, settings: Settings) -> Problem:
        return Problem(sample, settings, self.summary)
