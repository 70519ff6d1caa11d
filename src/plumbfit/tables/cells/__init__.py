"""From the cells of one column to numbers, text or dates."""

from plumbfit.tables.cells.context import Context
from plumbfit.tables.cells.conventions import Conventions
from plumbfit.tables.cells.kinds import typed_column
from plumbfit.tables.cells.missing import Missing

__all__ = ["Context", "Conventions", "Missing", "typed_column"]
