"""Choosing the solver."""

from plumbfit.findings import InputError
from plumbfit.rows import Rows
from plumbfit.solvers import descent, exact
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.solver import Solver
from plumbfit.summary import CrossProducts

MOST_COLUMNS = 10_000

EXACT = Solver(CrossProducts, exact.solve, exact.estimate, exact.path)
# Both solvers aim at the same answer, so the quick one may tune the penalty for the slow one.
DESCENT = Solver(CrossProducts, descent.solve, descent.estimate, exact.path)


def choose_solver(settings: Settings, rows: Rows) -> Solver:
    if rows.width > MOST_COLUMNS:
        raise InputError(f"There are {rows.width:,} features, and the limit is {MOST_COLUMNS:,}.")
    return DESCENT if settings.descends else EXACT
