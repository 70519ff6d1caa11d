"""Logistic regression, for two classes or more, with any penalty, on rows of any shape."""

from plumbfit.rows import Rows, RowSet
from plumbfit.solvers.classes import MOST_CLASSES, too_many_classes
from plumbfit.solvers.logistic.design import MOST_HELD
from plumbfit.solvers.logistic.solver import Logistic, refuse_one_class
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.solver import Solver
from plumbfit.solvers.wide.shape import is_wide, refuse_too_large

# Many classes' Hessian costs the square of their number, and a product with it just their number.
_MOST_COUPLED = 1000
# From here a Hessian costs as much as a fit by products, unless the rows are so many that a subsample serves.
_COSTLY_HESSIAN, _ROWS_TO_SPARE = 400, 160


def choose(settings: Settings, rows: RowSet) -> Solver:
    if settings.classes > MOST_CLASSES:
        raise too_many_classes()
    refuse_one_class(settings.classes)
    if settings.solver == "exact":
        refuse_too_large(rows.width * settings.equations)
    return Logistic(settings.solver != "exact" and _goes_without_hessian(settings, rows)).as_solver()


def _goes_without_hessian(settings: Settings, rows: RowSet) -> bool:
    """Without a penalty only the Hessian can prove anything, so it is then formed wherever it fits."""
    size = rows.width * settings.equations
    few_rows = size >= _COSTLY_HESSIAN and len(rows) < _ROWS_TO_SPARE * size
    many = few_rows or (settings.equations > 1 and size > _MOST_COUPLED)
    thin = rows.is_sparse and len(rows) * rows.width > MOST_HELD
    return is_wide(rows, settings.equations) or (
        isinstance(rows, Rows) and (many or thin) and (settings.tuned or settings.fixed_alpha > 0)
    )
