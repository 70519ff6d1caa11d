"""A fitted model. Its fields are also the fields of its file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from plumbfit.design.encoding import Variable, feature_names
from plumbfit.design.options import FileOptions
from plumbfit.design.reader import Recipe
from plumbfit.design.sheet import Sheet
from plumbfit.design.streaming import Stream
from plumbfit.design.target import Target
from plumbfit.findings import Finding, InputError
from plumbfit.findings.errors import warn_of
from plumbfit.model.displayed import Displayed
from plumbfit.model.forecast import Forecast
from plumbfit.model.records import Comparison, Equation, Evaluation, Feature, Inference
from plumbfit.rows import Floats
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.solution import Check, Descent

if TYPE_CHECKING:
    from rich.console import RenderableType

Result = TypeVar("Result")


def positioned(variables: Sequence[Variable]) -> Iterator[tuple[Variable, slice]]:
    """Each column, with the features that it becomes."""
    start = 0
    for variable in variables:
        yield variable, slice(start, start := start + len(variable.fills))


def _gathered(stream: Stream[np.ndarray]) -> np.ndarray:
    results = np.concatenate(list(stream))
    warn_of(stream.findings)
    return results


@dataclass(frozen=True, repr=False)
class Model(Displayed):
    """What `plumbfit.fit` returns and `plumbfit.load` reads.

    With three or more classes there is an equation for each, and `intercept`, `coefficients` and the like are
    dicts by class. With two, the one equation gives the log odds of the second.
    """

    target: Target
    rows: int
    source: str
    """How the training table was read."""
    recipe: Recipe
    variables: tuple[Variable, ...]
    features: tuple[Feature, ...]
    equations: tuple[Equation, ...]
    log_smearing: float
    """Added to a predicted logarithm, so that its exponential is the target's mean."""
    inference: Inference | None
    settings: Settings
    alpha: float | None
    solver: str
    cost: float | None
    iterations: int
    descent: Descent | None
    check: Check
    cv: Evaluation | None = None
    test: Evaluation | None = None
    derived: Comparison | None = None
    findings: tuple[Finding, ...] = ()
    cost_history: tuple[float, ...] = ()
    """The cost before the first update of gradient descent and after each one. It is not saved."""

    def __post_init__(self) -> None:
        width, inference = len(self.features), self.inference
        sizes = [
            sum(len(each.fills) for each in self.variables),
            *(len(each.coefficients) for each in self.equations),
        ]
        counts = [len(self.equations)]
        if inference:
            sizes += [len(errors) - 1 for errors in inference.std_errors]
            sizes += [len(inference.interval.centre)] if inference.interval else []
            counts.append(len(inference.std_errors))
        matching = set(sizes) == {width} and set(counts) == {self.settings.equations}
        matching &= [feature.name for feature in self.features] == feature_names(self.variables)
        if not (width and matching and len(self.target.classes) == self.settings.classes != 1):
            raise ValueError("the coefficients do not match the columns")

    @property
    def intercept(self) -> Any:
        return self._by_class(equation.intercept for equation in self.equations)

    @property
    def coefficients(self) -> Any:
        """By name: the change in the prediction, or in the log odds, for one more unit of each feature."""
        return self._by_feature(equation.coefficients for equation in self.equations)

    @property
    def scaled_coefficients(self) -> Any:
        """By name: the same for one more scale of each feature."""
        scales = np.array([feature.scale for feature in self.features])
        return self._by_feature((scales * equation.coefficients).tolist() for equation in self.equations)

    @property
    def std_errors(self) -> Any:
        """By name, for a verified fit with no penalty; otherwise None."""
        return self.inference and self._by_feature(errors[:-1] for errors in self.inference.std_errors)

    @property
    def classes(self) -> tuple[Any, ...]:
        """In the order of `predict_proba`'s columns. A regression has none."""
        return self.target.classes

    @property
    def redundant(self) -> set[str]:
        """The features that others repeat, whose coefficients cannot be read one by one."""
        return {name for found in self.findings if found.code == "collinear" for name in found.columns}

    @property
    def diverged(self) -> bool:
        return any(finding.code == "diverged" and finding.severity == "error" for finding in self.findings)

    @cached_property
    def predictor(self) -> Predictor:
        origin = np.array([feature.origin for feature in self.features])
        slopes = np.array([equation.coefficients for equation in self.equations])
        return Predictor(origin, slopes.T, np.array([equation.level for equation in self.equations]))

    def _by_class(self, values: Iterable[Any]) -> Any:
        """One value for each equation: the value itself, or a dict by class."""
        listed = list(values)
        return listed[0] if len(listed) == 1 else dict(zip(self.target.classes, listed, strict=True))

    def _by_feature(self, values: Iterable[Sequence[Any]]) -> Any:
        names = [feature.name for feature in self.features]
        return self._by_class(dict(zip(names, row, strict=True)) for row in values)

    @cached_property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """The lowest and highest training value of each feature."""
        return {feature.name: (feature.low, feature.high) for feature in self.features}

    def forecasts(self, data: object, work: Callable[[Forecast], Result], **reading: Any) -> Stream[Result]:
        """What `work` makes of each piece of a file or frame, in order. Columns are matched by name."""
        if self.diverged:
            raise InputError("This fit diverged, so it cannot predict. Its findings give the remedy.")

        def of_sheet(sheet: Sheet) -> tuple[Result, list[Finding]]:
            forecast = Forecast(self, sheet)
            return work(forecast), forecast.findings

        return Stream(data, self.recipe.reader(FileOptions.from_keywords(reading)), of_sheet)

    def predict(self, data: object, **reading: Any) -> np.ndarray:
        """For each row, a number in the target's units or the likeliest class."""
        return _gathered(self.forecasts(data, lambda forecast: forecast.predictions, **reading))

    def predict_proba(self, data: object, **reading: Any) -> Floats:
        """For each row, the probability of each of `classes`."""
        return _gathered(self.forecasts(data, lambda forecast: forecast.probabilities, **reading))

    def predict_interval(self, data: object, interval: float = 0.95, **reading: Any) -> tuple[Floats, Floats]:
        """For each row, the lower and upper bounds that hold its target with this probability."""
        lower, upper = _gathered(
            self.forecasts(data, lambda each: np.column_stack(each.bounds(interval)), **reading)
        ).T
        return lower, upper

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
