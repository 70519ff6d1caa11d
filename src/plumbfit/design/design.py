"""Some columns of a table, ready to be encoded by whichever rows are training."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any
from weakref import WeakKeyDictionary

from plumbfit.design.encoding import Variable, feature_names, learn_variables
from plumbfit.design.matrix import Encoder
from plumbfit.design.refilling import Fold
from plumbfit.design.sparsity import Sparsity, among, gather
from plumbfit.design.tallies import LevelTally, NumberTally, Tally, merge_tallies, tally_columns
from plumbfit.rows import Floats, Rows, RowSet, merge_pairwise
from plumbfit.solvers.settings import Settings
from plumbfit.summary import Sample
from plumbfit.summary.sample import Shortcut
from plumbfit.validation.folds import Folds
from plumbfit.validation.relearning import Encode, Relearned, View

# Up to this size it is quicker to build the matrix once than to build each block in each pass.
_SMALL_CELLS = 2**22
# Below this, a pass for each set of fill values is quicker than working out what they change.
_WORTH_REFILLING = 2**18
# Views are kept for later splits while their matrices and summaries stay under this many numbers.
_MOST_CELLS_KEPT = 2**25
_SUMMARIES_IN_VIEW = 8
_MOST_VIEWS = 32


class Design:
    def __init__(self, tallies: Mapping[str, Tally], settings: Settings) -> None:
        """`tallies` are of all the rows that any split will use."""
        self.tallies, self._settings = tallies, settings
        self._learned = [
            name for name, tally in tallies.items() if tally.missing or isinstance(tally, LevelTally)
        ]
        self._views: dict[Hashable, tuple[View, int]] = {}
        self._folds: WeakKeyDictionary[Sample, Fold] = WeakKeyDictionary()

    @property
    def is_fixed(self) -> bool:
        """Whether there is nothing to learn: the columns are the features."""
        return not self._learned

    def without(self, names: Collection[str]) -> Design:
        return Design(
            {name: tally for name, tally in self.tallies.items() if name not in names}, self._settings
        )

    def view(self, training: Sample) -> View:
        """The whole table, as these rows would have it encoded."""
        variables = self._learn(training)
        encoder = Encoder(variables, tuple(map(self._is_filled, variables)))
        names = feature_names(variables)
        known = encoder.identity in self._views
        view, cells = self._views.pop(encoder.identity) if known else self._new_view(encoder, names, training)
        room = _MOST_CELLS_KEPT // (cells + _SUMMARIES_IN_VIEW * len(names) ** 2 + 1)
        while self._views and len(self._views) >= min(room, _MOST_VIEWS):
            del self._views[next(iter(self._views))]
        self._views[encoder.identity] = view, cells
        return view

    def _new_view(self, encoder: Encoder, names: list[str], training: Sample) -> tuple[View, int]:
        """And how many numbers it holds. Rows in memory get their features built once, if those are few."""
        rows, is_sparse, is_regression = training.table, self._sparsity.pays, not self._settings.classes
        cells = (len(rows.y) if isinstance(rows, Rows) else len(rows)) * len(names)
        is_summarised = is_regression and len(rows) > len(names)
        refills = is_summarised and any(encoder.filled or ()) and cells > _WORTH_REFILLING

        def by(change: Encode) -> Callable[[RowSet], RowSet]:
            return lambda own: own.transformed(change, names)

        def refilled(leaf: Sample) -> Shortcut | None:
            return partial(self._fold(leaf).summary, encoder.variables, sparse=is_sparse) if refills else None

        if isinstance(rows, Rows) and (is_sparse or (cells <= _SMALL_CELLS and not refills)):
            features = encoder.features(rows.origin)
            matrix: Any = features.sparse() if is_sparse else features[:]
            return View(encoder, by(lambda own: replace(own, x=matrix))), matrix.size
        if is_sparse and not rows.is_remote and self._sparsity.suits_memory:
            return View(encoder, partial(among, gather(by(encoder.sparse)(rows)))), self._sparsity.entries
        # On shards, classifiers and quantiles take dense blocks, which come sooner from the features.
        stays_sparse = is_sparse and is_regression and self._settings.scaler != "robust"
        return View(encoder, by(encoder.sparse if stays_sparse else encoder), refilled), 0

    @cached_property
    def _sparsity(self) -> Sparsity:
        # A classifier's lasso works on copies of columns.
        copies = bool(self._settings.classes and self._settings.l1_share)
        return Sparsity.of(self.tallies.values(), writes_gaps=copies)

    def encoded(self, folds: Folds) -> Relearned:
        if self.is_fixed:
            view = self.view(folds.sample)
            return Relearned(folds, lambda _: view)
        return Relearned(folds, self.view)

    def variables(self, training: Sample, means: Floats) -> tuple[Variable, ...]:
        """For new data, where even a column that had no gaps needs a fill value."""
        variables, start, learned = [], 0, set(self._learned)
        for variable in self._learn(training):
            known = variable.name in learned
            variables.append(variable if known else replace(variable, fills=(float(means[start]),)))
            start += len(variable.fills)
        return tuple(variables)

    def _is_filled(self, variable: Variable) -> bool:
        """Whether any row needs the fill value, for a gap or for a level that the training rows lack."""
        tally = self.tallies[variable.name]
        known = len(variable.levels or ()) + len(variable.pooled) + (variable.reference is not None)
        return bool(tally.missing) or (isinstance(tally, LevelTally) and known < len(tally.levels or ()))

    def _learn(self, training: Sample) -> tuple[Variable, ...]:
        settings, learned = self._settings, self._tallies_of(training) if self._learned else {}
        tallies = {name: learned.get(name, NumberTally(0)) for name in self.tallies}
        references = not settings.tuned and settings.fixed_alpha == 0
        return learn_variables(tallies, len(training), references=references, intercept=settings.intercept)

    def _tallies_of(self, sample: Sample) -> dict[str, Tally]:
        """Each fold's rows are tallied once, however many training sets they are part of."""
        if sample.pieces:
            return merge_pairwise(merge_tallies, map(self._tallies_of, sample.pieces))
        return self._fold(sample).tallies

    def _fold(self, leaf: Sample) -> Fold:
        if leaf not in self._folds:
            self._folds[leaf] = Fold(leaf.rows, tally_columns(leaf.rows, self._learned, means=True))
        return self._folds[leaf]
