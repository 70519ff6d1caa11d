"""The learned numbers of a scaler."""

from __future__ import annotations

from dataclasses import dataclass

from plumbfit.rows import Flags, Floats, Index


@dataclass(frozen=True, eq=False)
class Scaling:
    """`scaled = (x - centre) / scale` for each column, in the user's units. A scale is never 0 or inf."""

    centre: Floats
    scale: Floats
    constant: Flags
    """These columns have scale 1, and once centred their values from `low` to `high` are exactly 0."""
    low: Floats
    high: Floats
    """The range of the training values."""

    def __getitem__(self, columns: slice | Index) -> Scaling:
        return Scaling(*[vector[columns] for vector in vars(self).values()])
