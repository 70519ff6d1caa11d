"""A centre and a scale from a summary; to and from the user's units."""

from plumbfit.scaling.formulas import SCALERS, learn_scaling
from plumbfit.scaling.scaling import Scaling

__all__ = ["SCALERS", "Scaling", "learn_scaling"]
