"""Least squares and ridge where the cross-products of the columns are too many to hold."""

from plumbfit.rows import Rows
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.solver import Solver


def choose(settings: Settings, rows: Rows) -> Solver | None:
    """None where the cross-products are the better way."""
    return None
