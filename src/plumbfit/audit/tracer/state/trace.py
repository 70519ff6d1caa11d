"""Everything seen in one run."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from plumbfit.audit.tracer.state.marks import (
    Error,
    Lost,
    Marks,
    Model,
    Prediction,
    Score,
    Statistic,
    Step,
    dependence,
)
from plumbfit.audit.tracer.state.rows import NO_IDS, Ids, Origins, RowSet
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


@dataclass
class Trace:
    sites: list[Site] = field(default_factory=list)
    files: set[str] = field(default_factory=set)
    """The user's own, as code objects name them."""
    origins: Origins = field(default_factory=Origins)
    shadow: Shadow = field(default_factory=Shadow)
    clock: int = 0
    """Counts operations."""
    news: int = 0
    """Counts the operations that showed something not seen before."""
    updates: int = 0
    """Counts the steps of hand-written gradient descent."""

    statistics: list[Statistic] = field(default_factory=list)
    scores: dict[tuple[Site, Prediction, Marks], Score] = field(default_factory=dict)
    intakes: list[Intake] = field(default_factory=list)
    models: list[Model] = field(default_factory=list)
    unwatched: set[Model] = field(default_factory=set)
    """Models whose predictions may have been scored unseen."""
    shown: dict[Error, Site] = field(default_factory=dict)
    broken: dict[Site, list[Hashable]] = field(default_factory=dict)
    """The columns that scaling left with no finite value."""
    dead_ends: set[Lost] = field(default_factory=set)

    saved: dict[str | int, tuple[object, Any]] = field(default_factory=dict)
    """The trails of what files and buffers hold. A buffer is kept too, so that its identity stays its own."""
    conditions: dict[int, Marks] = field(default_factory=dict)
    search: Search | None = None
    _latest: dict[Hashable, Statistic] = field(default_factory=dict)
    _steps: dict[tuple[Site, Model], Step] = field(default_factory=dict)
    _predictions: dict[tuple[Model, Marks], Prediction] = field(default_factory=dict)

    def learn(
        self, site: Site, what: str, rows: Ids | None, *, supervised: bool = False, column: str | None = None
    ) -> Statistic:
        """A statistic of these rows. A loop that learns from the same rows again gets the same one."""
        key, rows = (site, what, supervised, column), NO_IDS if rows is None else rows
        known = self._latest.get(key)
        if known is None or not (known.rows.latest is rows or np.array_equal(known.rows.latest, rows)):
            known = self._latest[key] = self.begin(site, what, rows, supervised=supervised, column=column)
        return known

    def begin(self, site: Site, what: str, rows: Ids, **details: Any) -> Statistic:
        """A statistic that is no other's twin, so that rows may be added to it."""
        self.statistics.append(Statistic(site, what, RowSet(rows), **details))
        self.news += 1
        return self.statistics[-1]

    def step(self, site: Site, rows: Ids, model: Model | None) -> Step:
        """All the batches that one line sums for one model are one step."""
        if model is None:
            return Step(self.begin(site, "cross-products", rows, supervised=True))
        if (site, model) not in self._steps:
            self._steps[site, model] = Step(self.step(site, rows, None).statistic, model, descends=True)
        self.news += self._steps[site, model].statistic.rows.add(rows)
        return self._steps[site, model]

    def model(self, site: Site, *parts: Statistic, **details: Any) -> Model:
        self.models.append(Model(site, len(self.models), set(parts), **details))
        self.news += 1
        return self.models[-1]

    def predict(self, model: Model, rows: Ids, inputs: Marks) -> Prediction:
        key = model, dependence(inputs)
        if key not in self._predictions:
            self._predictions[key] = Prediction(*key)
        self.news += self._predictions[key].rows.add(rows)
        return self._predictions[key]

    def lose(self, site: Site, reason: str, count: int, marks: Marks) -> Trail:
        """New rows for a table whose own could not be followed."""
        return Trail(self.origins.mint(count), 0, marks | {Lost(site, reason)})
