"""Linear regression for arrays and scikit-learn pipelines."""

from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils.validation import column_or_1d

from plumbfit.estimators.inputs import unmasked
from plumbfit.estimators.linear import LinearModel, lazy_for_dask
from plumbfit.findings import InputError
from plumbfit.findings.errors import warn_unless_verified
from plumbfit.rows import Floats
from plumbfit.rows.dask_arrays import is_dask


class LinearRegressor(RegressorMixin, LinearModel):
    """A linear regression that scales inside itself, and checks its answer against the rows.

    Parameters
    ----------
    penalty : None, "ridge", "lasso" or "elasticnet"
        The penalty falls on the coefficients of the scaled features, and never on the intercept.
    alpha : float, "cv" or "1se"
        The penalty's strength, or the rule that chooses it: the least held-out loss, or the strongest
        penalty within one standard error of that. Unused without a penalty.
    alphas : array or None
        The strengths to choose from. By default, 100 that span the useful range.
    l1_ratio : float
        The lasso's share of an elastic net.
    scaler : "zscore", "minmax", "robust" or "none"
        Learned from the training rows alone, in every fold.
    scale_target : bool
        Whether gradient descent runs on a z-scored target. Results are in the target's units either way.
    solver : "auto", "exact" or "gd"
    learning_rate : float or "auto"
        The step of gradient descent. Giving one makes the solver "auto" descend.
    max_iter : int or None
        The most updates that an iterative solver may make.
    tol : float or None
        Descent stops when no entry of the gradient is this large. By default it stops when it is verified.
    fit_intercept : bool
    cv : int, splitter or list of splits
        The folds that choose alpha. A count means shuffled folds.
    random_state : int
        Decides the shuffled folds.

    Attributes
    ----------
    coef_, intercept_
        In the original units.
    scaled_coef_
        The coefficients of the scaled features.
    alpha_, alphas_, cv_loss_
        The strength used; if it was tuned, those tried and the held-out mean squared error of each.
    solver_, n_iter_, cost_, cost_history_, descent_
        What ran, its updates, the final cost, the cost before and after each update, and the rates.
    check_
        `.verified` and `.error_bound`. A fit that is not verified also raises `NotVerifiedWarning`.
    findings_
        What the user should know, each with a remedy.
    """

    def __init__(
        self,
        penalty: str | None = None,
        alpha: float | str = "cv",
        alphas: Any = None,
        l1_ratio: float = 0.5,
        scaler: str | None = "zscore",
        scale_target: bool = False,
        solver: str = "auto",
        learning_rate: float | str = "auto",
        max_iter: int | None = None,
        tol: float | None = None,
        fit_intercept: bool = True,
        cv: Any = 5,
        random_state: Any = 0,
    ) -> None:
        self.penalty = penalty
        self.alpha = alpha
        self.alphas = alphas
        self.l1_ratio = l1_ratio
        self.scaler = scaler
        self.scale_target = scale_target
        self.solver = solver
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.tol = tol
        self.fit_intercept = fit_intercept
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Fit to the rows of `X`. `groups` goes to a splitter that needs it."""
        settings = self._settings(scale_target=bool(self.scale_target))
        if is_dask(X):
            self._train(self._chunks(X, y, sample_weight).rows(self._names, _as_target), settings, groups)
        else:
            self._train(self._rows(X, _as_target(y), sample_weight), settings, groups)
        warn_unless_verified(self.check_.verified, self.findings_)
        return self

    @lazy_for_dask
    def predict(self, X: Any) -> Floats:
        """A prediction for each row, in the target's units."""
        return self._decision(X)


def _as_target(y: Any) -> Floats:
    if y is None:
        raise InputError("LinearRegressor requires y to be passed, but the target y is None.")
    if type(y) is not np.ndarray or y.ndim != 1 or y.dtype.kind not in "fiu":
        y = column_or_1d(unmasked(y), warn=True)
    return np.asarray(y, dtype=np.float64)
