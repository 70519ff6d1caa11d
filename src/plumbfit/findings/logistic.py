"""What a classifier's fit can find, and how each finding is worded."""

import math
from collections.abc import Sequence

from plumbfit.findings.finding import Finding, Kind
from plumbfit.findings.fitting import NOT_CONVERGED
from plumbfit.findings.wording import counted, listed, quoted

SEPARATION = Kind(
    "separation",
    "error",
    "Some columns tell the classes apart without a single mistake, in all the rows or in some. Without a "
    "penalty, larger coefficients then always fit better, so no best fit exists. The coefficients "
    "only show where the solver stopped.",
)


def separation(names: Sequence[str], rows: int, *, complete: bool) -> Finding:
    one = len(names) == 1
    if complete:
        effect = f"{'separates' if one else 'together separate'} the classes completely"
    else:
        effect = (
            f"{'rules' if one else 'together rule'} out a class for {counted(rows, 'row')}, with no exception"
        )
    message = f"{listed(names)} {effect}, so the coefficients would grow without end."
    remedy = (
        "Use the ridge penalty, which always has an answer. Check too that no column gives the target away."
    )
    return SEPARATION.found(message, remedy, columns=names)


def too_many_to_check(count: int, limit: int) -> Finding:
    message = f"The lasso keeps about {counted(count, 'coefficient')}, and the check can take {limit:,}."
    return NOT_CONVERGED.found(
        message, "Use a larger alpha, or the elastic net, whose check has no such limit."
    )


def too_flat(error_bound: float) -> Finding:
    cause = "the columns are very nearly redundant, or very nearly separate the classes"
    remedy = "Drop the columns that repeat others, or use a larger ridge penalty."
    return NOT_CONVERGED.found(_unconfirmed(error_bound, cause), remedy)


def far_rows(name: str, error_bound: float) -> Finding:
    cause = f"an outlier in {quoted(name)} lies so far out that rounding hides how the other rows differ"
    remedy = "Correct or drop the outlying rows, or clip the column or take its logarithm."
    return NOT_CONVERGED.found(_unconfirmed(error_bound, cause), remedy, columns=[name])


def unlike_units(names: Sequence[str], error_bound: float) -> Finding:
    cause = f"the spreads of {listed(names)} are so far apart that the penalty falls on them very unevenly"
    return NOT_CONVERGED.found(_unconfirmed(error_bound, cause), "Use the z-score scaler.", columns=names)


def _unconfirmed(error_bound: float, cause: str) -> str:
    size = f"only to {error_bound:.2g}" if math.isfinite(error_bound) else "to no accuracy at all"
    return f"The check could confirm the coefficients {size}: {cause}."
