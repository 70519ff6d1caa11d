"""Everything seen in one run."""

import time
from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from plumbfit.audit.tracer.state.marks import (
    NO_MARKS,
    Error,
    Lost,
    Marks,
    Model,
    Prediction,
    Score,
    Statistic,
    Step,
    dependence,
    of,
)
from plumbfit.audit.tracer.state.rows import NO_IDS, Ids, Origins, RowSet, are_same
from plumbfit.audit.tracer.state.shadow import Shadow
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trail import Trail
from plumbfit.findings.audit import Place
from plumbfit.scaling.advice import Advice


@dataclass(frozen=True)
class Intake:
    """The columns that one estimator was given."""

    site: Site
    name: str
    advice: Advice | None
    spreads: dict[Hashable, float]
    scaled_at: frozenset[Place]
    depends_on: Marks


@dataclass
class Search:
    """One row being measured against others, as in a hand-written nearest-neighbour model."""

    site: Site
    query: Trail
    neighbours: dict[int | None, Trail]
    began: int
    answered: bool = False


@dataclass(eq=False)
class Feed:
    """The subscript that cuts each batch of a descent from one table, and the step that sums over it."""

    site: int
    table: Ids | None
    step: Step

    def continues(self, other: "Feed | None") -> bool:
        return other is not None and self.site == other.site and self.table is other.table


@dataclass
class Trace:
    sites: list[Site] = field(default_factory=list)
    files: set[str] = field(default_factory=set)
    """The user's own, as code objects name them."""
    origins: Origins = field(default_factory=Origins)
    shadow: Shadow = field(default_factory=Shadow)
    clock: int = 0
    """Counts operations."""
    new_rows: int = 0
    """Counts the operations that brought a step, a prediction or a score to rows that were new to it."""
    updates: int = 0
    """Counts the steps of hand-written gradient descent."""

    statistics: list[Statistic] = field(default_factory=list)
    scores: dict[tuple[Site, Prediction, Marks], Score] = field(default_factory=dict)
    intakes: list[Intake] = field(default_factory=list)
    models: list[Model] = field(default_factory=list)
    maybe_scored: set[Model] = field(default_factory=set)
    """Models whose predictions may have been scored unseen."""
    parts: dict[tuple[Site, int], Trail] = field(default_factory=dict)
    """What slices and splits took from tables, by the number of rows."""
    shown: dict[Error, Site] = field(default_factory=dict)
    broken: dict[Site, list[Hashable]] = field(default_factory=dict)
    """The columns that scaling left with no finite value."""
    dead_ends: set[Lost] = field(default_factory=set)

    saved: dict[str | int, tuple[object, Any]] = field(default_factory=dict)
    """The trails of what files and buffers hold. A buffer is kept too, so that its identity stays its own."""
    started: float = field(default_factory=time.time)
    sent: Marks = NO_MARKS
    """What went into the rows that left for a database, or for a file by a route that cannot be followed."""
    outsider: Lost | None = None
    """The latest call of another program."""
    conditions: dict[int | None, Trail] = field(default_factory=dict)
    """The latest test at each site."""
    latest_score: Score | None = None
    cuts: deque[tuple[int, Ids | None, Ids | None]] = field(default_factory=lambda: deque(maxlen=4))
    """The latest subscripts of tables: the site, the table's rows and the rows taken."""
    feed: Feed | None = None
    search: Search | None = None
    _latest: dict[Hashable, Statistic] = field(default_factory=dict)
    _steps: dict[tuple[Site, Model], Step] = field(default_factory=dict)
    _predictions: dict[tuple[Model, Marks], Prediction] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return len(self.statistics) + len(self.models) + len(self._predictions) + len(self.scores)

    def learn(
        self, site: Site, what: str, rows: Ids | None, *, supervised: bool = False, column: str | None = None
    ) -> Statistic:
        """A statistic of these rows. A loop that learns from the same rows again gets the same one."""
        key, rows = (site, what, supervised, column), NO_IDS if rows is None else rows
        known = self._latest.get(key)
        if known is None or not are_same(known.rows.latest, rows):
            known = self._latest[key] = self.begin(site, what, rows, supervised=supervised, column=column)
        return known

    def begin(self, site: Site, what: str, rows: Ids, **details: Any) -> Statistic:
        """A statistic that is no other's twin, so that rows may be added to it."""
        self.statistics.append(Statistic(site, what, RowSet(rows), **details))
        return self.statistics[-1]

    def step(self, site: Site, rows: Ids, model: Model | None) -> Step:
        """All the batches that one line sums for one model are one step."""
        if model is None:
            return Step(self.begin(site, "cross-products", rows, supervised=True))
        if self.latest_score:
            self.latest_score.trains = True
        if (site, model) not in self._steps:
            self._steps[site, model] = Step(self.step(site, rows, None).statistic, model, descends=True)
        step = self._steps[site, model]
        if step.statistic.rows.add(rows):
            self.new_rows += 1
            feeds = (Feed(at, table, step) for at, table, cut in self.cuts if cut is rows and len(rows) > 1)
            self.feed = next(feeds, None)
        return step

    def model(self, site: Site, *parts: Statistic, **details: Any) -> Model:
        self.models.append(Model(site, len(self.models), set(parts), **details))
        return self.models[-1]

    def predict(self, model: Model, rows: Ids, inputs: Marks) -> Prediction:
        key = model, dependence(inputs)
        if key not in self._predictions:
            self._predictions[key] = Prediction(*key)
        self.new_rows += self._predictions[key].rows.add(rows)
        return self._predictions[key]

    def suspect(self, marks: Marks) -> None:
        """Any predictions among these marks are being counted or tabulated, which may amount to a score."""
        self.maybe_scored.update(each.model for each in of(Prediction, marks))

    def line_up(self, a: Trail, b: Trail) -> None:
        """Two values are used side by side, as `X` and `y` are."""
        if a.rows is not None and b.rows is not None and len(a.rows) == len(b.rows):
            self.origins.align(a.rows, b.rows)

    def lose(self, site: Site, count: int, marks: Marks) -> Trail:
        """New rows for a table whose own could not be followed."""
        lost = Lost(site, "it could not tell which rows these are")
        return Trail(self.origins.mint(count), 0, marks | {lost})
