"""A model applied to the rows of one piece of a table."""

from __future__ import annotations

import math
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from plumbfit.design.matrix import Encoder
from plumbfit.design.novelty import novelty_findings
from plumbfit.design.sheet import Sheet
from plumbfit.design.target import label_text, read_weights
from plumbfit.findings import InputError
from plumbfit.findings.wording import listed, nearest, quoted
from plumbfit.model.records import Interval
from plumbfit.rows import Block, Floats, Rows
from plumbfit.rows.arrays import row_norms
from plumbfit.solvers.settings import require
from plumbfit.solvers.student import critical_value
from plumbfit.tables import NumberColumn, TextColumn
from plumbfit.validation.outcomes import Outcome

if TYPE_CHECKING:
    from plumbfit.model.fitted import Model

MOST_FEATURES_FOR_INTERVALS = 1000

# A row far enough out to overflow is refused, or has its own finding.
_quietly = np.errstate(over="ignore", invalid="ignore")


class Forecast:
    def __init__(self, model: Model, sheet: Sheet) -> None:
        self._model, self._sheet, count = model, sheet, sheet.table.n_rows
        rows = Rows(np.empty((count, 0)), np.empty(count), None, (), range(count), origin=sheet)
        _refuse_lacking(model, sheet)
        names = [variable.name for variable in model.variables]
        for variable, column in zip(model.variables, sheet.columns(names), strict=True):
            if not isinstance(column, NumberColumn if variable.levels is None else TextColumn):
                raise InputError(f"The model is damaged: it reads {quoted(column.name)} as the wrong kind.")
        self.findings = [
            *sheet.findings(names),
            *novelty_findings(rows, model.variables, model.ranges, sheet.table.name),
        ]
        self._rows = Encoder(model.variables)(rows)

    @cached_property
    @_quietly
    def _scores(self) -> Floats:
        predictor = self._model.predictor
        scores = predictor.predict(self._rows)
        if not np.isfinite(scores).all():  # Once a term overflows, not even the sum's sign can be trusted.
            lost = np.asarray(~np.isfinite(scores).all(axis=1))
            (row,) = self._rows.read(slice(lost.argmax(), lost.argmax() + 1)).x
            terms = np.abs(row - predictor.origin) * np.abs(predictor.slopes).max(axis=1)
            name, remedy = self._model.features[terms.argmax()].name, "Correct the value, or empty the cell."
            self._sheet.refuse(lost, name, "is too large to predict from", remedy)
        return scores

    @cached_property
    @_quietly
    def outcomes(self) -> Floats:
        """The predictions in the form that `Outcome` scores."""
        target = self._model.target
        return Outcome(len(target.classes), target.log).predictions(self._scores, self._model.log_smearing)

    @property
    def predictions(self) -> np.ndarray:
        classes = self._model.target.classes
        return np.array(classes)[self.outcomes.argmax(axis=1)] if classes else self.outcomes[:, 0]

    @property
    def probabilities(self) -> Floats:
        if not self._model.target.classes:
            raise InputError("This model predicts a number, so it has no probabilities.")
        return np.exp(self.outcomes)

    @_quietly
    def bounds(self, coverage: float) -> tuple[Floats, Floats]:
        """A prediction interval: it covers the row's own noise, and the doubt about the coefficients."""
        require("interval", coverage, isinstance(coverage, Real) and 0 < coverage < 1, "between 0 and 1")
        inference = self._model.inference
        if inference is None or inference.interval is None:
            raise InputError(f"This model has no prediction intervals: {_why_no_intervals(self._model)}.")
        freedom = inference.degrees_of_freedom or math.inf
        reach = critical_value(coverage, freedom) * self._deviations(inference.interval)
        lower, upper = self._scores[:, 0] - reach, self._scores[:, 0] + reach
        # Quantiles, unlike means, pass through the exponential unchanged.
        return (np.exp(lower), np.exp(upper)) if self._model.target.log else (lower, upper)

    def _deviations(self, interval: Interval) -> Floats:
        centre, scale = np.array(interval.centre), np.array(interval.scale)
        root = np.zeros((len(interval.triangle), len(centre) + 1))
        for start, row in enumerate(interval.triangle):
            root[start, start:] = row
        size = np.abs(root).max(initial=0.0) or 1.0
        root /= size

        def of_the_mean(block: Block) -> Floats:
            return row_norms(((block.x - centre) / scale).dot(root[:, :-1].T) + root[:, -1])

        weights = (
            read_weights(self._sheet, interval.weights) if interval.weights in self._sheet.names else None
        )
        weights = np.zeros(len(self._rows)) if weights is None else self._rows.pick(weights)
        noise = interval.noise / np.sqrt(np.where(weights > 0, weights, interval.usual_weight))
        return np.asarray(np.hypot(noise, self._rows.map(of_the_mean) * size))

    def frame(self, coverage: float | None = None) -> pl.DataFrame:
        """The rows as they came, and then the new columns."""
        added = {"prediction": self.predictions}
        if coverage is not None:
            added["lower"], added["upper"] = self.bounds(coverage)
        if classes := self._model.target.classes:
            names = (f"probability_{label_text(label)}" for label in classes)
            added.update(zip(names, self.probabilities.T, strict=True))
        frame = self._sheet.table.frame
        for name in added.keys() & frame.columns:
            frame = frame.rename({name: _free_name(name, frame.columns)})
        return frame.with_columns(pl.Series(name, values) for name, values in added.items())


def _refuse_lacking(model: Model, sheet: Sheet) -> None:
    """All at once, so that nobody has to find them one by one."""
    needed, present = {column.name: None for column in model.recipe.inputs}, set(sheet.names)
    if lacking := [name for name in needed if name not in present]:
        spare = [name for name in sheet.table.names if name not in needed]
        hint = nearest(lacking[0], spare) or "The model needs every column that it was fitted on."
        others = f" It also lacks {listed(lacking[1:])}." if lacking[1:] else ""
        raise InputError(f"There is no column {quoted(lacking[0])} in {sheet.table.name}.{others} {hint}")


def _why_no_intervals(model: Model) -> str:
    if model.classes:
        return "it predicts a class, and its probabilities say how sure it is"
    if model.alpha is not None:
        return "a penalty biases its coefficients. Fit it with the penalty none"
    if not model.check.verified:
        return "it is not verified"
    return f"they need more rows than coefficients, and at most {MOST_FEATURES_FOR_INTERVALS:,} features"


def _free_name(name: str, taken: list[str]) -> str:
    """An input column keeps its values, under another name, when a new column needs its name."""
    while name in taken:
        name += "_input"
    return name
