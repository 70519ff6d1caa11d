"""The options of `plumbfit.fit` and `plumbfit.diagnose`, which are those of the two commands."""

from dataclasses import dataclass, fields
from os import PathLike

from plumbfit.model.options import Options, ProblemOptions
from plumbfit.solvers.settings import require

Destination = str | PathLike[str]


@dataclass(frozen=True, kw_only=True)
class FitOptions(Options):
    output: Destination | None = None
    cross_check: bool = False
    report: Destination | bool | None = None
    """True keeps what `plumbfit.figures` needs, and writes no page."""


@dataclass(frozen=True, kw_only=True)
class DiagnoseOptions(ProblemOptions):
    learning_rate: float | str = "auto"
    tol: float = 1e-6
    for_: object = None
    report: Destination | None = None

    def __post_init__(self) -> None:
        Options(learning_rate=self.learning_rate, tol=self.tol)
        require("tol", self.tol, bool(self.tol), "above 0")

    def of_the_fit(self) -> Options:
        """The fit that a diagnosis rests on: it finds where a descent would head, without making one."""
        shared = {each.name: getattr(self, each.name) for each in fields(ProblemOptions)}
        return Options(**shared, penalty="none")
