"""The held-out scores of a run, and which statistics knew their rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plumbfit.audit.tracer.state.marks import Marks, Model, Scaling, Score, Statistic, of
from plumbfit.audit.tracer.state.rows import NO_IDS, Ids, RowSet
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.findings.audit import Contact, Place

_MOST_GROUPS = 10


@dataclass(frozen=True, eq=False)
class Trial:
    """A score, with the rows that it held out."""

    score: Score
    fitted: Ids
    held_out: Ids

    @property
    def model(self) -> Model:
        return self.score.prediction.model

    @cached_property
    def in_training(self) -> Marks:
        return self.model.features | {each.statistic for each in of(Scaling, self.model.target)}

    @cached_property
    def marks(self) -> Marks:
        truth = {each.statistic for each in of(Scaling, self.score.truth)}
        return (self.in_training | self.score.prediction.inputs | truth) - self.model.parts


@dataclass(frozen=True)
class Overlap:
    """A statistic that reached a score, and learned from rows that it held out."""

    statistic: Statistic
    trial: Trial
    rows: Ids
    is_refit: bool

    @property
    def uses_target(self) -> bool:
        column = self.statistic.column
        return self.statistic.supervised or (column is not None and column == self.trial.model.target_name)


def distinct(groups: Iterable[Ids]) -> Ids:
    found = RowSet()
    for rows in groups:
        found.add(rows)
    return found.ids()


def _extent(statistic: Statistic) -> tuple[int, ...]:
    rows = statistic.rows.latest
    return (len(rows), *rows[:1].tolist(), *rows[-1:].tolist())


def common(a: Ids, b: Ids) -> Ids:
    return a[RowSet(b).holds(a)]


class Evidence:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self._rows: dict[int, Ids] = {}
        self._fitted: dict[Model, Ids] = {}
        self._scores: dict[Model, list[Score]] = defaultdict(list)
        for score in trace.scores.values():
            self._scores[score.prediction.model].append(score)

    def rows_of(self, statistic: Statistic) -> Ids:
        # The statistics of one table's columns share their rows, and a million rows are worth sharing.
        rows = statistic.rows
        key = id(rows if rows.has_grown else rows.latest)
        if key not in self._rows:
            self._rows[key] = self.trace.origins.canonical(rows.ids())
        return self._rows[key]

    def fitted(self, model: Model) -> Ids:
        if model not in self._fitted:
            rows = distinct(map(self.rows_of, model.parts))
            if model.descends:
                # A perceptron steps only on its mistakes, but the rest of those batches trained it too.
                # Rows that are scored one by one count only where that score drives the steps.
                stepped, scores = RowSet(rows), self._scores[model]
                singles = [score.singles.ids() for score in scores if score.trains]
                batches = [*singles, *(batch for score in scores for batch in score.batches)]
                rows = distinct([rows, self._touching(batches, stepped)])
            self._fitted[model] = rows
        return self._fitted[model]

    def _touching(self, batches: list[Ids], others: RowSet) -> Ids:
        """The rows of the batches that hold any of the others."""
        rows = self.trace.origins.canonical(np.concatenate([NO_IDS, *batches]))
        batch = np.repeat(np.arange(len(batches)), [len(each) for each in batches])
        touching: Ids = rows[np.isin(batch, batch[others.holds(rows)], kind="table")]
        return touching

    @cached_property
    def trials(self) -> list[Trial]:
        trials = []
        for score in self.trace.scores.values():
            predicted = self.trace.origins.canonical(score.prediction.rows.ids())
            scored = self.trace.origins.canonical(np.concatenate([score.singles.ids(), *score.batches]))
            scored, fitted = common(distinct([predicted]), scored), self.fitted(score.prediction.model)
            # One row is no model: it is the first step of a descent that went on under another name.
            if len(fitted) != 1 and len(held_out := scored[~RowSet(fitted).holds(scored)]):
                trials.append(Trial(score, fitted, held_out))
        return trials

    def statistics(self, marks: Marks) -> list[Statistic]:
        """Less those of a moving window, which are features of single rows, and about as many."""
        statistics = [each for each in of(Statistic, marks) if not each.is_running]
        counts = Counter(site for site, _ in {(each.site, _extent(each)) for each in statistics})
        covered = {
            site: len(distinct(self.rows_of(each) for each in statistics if each.site is site))
            for site, count in counts.items()
            if count > _MOST_GROUPS
        }
        return [each for each in statistics if 2 * counts[each.site] < covered.get(each.site, np.inf)]

    @cached_property
    def overlaps(self) -> list[Overlap]:
        return [
            Overlap(statistic, trial, rows, self._is_refit(statistic, trial))
            for trial in self.trials
            for statistic in self.statistics(trial.marks)
            if len(rows := common(trial.held_out, self.rows_of(statistic)))
        ]

    def _is_refit(self, statistic: Statistic, trial: Trial) -> bool:
        """Whether the held-out rows got a statistic of their own, in place of the training rows'."""
        if not len(trial.fitted) or len(common(trial.fitted, self.rows_of(statistic))):
            return False
        twins = (each for each in of(Statistic, trial.in_training) if each.what == statistic.what)
        return statistic not in trial.in_training or any(
            len(common(trial.fitted, self.rows_of(twin))) for twin in twins
        )

    def contacts(self, *, refits: bool) -> Iterator[Contact]:
        """One for each line that learned from held-out rows."""
        by_place: dict[Place, list[Overlap]] = defaultdict(list)
        for overlap in self.overlaps:
            if overlap.is_refit == refits:
                by_place[overlap.statistic.site.place].append(overlap)
        for place, overlaps in sorted(by_place.items()):
            scored_at = min(each.trial.score.site.place for each in overlaps)
            statistics = {each.statistic for each in overlaps}
            yield Contact(
                place,
                sorted({each.what for each in statistics}),
                len(distinct(map(self.rows_of, statistics))),
                len(distinct(each.rows for each in overlaps if each.trial.score.site.place == scored_at)),
                scored_at,
                any(each.uses_target for each in overlaps),
            )
