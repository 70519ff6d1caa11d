"""What `diagnose` can find, beyond what a fit does."""

from collections.abc import Sequence

from plumbfit.findings.finding import Finding, Kind
from plumbfit.findings.wording import counted, listed, number, percent, quoted

OUTLIER = Kind(
    "outlier",
    "warning",
    "A few values lie more than four interquartile ranges from their column's median, and take up most of "
    "its range. Min-max scaling then squeezes all the other rows together, and the few can pull a fit.",
)

# Many skewed columns, such as incomes, leave their ordinary rows a third of the range and do no harm.
_CRAMPED = 0.25


def outliers(names: Sequence[str], count: int, farthest: float, median: float, room: float) -> Finding:
    """The figures are those of the first column, which is the worst."""
    message = (
        f"{quoted(names[0])} has {counted(count, 'outlier')}, out to {number(farthest)} against a median "
        f"of {number(median)}, so the other rows get {percent(room)} of its min-max range."
    )
    if others := names[1:]:
        message += f" Outliers also take most of the range of {listed(others)}."
    remedy = (
        "Check the values and their units, and name any that stands for a gap in --missing. If they are "
        "right, avoid min-max, or derive a logarithm."
    )
    return OUTLIER.found(message, remedy, columns=names, severity=None if room < _CRAMPED else "note")
