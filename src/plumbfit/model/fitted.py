"""A fitted model. Its fields are also the fields of its file."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from plumbfit.findings import Finding, InputError
from plumbfit.model.design import feature_matrix
from plumbfit.rows import Floats, Rows
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.solution import Check, Descent
from plumbfit.tables import ColumnFormat, ReadOptions, Table, read_table

if TYPE_CHECKING:
    from rich.console import RenderableType

Scores = dict[str, float | None]
"""None stands for a score that does not exist, such as R^2 on rows that all have one value."""


@dataclass(frozen=True)
class Feature:
    """One column as the model sees it, and what the training rows said about it."""

    name: str
    origin: float
    centre: float
    scale: float
    low: float
    high: float


@dataclass(frozen=True)
class Equation:
    """`intercept + x @ coefficients`, which is computed as `level + (x - origin) @ coefficients`."""

    intercept: float
    level: float
    coefficients: tuple[float, ...]


@dataclass(frozen=True)
class Evaluation:
    """Scores on rows that the model did not learn from, beside those of predicting the training mean."""

    method: str
    rows: int
    scores: Scores
    baseline: Scores


@dataclass(frozen=True, repr=False)
class Model:
    """What `plumbfit.fit` returns and `plumbfit.load` reads."""

    target: str
    rows: int
    source: str
    """How the training table was read."""
    inputs: tuple[ColumnFormat, ...]
    missing: tuple[str, ...]
    """The user's own spellings of a missing value."""
    unnamed_columns: int | None
    """The width of the training table, if it had no header."""
    features: tuple[Feature, ...]
    equations: tuple[Equation, ...]
    settings: Settings
    alpha: float | None
    solver: str
    cost: float | None
    iterations: int
    descent: Descent | None
    check: Check
    cv: Evaluation | None
    test: Evaluation | None
    findings: tuple[Finding, ...]
    cost_history: tuple[float, ...] = ()
    """The cost before the first update of gradient descent and after each one. It is not saved."""

    def __post_init__(self) -> None:
        sizes = {len(self.inputs), len(self.features), *(len(each.coefficients) for each in self.equations)}
        if len(self.equations) != 1 or len(sizes) != 1 or not self.features:
            raise ValueError("the coefficients do not match the columns")

    @property
    def intercept(self) -> float:
        return self.equations[0].intercept

    @property
    def coefficients(self) -> dict[str, float]:
        """The change in the prediction for one more unit of each column."""
        values = self.equations[0].coefficients
        return {feature.name: value for feature, value in zip(self.features, values, strict=True)}

    @property
    def scaled_coefficients(self) -> dict[str, float]:
        """The change in the prediction for one more scale of each column."""
        coefficients = self.coefficients
        return {feature.name: coefficients[feature.name] * feature.scale for feature in self.features}

    @property
    def diverged(self) -> bool:
        return any(finding.code == "diverged" and finding.severity == "error" for finding in self.findings)

    @cached_property
    def predictor(self) -> Predictor:
        (equation,) = self.equations
        origin = np.array([feature.origin for feature in self.features])
        return Predictor(origin, np.array(equation.coefficients), equation.level)

    def read(self, data: object, **reading: Any) -> Table:
        """New data, with each column read as it was in training."""
        reading["missing"] = (*self.missing, *reading.get("missing", ()))
        table = read_table(data, ReadOptions(**reading), like=self.inputs)
        names = tuple(column.name for column in self.inputs)
        # Without a header a name is a position, and one column fewer would shift the rest in silence.
        reshaped = not table.has_header and self.unnamed_columns != len(table.names)
        if reshaped and names != table.names[: len(names)]:
            raise InputError(
                f"{table.name} has no header and is not laid out like the training table, so its columns "
                f"cannot be matched by name. Add a header line that names them: {', '.join(names[:8])}."
            )
        return table

    def predict(self, data: object, **reading: Any) -> Floats:
        """A prediction for each row of a file or frame, in the target's units. Columns match by name."""
        if self.diverged:
            raise InputError("This fit diverged, so it cannot predict. Its findings give the remedy.")
        table = data if isinstance(data, Table) else self.read(data, **reading)
        names = [column.name for column in self.inputs]
        return self.predictor.predict(
            Rows.of(feature_matrix(table, names), np.zeros(table.n_rows), None, names)
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as JSON. An existing file is replaced only once the new one is whole."""
        from plumbfit.model.file import save

        save(self, path)

    def to_dict(self) -> dict[str, Any]:
        """What `plumbfit fit --json` prints."""
        from plumbfit.model.results import results

        return results(self)

    def __rich__(self) -> RenderableType:
        from plumbfit.model.display import render

        return render(self)

    def __repr__(self) -> str:
        from plumbfit.model.terminal import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from plumbfit.model.terminal import as_html

        return as_html(self)
