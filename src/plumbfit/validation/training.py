"""The engine behind the command, `plumbfit.fit` and the estimators: tune, solve, check, report."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

import numpy as np

from plumbfit.findings import Finding, fitting, wide
from plumbfit.rows import Floats, single_threaded_blas
from plumbfit.solvers.auto import choose_solver
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.solution import Solution, Uncertainty
from plumbfit.solvers.solver import Solver
from plumbfit.summary import Sample
from plumbfit.validation.folds import Folds
from plumbfit.validation.tuning import Tuning, tune

# Below this width BLAS gains nothing from threads, and its idle ones spin on the cores that the passes need.
_WORTH_BLAS_THREADS = 500
# BLAS keeps to one thread on this few cells without being told, and telling it takes a twentieth of the fit.
_TINY_CELLS = 2**10
_UNSCALED_RATIO = 100
# A hashed matrix can have a million empty columns, and nobody reads their names.
_MOST_NAMED = 10_000


@dataclass(frozen=True, eq=False)
class Training:
    """A final model, and what was learned on the way to it."""

    solver: Solver
    problem: Problem
    solution: Solution
    alpha: float
    tuning: Tuning | None
    findings: tuple[Finding, ...]

    @property
    def scaled_coefficients(self) -> Floats:
        return np.asarray(self.solution.predictor.slopes.T * self.problem.scaling.scale)

    def uncertainty(self, robust: bool) -> Uncertainty | None:
        """Standard errors describe the exact answer with no penalty, and no other."""
        if self.alpha or self.tuning or not self.solution.check.verified:
            return None
        with blas_threads_for(self.problem.width):
            return self.solver.uncertainty(self.problem, self.solution, robust)


def blas_threads_for(width: int) -> AbstractContextManager[object]:
    return single_threaded_blas() if width < _WORTH_BLAS_THREADS else nullcontext()


def train(sample: Sample, settings: Settings, folds: Folds | None) -> Training:
    """Fit all of `sample`. Its `folds` are needed only where alpha is tuned."""
    solver = choose_solver(settings, sample.rows)
    is_tiny = len(sample) * sample.table.width <= _TINY_CELLS and not settings.tuned
    with nullcontext() if is_tiny else blas_threads_for(sample.table.width):
        problem = solver.pose(sample, settings)
        tuning = tune(solver, problem, folds) if settings.tuned and folds is not None else None
        alpha = tuning.alpha if tuning else settings.fixed_alpha
        solution = solver.solve(problem, alpha)
    findings = [*solution.findings, *_column_findings(problem, alpha)]
    if tuning and tuning.unfinished is not None:
        findings.append(wide.unfinished_tuning(tuning.unfinished, matters=tuning.is_doubtful))
    return Training(solver, problem, solution, alpha, tuning, tuple(findings))


def _column_findings(problem: Problem, alpha: float) -> list[Finding]:
    settings, names, constant = problem.settings, problem.sample.table.names, problem.moments.constant
    findings = []
    if settings.scaler == "none" and (alpha or settings.descends) and len(problem.active):
        spreads = problem.moments.std[problem.active]
        if spreads.max() / _UNSCALED_RATIO >= spreads.min():
            widest, narrowest = (names[problem.active[j]] for j in (spreads.argmax(), spreads.argmin()))
            findings.append(fitting.unscaled(widest, narrowest, float(spreads.max()) / float(spreads.min())))
    if constant[-1] and settings.intercept and not settings.classes:
        findings.append(fitting.constant_target())
    if len(problem.active) < problem.width:
        unused = np.flatnonzero(constant[:-1])
        columns = [names[j] for j in unused[:_MOST_NAMED].tolist()]
        findings.append(fitting.constant_columns(columns, len(unused), intercept=settings.intercept))
    return findings
