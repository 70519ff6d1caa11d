"""Some columns of a table, ready to be encoded by whichever rows are training."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping
from dataclasses import replace

from plumbfit.design.encoding import Variable, feature_names, learn_variables
from plumbfit.design.matrix import Encoder
from plumbfit.design.tallies import LevelTally, NumberTally, Tally, tally_columns
from plumbfit.rows import Floats, Rows, RowSet
from plumbfit.solvers.settings import Settings
from plumbfit.validation.folds import Folds
from plumbfit.validation.relearning import Relearned, View

# Up to this size it is quicker to build the matrix once than to build each block in each pass.
_SMALL_CELLS = 2**22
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
        self._views: dict[Hashable, View] = {}

    @property
    def is_fixed(self) -> bool:
        """Whether there is nothing to learn: the columns are the features."""
        return not self._learned

    def without(self, names: Collection[str]) -> Design:
        return Design(
            {name: tally for name, tally in self.tallies.items() if name not in names}, self._settings
        )

    def view(self, training: RowSet) -> View:
        """The whole table, as these rows would have it encoded."""
        variables = self._learn(training)
        encoder = Encoder(variables, tuple(map(self._is_filled, variables)))
        names, held = feature_names(variables), training if isinstance(training, Rows) else None
        cells = len(held.y) * len(names) if held else 0
        cells *= cells <= _SMALL_CELLS
        view = self._views.pop(encoder.identity, None)
        if view is None:
            matrix = encoder(held).x[:] if held and cells else None
            view = View(encoder, names, None if matrix is None else lambda rows: replace(rows, x=matrix))
        room = _MOST_CELLS_KEPT // (cells + _SUMMARIES_IN_VIEW * len(names) ** 2 + 1)
        while self._views and len(self._views) >= min(room, _MOST_VIEWS):
            del self._views[next(iter(self._views))]
        self._views[encoder.identity] = view
        return view

    def encoded(self, folds: Folds) -> Relearned:
        if self.is_fixed:
            view = self.view(folds.sample.table)
            return Relearned(folds, lambda _: view)
        return Relearned(folds, lambda training: self.view(training.rows))

    def variables(self, training: RowSet, means: Floats) -> tuple[Variable, ...]:
        """For new data, where even a column that had no gaps needs a fill value."""
        variables, start = [], 0
        for variable in self._learn(training):
            known = variable.name in self._learned
            variables.append(variable if known else replace(variable, fills=(float(means[start]),)))
            start += len(variable.fills)
        return tuple(variables)

    def _is_filled(self, variable: Variable) -> bool:
        """Whether any row needs the fill value, for a gap or for a level that the training rows lack."""
        tally = self.tallies[variable.name]
        known = len(variable.levels or ()) + len(variable.pooled) + (variable.reference is not None)
        return bool(tally.missing) or (isinstance(tally, LevelTally) and known < len(tally.levels or ()))

    def _learn(self, training: RowSet) -> tuple[Variable, ...]:
        settings, learned = self._settings, tally_columns(training, self._learned, means=True)
        tallies = {name: learned.get(name, NumberTally(0)) for name in self.tallies}
        references = not settings.tuned and settings.fixed_alpha == 0
        return learn_variables(tallies, len(training), references=references, intercept=settings.intercept)
