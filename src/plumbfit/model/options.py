"""The options of `plumbfit.fit`, which are those of the `fit` command."""

from collections.abc import Hashable
from dataclasses import dataclass
from numbers import Real

from plumbfit.design.options import ColumnOptions
from plumbfit.findings import InputError
from plumbfit.solvers.settings import Settings, is_count, require, require_choice


def require_name(role: str, given: object) -> None:
    """scikit-learn takes the values themselves here, so people will try."""
    if not isinstance(given, Hashable):
        raise InputError(
            f"{role} must be the name of one of the table's columns, not a {type(given).__name__}."
        )


@dataclass(frozen=True, kw_only=True)
class ProblemOptions(ColumnOptions):
    """Those that `diagnose` takes too."""

    task: str | None = None
    log_target: bool = False
    no_intercept: bool = False
    scaler: str = "zscore"
    scale_target: bool = False
    folds: int | str | None = None
    seed: int = 0


@dataclass(frozen=True, kw_only=True)
class Options(ProblemOptions):
    penalty: str | None = None
    alpha: float | str | None = None
    l1_ratio: float | None = None
    solver: str = "auto"
    learning_rate: float | str = "auto"
    max_iter: int | None = None
    tol: float | None = None
    robust_errors: bool = False
    test: object = None
    test_size: float | None = None

    def __post_init__(self) -> None:
        folds, size = self.folds, self.test_size
        require("folds", folds, folds in (None, "loo") or is_count(folds, 2), "2 or more, or 'loo'")
        require("seed", self.seed, is_count(self.seed, 0), "a whole number, 0 or more")
        is_share = isinstance(size, Real) and 0 < size < 1
        require("test_size", size, size is None or is_share, "between 0 and 1")
        for role in ("weights", "groups", "time"):
            require_name(role, getattr(self, role))
        if self.task is not None:
            require_choice("task", self.task, ("regression", "classification"))
        if self.test is not None and size is not None:
            raise InputError("Give a test file or a test size, not both.")
        if self.solver == "exact" and self.learning_rate != "auto":
            raise InputError("The exact solver takes no learning rate. Leave it out, or use the solver 'gd'.")
        implied = {"ridge": 0, "lasso": 1, "elasticnet": self.l1_ratio}.get(str(self.penalty))
        if self.l1_ratio not in (None, implied):
            raise InputError("l1_ratio is the lasso's share of an elastic net. Use the penalty elasticnet.")
        self.settings(classes=2)  # A mistyped option should not wait for a large file to be read.

    def settings(self, classes: int) -> Settings:
        """Regression is unpenalised by default, and classification is ridge."""
        if self.penalty is None and not classes and self.alpha not in (None, 0):
            raise InputError("alpha is the strength of a penalty, and there is none. Add one, such as ridge.")
        return Settings(
            penalty=self.penalty or ("ridge" if classes else "none"),
            alpha="cv" if self.alpha is None else self.alpha,
            l1_ratio=Settings.l1_ratio if self.l1_ratio is None else self.l1_ratio,
            scaler=self.scaler,
            scale_target=bool(self.scale_target) and not classes,
            intercept=not self.no_intercept,
            solver=self.solver,
            learning_rate=self.learning_rate,
            max_iter=self.max_iter,
            tol=self.tol,
            classes=classes,
        )
