"""Choosing the solver, from the model and the shape of the table."""

from importlib import import_module

from plumbfit.rows import RowSet
from plumbfit.solvers import descent, exact, wide
from plumbfit.solvers.grids import ridge_grid
from plumbfit.solvers.inference import uncertainty
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.solver import Solver
from plumbfit.summary import CrossProducts

EXACT = Solver(CrossProducts, exact.solve, exact.estimate, exact.path, ridge_grid, uncertainty)
# Both solvers aim at the same answer, so the quick one may tune the penalty for the slow one.
DESCENT = Solver(CrossProducts, descent.solve, descent.estimate, exact.path, ridge_grid, uncertainty)


def choose_solver(settings: Settings, rows: RowSet) -> Solver:
    """Raises `InputError`, before any work, where the user's choice cannot be carried out."""
    if settings.classes or settings.l1_share:
        # Imported only when needed, to keep a small least-squares run quick to start.
        family = import_module(f"plumbfit.solvers.{'logistic' if settings.classes else 'lasso'}")
        solver: Solver = family.choose(settings, rows)
        return solver
    return wide.choose(settings, rows) or (DESCENT if settings.descends else EXACT)
