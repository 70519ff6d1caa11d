"""The options of `plumbfit.fit`, which are those of the `fit` command."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from numbers import Real
from os import PathLike
from typing import Any, Self

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted, suggestion
from plumbfit.solvers.settings import Settings, is_count, require
from plumbfit.tables import ReadOptions

Names = str | Sequence[str]
"""Column names: a list, or one string with commas between them."""


@dataclass(frozen=True, kw_only=True)
class Options:
    """None means that the option was left out."""

    features: Names | None = None
    drop: Names = ()
    weights: str | None = None

    no_intercept: bool = False
    scaler: str = "zscore"
    scale_target: bool = False
    penalty: str | None = None
    alpha: float | str | None = None
    l1_ratio: float = 0.5
    solver: str = "auto"
    learning_rate: float | str = "auto"
    max_iter: int | None = None
    tol: float | None = None

    folds: int | str | None = None
    test: object = None
    test_size: float | None = None
    seed: int = 0

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    sheet: str | int | None = None
    header: bool | None = None
    missing: str | float | Sequence[str | float] = ()

    output: str | PathLike[str] | None = None

    @classmethod
    def from_keywords(cls, keywords: dict[str, Any]) -> Self:
        known = [field.name for field in fields(cls)]
        for name in keywords.keys() - set(known):
            raise TypeError(f"There is no option {quoted(name)}. {suggestion(name, known)}")
        return cls(**keywords)

    def __post_init__(self) -> None:
        require(
            "folds", self.folds, self.folds in (None, "loo") or is_count(self.folds, 2), "2 or more, or 'loo'"
        )
        require("seed", self.seed, is_count(self.seed, 0), "a whole number, 0 or more")
        size = self.test_size
        require(
            "test_size", size, size is None or (isinstance(size, Real) and 0 < size < 1), "between 0 and 1"
        )
        if self.test is not None and size is not None:
            raise InputError("Give a test file or a test size, not both.")
        if self.solver == "exact" and self.learning_rate != "auto":
            raise InputError("The exact solver takes no learning rate. Leave it out, or use the solver 'gd'.")

    def settings(self) -> Settings:
        if self.penalty is None and self.alpha not in (None, 0):
            raise InputError("alpha is the strength of a penalty, and there is none. Add one, such as ridge.")
        return Settings(
            penalty=self.penalty or "none",
            alpha="cv" if self.alpha is None else self.alpha,
            l1_ratio=self.l1_ratio,
            scaler=self.scaler,
            scale_target=bool(self.scale_target),
            intercept=not self.no_intercept,
            solver=self.solver,
            learning_rate=self.learning_rate,
            max_iter=self.max_iter,
            tol=self.tol,
        )

    def reading(self) -> ReadOptions:
        missing = [self.missing] if isinstance(self.missing, str | float | int) else self.missing
        return ReadOptions(
            encoding=self.encoding,
            separator=self.separator,
            decimal=self.decimal,
            date_order=self.date_order,
            sheet=self.sheet,
            header=self.header,
            missing=tuple(map(str, missing)),
        )
