"""What every source gives: named columns of cells, and where they came from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plumbfit.findings import Finding
from plumbfit.tables.cells.kinds import Cells


@dataclass(frozen=True)
class Grid:
    name: str
    description: str
    cells: dict[str, Cells]
    n_rows: int
    original: Callable[[], pl.DataFrame]
    """Gives the cells as the user had them. Few callers want that, so it is made on demand."""
    has_header: bool = True
    lines: NDArray[np.int64] | range | None = None
    """The line on which each row starts; None if the rows are simply numbered from 1."""
    line_word: str = "row"
    findings: tuple[Finding, ...] = ()
    marks: Mapping[str, str] = field(default_factory=dict)
    """The decimal mark of each column whose first cells leave no doubt."""
    usual_mark: str = "."
