"""One table's cost with no penalty, as gradient descent would meet it under each scaler."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from plumbfit.findings import InputError
from plumbfit.rows import Rows
from plumbfit.rows.arrays import ROUNDOFF
from plumbfit.scaling import Scaling
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.auto import choose_solver
from plumbfit.solvers.landscape import Landscape
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.settings import Settings
from plumbfit.summary import CrossProducts, Sample
from plumbfit.validation.training import Training, blas_threads_for

SIDE_BY_SIDE = ("none", "zscore", "minmax", "robust")
TOO_WIDE = "there are too many columns"


def holds_cross_products(sample: Sample) -> bool:
    """Whether a matrix with a side for each column is affordable."""
    return choose_solver(Settings(), sample.rows).summary is CrossProducts


class Terrain:
    """A classifier's log loss is at its most curved at zeros, where it is a multiple of least squares."""

    def __init__(self, training: Training) -> None:
        self._solution, self.problem = training.solution, training.problem
        problem, given = self.problem, self.problem.settings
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

    def near_the_answer(self, scaler: str) -> tuple[Landscape, float] | None:
        """The cost where a descent spends nearly all its updates, as a landscape and a multiple of it.

        None for three or more classes, which have no such landscape, and for two that have no answer.
        """
        classes = self.problem.settings.classes
        if not classes:
            return self.landscapes[scaler], 1.0
        if classes > 2 or not self._solution.check.verified:
            return None
        problem = Problem(self._working_sample, self._problems[scaler].settings, CrossProducts)
        problem.scaling = self.scaling(scaler)
        with blas_threads_for(problem.width):
            return Landscape(problem, 0.0), float(problem.moments.weight / self.problem.moments.weight)

    @cached_property
    def _working_sample(self) -> Sample:
        rows = self.problem.sample.rows
        return Sample(rows.transformed(partial(_working_rows, self._solution.predictor), rows.names))

    def _survey(self) -> None:
        for scaler, problem in self._problems.items():
            try:
                self.landscapes[scaler] = Landscape(problem, 0.0)
            except InputError:
                self.obstacles[scaler] = "the numbers would overflow"


def _working_rows(answer: Predictor, rows: Rows) -> Rows:
    """Near its least, log loss is least squares on the fitted log odds, with the weights `p * (1 - p)`."""
    log_odds = np.zeros(len(rows.y))
    if len(rows):
        log_odds[rows.index] = answer.predict(rows).ravel()
    odds = np.maximum(np.exp(-np.abs(log_odds)), ROUNDOFF**2)
    weights = odds / (1 + odds) ** 2 * (1.0 if rows.weights is None else rows.weights)
    return replace(rows, y=log_odds, weights=weights)
