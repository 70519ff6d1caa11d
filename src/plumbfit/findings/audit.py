"""What an audit can find, and how each finding is worded."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from plumbfit.findings.columns import DUPLICATES
from plumbfit.findings.finding import Finding, Kind, Severity
from plumbfit.findings.fitting import UNSCALED
from plumbfit.findings.reading import NONFINITE
from plumbfit.findings.wording import counted, listed, quoted, some_of

LEAK = Kind(
    "leak",
    "error",
    "A scaler, imputer, projection, feature selector or encoder learned from rows that are later scored as "
    "held out, so the score is not that of new data. A step that uses the target can inflate it greatly. A "
    "scaler usually moves it little, unless the rows are few, have outliers or drift over time.",
)
REFIT = Kind(
    "refit",
    "error",
    "The test rows were scaled or filled with their own statistics. The same raw value then means one thing "
    "in training and another in the test, and a single new row could not be scaled at all.",
)
TARGET_UNITS = Kind(
    "target-units",
    "warning",
    "An error such as RMSE or MAE was reported on a scaled target, so it is not in the target's units. R^2 "
    "has no unit, and is not affected.",
)
NEEDLESS = Kind(
    "needless",
    "note",
    "Scaled columns feed only models made of trees. A split depends on the order of a column's values alone, "
    "so the scaling changes nothing.",
)
UNTRACED = Kind(
    "untraced",
    "note",
    "The audit lost track of some rows, or of what was learned from them. That part of the program may be "
    "right or wrong: it has not been checked.",
)

_NOUNS = {
    "std": "spread",
    "stdev": "spread",
    "pstdev": "spread",
    "var": "variance",
    "min": "minimum",
    "max": "maximum",
    "ptp": "range",
    "extreme": "minimum or maximum",
    "fmean": "mean",
    "fsum": "sum",
    "zscore": "mean and spread",
    "describe": "summary",
    "agg": "summary",
    "value_counts": "frequencies",
}
_SPLIT_FIRST = "Split first and learn from the training rows alone, or put this step in a Pipeline."


class Place(NamedTuple):
    file: str
    cell: int
    """0 outside a notebook."""
    line: int

    def __str__(self) -> str:
        return ":".join(
            str(part) for part in (self.file, self.cell and f"cell {self.cell}", self.line) if part
        )

    def seen_from(self, other: "Place") -> str:
        """As a message at the other place refers to this one."""
        cell = f"cell {self.cell}, " if self.cell else ""
        return f"{cell}line {self.line}" + ("" if self.file == other.file else f" of {self.file}")


@dataclass(frozen=True)
class Located(Finding):
    """A finding in one of the user's files."""

    file: str = ""
    cell: int | None = None

    @property
    def where(self) -> str:
        return str(Place(self.file, self.cell or 0, self.line or 0))


class Contact(NamedTuple):
    """A line that learned from held-out rows."""

    place: Place
    learned: Sequence[str]
    rows: int
    held_out: int
    scored_at: Place
    uses_target: bool


def _at(
    place: Place,
    kind: Kind,
    message: str,
    remedy: str,
    columns: Iterable[str] = (),
    severity: Severity | None = None,
) -> Located:
    details = tuple(columns), place.line or None, place.file, place.cell or None
    return Located(kind.code, severity or kind.severity, message, remedy, *details)


def _subject(learned: Sequence[str]) -> str:
    nouns = dict.fromkeys(_NOUNS.get(name.removeprefix("nan"), name.removeprefix("nan")) for name in learned)
    return f"The {some_of(list(nouns))} here"


def _column(label: Hashable) -> str:
    if isinstance(label, tuple) and isinstance(label[0], int):
        return f"a column at line {label[0]}"
    return f"column {label}" if isinstance(label, int) else quoted(str(label))


def _names(labels: Iterable[Hashable]) -> list[str]:
    return [str(label) for label in labels if not isinstance(label, tuple)]


def leak(contact: Contact) -> Located:
    share = "all" if contact.held_out == contact.rows else f"{contact.held_out:,}"
    verb, scored_at = "is" if share == "1" else "are", contact.scored_at.seen_from(contact.place)
    message = (
        f"{_subject(contact.learned)} came from {counted(contact.rows, 'row')}, and {share} of them "
        f"{verb} scored as held out at {scored_at}."
    )
    if contact.uses_target:
        message += " It uses the target, so that score may be far too good."
    return _at(contact.place, LEAK, message, _SPLIT_FIRST)


def refit(contact: Contact) -> Located:
    message = (
        f"{_subject(contact.learned)} came from the {counted(contact.held_out, 'test row')} scored at "
        f"{contact.scored_at.seen_from(contact.place)}, not from the rows that the model was fitted on."
    )
    return _at(
        contact.place, REFIT, message, "Apply the training rows' statistics: transform, not fit_transform."
    )


def nonfinite(place: Place, columns: Sequence[Hashable]) -> Located:
    subject = some_of([_column(label) for label in columns]) or "a column"
    message = f"Scaling divided by a spread of 0 here, which left {subject} with only inf or NaN."
    remedy = "Drop constant columns first, or divide them by 1, as StandardScaler does."
    return _at(place, NONFINITE, message, remedy, _names(columns), "error")


def unscaled(place: Place, model: str, reason: str, ends: tuple[Hashable, Hashable], ratio: float) -> Located:
    widest, narrowest = map(_column, ends)
    message = f"{model} got unscaled columns: {widest} has {ratio:,.0f} times the spread of {narrowest}."
    remedy = "Scale the columns first, with statistics from the training rows."
    return _at(place, UNSCALED, f"{message} {reason}", remedy, _names(ends))


def target_units(place: Place, scaled_at: Place) -> Located:
    message = (
        f"This error is not in the target's units: the target was scaled at {scaled_at.seen_from(place)}."
    )
    remedy = "Undo the scaling of the predictions before scoring them, or use TransformedTargetRegressor."
    return _at(place, TARGET_UNITS, message, remedy)


def needless(place: Place, model: str, reason: str) -> Located:
    return _at(place, NEEDLESS, f"This scaling feeds only {model}. {reason}", "It does no harm, and can go.")


def untraced(place: Place, reason: str) -> Located:
    remedy = "Check by hand that what follows learns from the training rows alone."
    return _at(place, UNTRACED, f"The audit lost the trail here: {reason}.", remedy)


def seen(scores: Sequence[Place], *, any_fit: bool) -> str:
    if not scores:
        missed = "score on held-out rows" if any_fit else "model being fitted"
        return f"Leaks are not ruled out: the audit saw no {missed}."
    noun = "score" if len(scores) == 1 else "scores"
    return (
        f"The audit checked the held-out {noun} at {some_of([str(each) for each in scores])}, and no other."
    )


def scaled_together(file: str, columns: Sequence[str], rows: int, test_rows: int) -> Located:
    message = (
        f"In {listed(columns)}, the {rows:,} rows of both files have mean 0 and spread 1, and the training "
        f"rows alone do not. The scaler saw the {counted(test_rows, 'test row')}."
    )
    return _at(Place(file, 0, 0), LEAK, message, _SPLIT_FIRST, columns)


def scaled_apart(file: str, columns: Sequence[str]) -> Located:
    message = (
        f"In {listed(columns)}, the test rows alone have mean 0 and spread 1: they had their own scaler."
    )
    return _at(Place(file, 0, 0), REFIT, message, "Scale them with the training rows' statistics.", columns)


def range_hint(file: str, columns: Sequence[str], *, apart: bool) -> Located:
    if apart:
        message = f"In {listed(columns)}, each file spans exactly 0 to 1, as if each had its own scaler."
    else:
        message = f"In {listed(columns)}, only both files together span 0 to 1, as if scaled as one."
    remedy = (
        "This is only a hint, since the values may have those limits by nature. Audit the code to be sure."
    )
    return _at(Place(file, 0, 0), REFIT if apart else LEAK, message, remedy, columns, "note")


def fill_hint(file: str, columns: Sequence[str]) -> Located:
    message = (
        f"In {listed(columns)}, a repeated value equals the mean of both files, as if it filled gaps in both."
    )
    remedy = "This is only a hint. Audit the code to be sure."
    return _at(Place(file, 0, 0), LEAK, message, remedy, columns, "note")


def shared_rows(file: str, count: int, total: int, first: str, *, by_chance: bool) -> Located:
    verb = "is" if count == 1 else "are"
    message = (
        f"{count:,} of the {total:,} test rows {verb} also in the training file; the first is at {first}."
    )
    if by_chance:
        remedy = "Rows repeat about as often within the training file, so these may be different cases."
        return _at(Place(file, 0, 0), DUPLICATES, message, remedy, severity="note")
    return _at(
        Place(file, 0, 0), DUPLICATES, message, "Remove repeated rows before splitting.", severity="warning"
    )


def compared(columns: int, train_rows: int, test_rows: int) -> str:
    return (
        f"The audit compared {counted(columns, 'numeric column')} over {train_rows:,} training and "
        f"{counted(test_rows, 'test row')}. Silence here does not prove a split clean: most leaks leave no "
        "trace in the files, and dropping one row erases a scaler's."
    )
