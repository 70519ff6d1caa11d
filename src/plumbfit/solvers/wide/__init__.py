"""Least squares and ridge where the cross-products of the columns are too many to hold."""

from plumbfit.rows import RowSet
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.solver import Solver
from plumbfit.solvers.wide.shape import fits_in_memory, is_wide, refuse_too_large

# From here, factoring the cross-products of sparse columns outlasts the passes that ridge needs.
_MANY_SPARSE_COLUMNS = 512
# Up to here, the exact solver answers within seconds even by its slowest route.
_AFFORDABLE_COLUMNS = 2048


def choose(settings: Settings, rows: RowSet) -> Solver | None:
    """None where the cross-products are the better way."""
    if not _goes_without_products(settings, rows):
        return None
    from plumbfit.solvers.wide.solver import Wide

    free_to_choose = settings.solver == "auto" and not settings.descends and settings.max_iter is None
    affordable = (rows.width <= _AFFORDABLE_COLUMNS or not is_wide(rows)) and fits_in_memory(rows.width)
    return Wide(settings, falls_back=free_to_choose and affordable).as_solver()


def _goes_without_products(settings: Settings, rows: RowSet) -> bool:
    few_rows = is_wide(rows) and len(rows) < rows.width
    if settings.solver == "exact":
        # The rows' kernel is as direct a solve as the columns' cross-products, so the smaller one serves.
        refuse_too_large(min(len(rows), rows.width))
        return few_rows
    if settings.descends:
        return is_wide(rows)
    if settings.tuned or settings.fixed_alpha:
        return is_wide(rows) or (rows.is_sparse and rows.width >= _MANY_SPARSE_COLUMNS)
    # With no penalty, only a direct solve can verify an imperfect fit.
    return few_rows or not fits_in_memory(rows.width)
