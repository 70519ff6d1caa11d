"""What a solver hands to the cross-check."""

from typing import NamedTuple

from plumbfit.rows import Floats


class Answer(NamedTuple):
    coefficients: Floats
    """Scaled, with a line for each equation."""
    cost: float
    seconds: float
    outcome: str
