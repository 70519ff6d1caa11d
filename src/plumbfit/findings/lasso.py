"""What a lasso or an elastic net can find."""

import math
from collections.abc import Sequence

from plumbfit.findings.finding import Finding
from plumbfit.findings.fitting import COLLINEAR, NOT_CONVERGED
from plumbfit.findings.wording import counted, listed


def tied_columns(names: Sequence[str]) -> Finding:
    message = (
        f"Among {listed(names)}, some columns can be computed from the others, and the penalty does not "
        "choose between them. They share their effect as evenly as they can."
    )
    remedy = "Read their coefficients together, or drop the columns that repeat others."
    return COLLINEAR.found(message, remedy, columns=names, severity="note")


def unverified(error_bound: float, iterations: int, cut_short: bool) -> Finding:
    size = f"only to {error_bound:.2g}" if math.isfinite(error_bound) else "to no accuracy at all"
    if cut_short:
        message = (
            f"The solver used all {counted(iterations, 'iteration')}, and the answer is confirmed {size}."
        )
        return NOT_CONVERGED.found(message, "Raise max_iter, or use a larger alpha.")
    message = (
        f"The check could confirm the answer {size}: the columns in use are very nearly redundant, or alpha "
        "leaves almost nothing of their coefficients."
    )
    remedy = "Change alpha, drop the columns that repeat others, or use an elastic net with a lower l1_ratio."
    return NOT_CONVERGED.found(message, remedy)
