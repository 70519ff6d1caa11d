"""What a value can be known to depend on, or to be."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, TypeAlias, TypeVar

from plumbfit.audit.tracer.state.rows import Ids, RowSet
from plumbfit.audit.tracer.state.sites import Site

Marks: TypeAlias = frozenset[object]
M = TypeVar("M")

NO_MARKS: Marks = frozenset()


@dataclass(eq=False)
class Statistic:
    """Something learned from rows. As a mark: the value depends on it."""

    site: Site
    what: str
    rows: RowSet
    """Empty if the rows are not known."""
    supervised: bool = False
    column: str | None = None
    was_kept: bool = False
    is_running: bool = False
    """It grew after its value was kept, as a running mean does. So it is a feature of single rows."""

    def extend(self, rows: Ids) -> None:
        if self.rows.add(rows) and self.was_kept:
            self.is_running = True


@dataclass(eq=False)
class Step:
    """A sum over rows of one column times another, as in a gradient or the normal equations.

    It becomes part of a model if it multiplies rows, and is a plain statistic if it is used in any other way.
    """

    statistic: Statistic
    model: "Model | None" = None
    descends: bool = False
    """It was computed from that model's own predictions."""


@dataclass(frozen=True)
class Scaling:
    """The value is a column that was shifted by this statistic, or divided by it, and is otherwise intact."""

    statistic: Statistic
    divides: bool


@dataclass(eq=False)
class Model:
    """As a mark: the value is this model, or its coefficients."""

    site: Site
    born: int
    parts: set[Statistic] = field(default_factory=set)
    """Between them they hold the rows that it was fitted on."""
    features: Marks = NO_MARKS
    target: Marks = NO_MARKS
    target_name: str | None = None
    descends: bool = False
    """It is written by hand, and learns from its own predictions."""
    solves: bool = False
    spreads: dict[Hashable, float] = field(default_factory=dict)
    """Of the columns that such a model was given."""
    samples: dict[int, list[float]] = field(default_factory=dict)
    """Some of its rows, if it takes them one at a time."""

    def has_seen(self, row: int) -> bool:
        return any(row in part.rows for part in self.parts)


@dataclass(eq=False)
class Prediction:
    """A model's output. It keeps its inputs' marks to itself, so that pooled folds do not mix theirs."""

    model: Model
    inputs: Marks
    rows: RowSet = field(default_factory=RowSet)


@dataclass(eq=False)
class Score:
    """Predictions that were compared with the truth."""

    site: Site
    prediction: Prediction
    truth: Marks
    batches: list[Ids] = field(default_factory=list)
    singles: RowSet = field(default_factory=RowSet)
    trains: bool = False
    """A step of descent came straight after it."""


@dataclass(frozen=True)
class Error:
    """The value is a residual, or a summary of residuals."""

    score: Score
    units: frozenset[Statistic]
    """What the target was divided by, unless that has been undone."""
    is_metric: bool = False


@dataclass(frozen=True)
class Lost:
    """The trail broke here."""

    site: Site
    reason: str
    opaque: bool = False
    """Not only are the rows unknown: something may have been learned unseen."""
    behind: Marks = NO_MARKS
    """If only certain statistics are in doubt, those."""


@dataclass(frozen=True, eq=False)
class Pending:
    """A statistic in a polars expression, which has no rows until it is evaluated on a frame."""

    site: Site
    what: str
    subset: object = None
    """The expression that chooses its rows."""
    divides: bool = False


@dataclass(frozen=True, eq=False)
class Archive:
    """The value is a file of arrays, which have these trails."""

    trails: Mapping[Any, Any]


class Flag(Enum):
    PRODUCT = auto()
    """Of two columns, just now."""
    GAPS = auto()
    """Says only where values are missing."""
    COMPARED = auto()
    """An expression that sets one column against another."""
    COMPONENTS = auto()
    GROUPED = auto()
    """Each row summarises a group of another table's rows."""
    FILLED = auto()
    """A blank array that is being filled with rows."""
    SOLVED = auto()
    """Went through a linear solve, which makes a step independent of the columns' units."""


_FLEETING = frozenset([Flag.PRODUCT, Flag.GAPS])


def of(kind: type[M], marks: Iterable[object]) -> list[M]:
    return [mark for mark in marks if type(mark) is kind]


def has(kind: type, marks: Marks) -> bool:
    return kind in map(type, marks)


def without(marks: Marks, *kinds: type) -> Marks:
    return frozenset([mark for mark in marks if type(mark) not in kinds]) if marks else marks


def union(groups: Iterable[Marks]) -> Marks:
    return NO_MARKS.union(*groups)


def settled(marks: Marks) -> Marks:
    """Less the flags that describe only the operation that made a value."""
    return marks - _FLEETING


def altered(marks: Marks) -> Marks:
    """After a change that is more than a shift or a stretch."""
    return without(marks, Scaling) - _FLEETING


def unitless(marks: Marks) -> Marks:
    """The errors alone, once they are a count, a ratio, or back in the target's units."""
    return frozenset([Error(error.score, frozenset(), error.is_metric) for error in of(Error, marks)])


def model_in(marks: Marks) -> Model | None:
    """The oldest model that a value is part of or came from, so that coefficients that meet become one."""
    models = [
        *of(Model, marks),
        *(step.model for step in of(Step, marks) if step.model),
        *(prediction.model for prediction in of(Prediction, marks)),
        *(error.score.prediction.model for error in of(Error, marks)),
    ]
    return min(models, key=lambda model: model.born, default=None)


def dependence(marks: Marks) -> Marks:
    """Only what the value was learned from, and where its trail broke."""
    found: set[object] = set()
    for mark in marks:
        match mark:
            case Statistic() | Lost():
                found.add(mark)
            case Step():
                found.add(mark.statistic)
            case Model():
                found.update(mark.parts, mark.features)
            case Prediction():
                found.update(mark.model.parts, mark.model.features, mark.inputs)
    return frozenset(found)


def applied(marks: Marks) -> Marks:
    """What a value with no rows passes on to the rows that it is combined with."""
    return dependence(marks) | frozenset(of(Prediction, marks))
