"""The parts of a fitted model. Their fields are also the fields of its file."""

import math
from dataclasses import dataclass

Scores = dict[str, float | None]
"""None stands for a score that does not exist, such as R^2 on rows that all have one value."""


def finite(value: float) -> float | None:
    """JSON has no inf and no NaN."""
    return float(value) if math.isfinite(value) else None


@dataclass(frozen=True)
class Feature:
    """One column as the solver saw it, and what the training rows said about it."""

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
class Interval:
    """What a prediction interval needs.

    A new row's error has the deviation `hypot(noise / sqrt(weight), norm(R z))`. `z` is
    `(x - centre) / scale` and then 1, and `triangle` holds each row of `R` from its diagonal on.
    """

    noise: float
    weights: str | None
    usual_weight: float
    centre: tuple[float, ...]
    scale: tuple[float, ...]
    triangle: tuple[tuple[float, ...], ...]

    def __post_init__(self) -> None:
        size = len(self.centre) + 1
        lengths = [len(row) for row in self.triangle]
        if len(self.scale) + 1 != size or lengths != list(range(size, 0, -1))[: len(lengths)]:
            raise ValueError("the interval's numbers do not match the columns")


@dataclass(frozen=True)
class Inference:
    """The uncertainty of an unpenalised fit."""

    robust: bool
    degrees_of_freedom: float | None
    """Of Student's t, or None where the normal distribution applies."""
    std_errors: tuple[tuple[float | None, ...], ...]
    """For each equation: the features and then the intercept. None for a constant or redundant column."""
    interval: Interval | None

    def __post_init__(self) -> None:
        if self.degrees_of_freedom is not None and self.degrees_of_freedom < 1:
            raise ValueError("there are no degrees of freedom")


@dataclass(frozen=True)
class Evaluation:
    """Scores on rows that the model did not learn from, beside those of a model with no features."""

    method: str
    rows: int
    scores: Scores
    baseline: Scores

    def __post_init__(self) -> None:
        if not self.scores or self.scores.keys() != self.baseline.keys():
            raise ValueError("the scores do not match their baseline")

    @property
    def is_beaten(self) -> bool:
        """Whether the model with no features loses less."""
        name = "rmse" if "rmse" in self.scores else "log_loss"
        loss, baseline = self.scores[name], self.baseline[name]
        return baseline is not None and (loss is None or loss > baseline)


@dataclass(frozen=True)
class Comparison:
    """The cross-validated score with the derived columns and without them, on the same folds."""

    columns: tuple[str, ...]
    score: str
    with_them: float | None
    without: float | None
    std_error: float | None
    """Of the difference between the two."""
    p_value: float | None
    """The chance of so large a difference if the columns made none."""
