"""What the user asked for, checked once for every front."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted, suggestion
from plumbfit.scaling import SCALERS

PENALTIES = ("none", "ridge", "lasso", "elasticnet")
SOLVERS = ("auto", "exact", "gd")
TUNING_RULES = ("cv", "1se")


@dataclass(frozen=True)
class Settings:
    """The model to fit and the way to fit it."""

    penalty: str = "none"
    alpha: float | str = "cv"
    alphas: tuple[float, ...] | None = None
    l1_ratio: float = 0.5
    scaler: str = "zscore"
    scale_target: bool = False
    intercept: bool = True
    solver: str = "auto"
    learning_rate: float | str = "auto"
    max_iter: int | None = None
    tol: float | None = None
    classes: int = 0
    """How many classes the target has, numbered from 0; or 0 for regression."""

    def __post_init__(self) -> None:
        require_choice("penalty", self.penalty, PENALTIES)
        require_choice("scaler", self.scaler, SCALERS)
        require_choice("solver", self.solver, SOLVERS)
        ruled = isinstance(self.alpha, str) and self.alpha in TUNING_RULES
        require("alpha", self.alpha, ruled or _at_least_zero(self.alpha), "0 or more, 'cv' or '1se'")
        listed = self.alphas is None or (len(self.alphas) > 0 and all(map(_at_least_zero, self.alphas)))
        require("alphas", self.alphas, listed, "one or more numbers, each 0 or more")
        require(
            "l1_ratio", self.l1_ratio, _at_least_zero(self.l1_ratio) and self.l1_ratio <= 1, "from 0 to 1"
        )
        rate = self.learning_rate
        require("learning_rate", rate, rate == "auto" or (_at_least_zero(rate) and rate != 0), "above 0")
        require("max_iter", self.max_iter, self.max_iter is None or is_count(self.max_iter, 1), "1 or more")
        require("tol", self.tol, self.tol is None or _at_least_zero(self.tol), "0 or more")
        if self.descends and self.l1_share:
            raise InputError(
                f"Gradient descent cannot take the {self.penalty} penalty, which has no gradient at 0. "
                "Leave the solver and the learning rate to plumbfit, or use ridge."
            )

    @property
    def l1_share(self) -> float:
        """The lasso's share of the penalty."""
        return {"lasso": 1.0, "elasticnet": float(self.l1_ratio)}.get(self.penalty, 0.0)

    @property
    def equations(self) -> int:
        """Three or more classes have an equation each. Anything else has one."""
        return self.classes if self.classes > 2 else 1

    @property
    def tuned(self) -> bool:
        return self.penalty != "none" and isinstance(self.alpha, str)

    @property
    def fixed_alpha(self) -> float:
        """The penalty's strength, where it is not tuned."""
        return 0.0 if self.penalty == "none" else float(self.alpha)

    @property
    def descends(self) -> bool:
        """Whether the user asked for gradient descent, by name or by giving its learning rate."""
        return self.solver == "gd" or (self.solver == "auto" and self.learning_rate != "auto")


def require(name: str, value: Any, holds: bool, expected: str) -> None:
    if not holds:
        shown = value if isinstance(value, Real) else quoted(str(value))
        raise InputError(f"{name} must be {expected}, but it is {shown}.")


def require_choice(name: str, value: Any, choices: tuple[str, ...]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"There is no {name} {quoted(str(value))}. {suggestion(str(value), choices)}")


def is_count(value: Any, least: int) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least


def _at_least_zero(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and 0 <= float(value) < math.inf
