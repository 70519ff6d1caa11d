"""One table's cost with no penalty, as gradient descent would meet it under each scaler."""

from dataclasses import replace

from plumbfit.findings import InputError
from plumbfit.scaling import Scaling
from plumbfit.solvers.auto import choose_solver
from plumbfit.solvers.landscape import Landscape
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.settings import Settings
from plumbfit.summary import CrossProducts, Sample
from plumbfit.validation.training import blas_threads_for

SIDE_BY_SIDE = ("none", "zscore", "minmax", "robust")
TOO_WIDE = "there are too many columns to hold their cross-products"


def holds_cross_products(sample: Sample) -> bool:
    """Whether a matrix with a side for each column is affordable."""
    return choose_solver(Settings(), sample.rows).summary is CrossProducts


class Terrain:
    """A classifier's log loss is at its most curved at zeros, where it is a multiple of least squares."""

    def __init__(self, problem: Problem) -> None:
        self.problem, given = problem, problem.settings
        plain = Settings(intercept=given.intercept, scale_target=given.scale_target)
        self._problems = {
            scaler: Problem(problem.sample, replace(plain, scaler=scaler), type(problem.moments))
            for scaler in SIDE_BY_SIDE
        }
        self.curving = {0: 1.0, 2: 0.25}.get(given.classes, 0.5)
        """The cost's Hessian, or the bound on it, over that of least squares."""
        self.landscapes: dict[str, Landscape] = {}
        self.obstacles: dict[str, str] = {}
        """Why each of the other scalers has no landscape."""
        if not len(problem.active):
            self.obstacles = dict.fromkeys(SIDE_BY_SIDE, "no column varies")
        elif not holds_cross_products(problem.sample):
            self.obstacles = dict.fromkeys(SIDE_BY_SIDE, TOO_WIDE)
        else:
            with blas_threads_for(problem.width):
                self._survey()

    def scaling(self, scaler: str) -> Scaling:
        return self._problems[scaler].scaling

    def _survey(self) -> None:
        for scaler, problem in self._problems.items():
            try:
                self.landscapes[scaler] = Landscape(problem, 0.0)
            except InputError:
                self.obstacles[scaler] = "the numbers would overflow"
