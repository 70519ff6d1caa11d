"""Some columns of a table, ready to be encoded by whichever rows are training."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from plumbfit.design.encoding import Source, Variable, feature_names, learn_variables
from plumbfit.design.matrix import FeatureMatrix, has_gaps
from plumbfit.rows import Floats, Rows
from plumbfit.solvers.settings import Settings
from plumbfit.tables import NumberColumn
from plumbfit.validation.folds import Folds
from plumbfit.validation.relearning import Relearned, View

# Views are kept for later splits while their matrices and summaries stay under this many numbers.
_MOST_CELLS_KEPT = 2**25
_SUMMARIES_IN_VIEW = 8
_MOST_VIEWS = 32


class Design:
    def __init__(self, sources: Sequence[Source], settings: Settings) -> None:
        self.sources, self._settings = sources, settings
        self._gaps = [has_gaps(column) for column in sources]
        self.is_fixed = not any(self._gaps) and all(isinstance(column, NumberColumn) for column in sources)
        """Whether there is nothing to learn: the columns are the features."""
        self._views: dict[Hashable, View] = {}

    def view(self, training: Rows) -> View:
        """The whole table, as these rows would have it encoded."""
        variables = self._learn(training)
        matrix = FeatureMatrix(variables, self.sources, self._gaps, len(training.y))
        view = self._views.pop(matrix.identity, None) or View(
            replace(training, x=matrix.for_many_passes(), names=feature_names(variables))
        )
        room = _MOST_CELLS_KEPT // (matrix.held_cells + _SUMMARIES_IN_VIEW * matrix.shape[1] ** 2 + 1)
        while self._views and len(self._views) >= min(room, _MOST_VIEWS):
            del self._views[next(iter(self._views))]
        self._views[matrix.identity] = view
        return view

    def encoded(self, folds: Folds) -> Folds:
        if self.is_fixed:
            view = self.view(folds.sample.table)
            return Relearned(folds, lambda _: view)
        return Relearned(folds, lambda training: self.view(training.rows))

    def variables(self, training: Rows, means: Floats) -> tuple[Variable, ...]:
        """For new data, where even a column that had no gaps needs a fill value."""
        variables, start = [], 0
        for variable, gaps in zip(self._learn(training), self._gaps, strict=True):
            known = gaps or variable.levels is not None
            variables.append(variable if known else replace(variable, fills=(float(means[start]),)))
            start += len(variable.fills)
        return tuple(variables)

    def _learn(self, training: Rows) -> tuple[Variable, ...]:
        settings = self._settings
        references = not settings.tuned and settings.fixed_alpha == 0
        return learn_variables(
            self.sources, self._gaps, training, references=references, intercept=settings.intercept
        )
