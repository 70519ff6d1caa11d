"""Logistic regression for arrays and scikit-learn pipelines."""

from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d

from plumbfit.estimators.inputs import unmasked
from plumbfit.estimators.linear import LinearModel, lazy_for_dask
from plumbfit.findings import InputError
from plumbfit.findings.errors import warn_unless_verified
from plumbfit.rows import Floats, RowSet
from plumbfit.rows.dask_arrays import is_dask
from plumbfit.solvers.classes import log_probabilities, odds_ratios, probabilities


class LinearClassifier(ClassifierMixin, LinearModel):
    """A logistic regression that scales inside itself, and checks its answer against the rows.

    Two classes have one equation, the log odds of the second. More have one each, and those sum to 0 over the
    classes wherever the penalty does not settle them.

    Parameters
    ----------
    penalty : "ridge", "lasso", "elasticnet" or None
        The penalty falls on the coefficients of the scaled features, and never on the intercept.
    alpha : float, "cv" or "1se"
        The penalty's strength beside the mean log loss, or the rule that chooses it: the least held-out loss,
        or the strongest penalty within one standard error of that. Unused without a penalty.
    alphas : array or None
        The strengths to choose from. By default, 21 for ridge and 100 otherwise, which span the useful range.
    l1_ratio : float
        The lasso's share of an elastic net.
    scaler : "zscore", "minmax", "robust" or "none"
        Learned from the training rows alone, in every fold.
    solver : "auto", "exact" or "gd"
        "exact" uses the whole Hessian, even where "auto" would find the table too wide for that.
    learning_rate : float or "auto"
        The step of gradient descent. Giving one makes the solver "auto" descend.
    max_iter : int or None
        The most updates that the solver may make.
    tol : float or None
        Descent stops when no entry of the gradient is this large. By default it stops when it is verified.
    fit_intercept : bool
    cv : int, splitter or list of splits
        The folds that choose alpha. A count means shuffled folds that share out each class evenly.
    random_state : int
        Decides the shuffled folds.

    Attributes
    ----------
    classes_
        The labels, sorted. One that only rows of weight 0 hold is left out.
    coef_, intercept_
        In log odds for each original unit, with a row for each equation.
    odds_ratios_
        What one more original unit of a feature multiplies the odds by. With three or more classes, these
        are the odds against the geometric mean of all the classes' probabilities.
    scaled_coef_
        The coefficients of the scaled features.
    alpha_, alphas_, cv_loss_
        The strength used; if it was tuned, those tried and the held-out log loss of each.
    solver_, n_iter_, cost_, cost_history_, descent_
        What ran, its updates, the final cost, the cost before and after each update, and the rates.
    check_
        `.verified` and `.error_bound`. A fit that is not verified also raises `NotVerifiedWarning`.
    findings_
        What the user should know, each with a remedy.
    """

    def __init__(
        self,
        penalty: str | None = "ridge",
        alpha: float | str = "cv",
        alphas: Any = None,
        l1_ratio: float = 0.5,
        scaler: str | None = "zscore",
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
        self.solver = solver
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.tol = tol
        self.fit_intercept = fit_intercept
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Fit to the rows of `X`. `groups` goes to a splitter that needs it."""
        rows: RowSet
        if is_dask(X):
            chunks = self._chunks(X, y, sample_weight)
            classes = _classes_of(_as_labels(chunks.distinct_targets()))
            rows = chunks.rows(self._names, partial(_numbered, classes))
        else:
            labels = _as_labels(y)
            rows = held = self._rows(X, np.empty(len(labels)), sample_weight)
            classes = _classes_of(labels if len(held) == len(labels) else labels[held.index])
            held.y[:] = _numbered(classes, labels)
        self._train(rows, self._settings(classes=len(classes)), groups)
        self.classes_ = classes
        self.coef_: Floats = np.atleast_2d(self.coef_)
        self.scaled_coef_: Floats = np.atleast_2d(self.scaled_coef_)
        self.intercept_: Floats = np.atleast_1d(self.intercept_)
        warn_unless_verified(self.check_.verified, self.findings_)
        return self

    @property
    def odds_ratios_(self) -> Floats:
        check_is_fitted(self)
        return odds_ratios(self.coef_)

    @lazy_for_dask
    def decision_function(self, X: Any) -> Floats:
        """Each row's log odds of the second class or, with more classes, its score for each."""
        return self._decision(X)

    @lazy_for_dask
    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's likeliest class."""
        scores = self._decision(X)
        return np.asarray(
            self.classes_[(scores > 0).astype(np.intp) if scores.ndim == 1 else scores.argmax(axis=1)]
        )

    @lazy_for_dask
    def predict_proba(self, X: Any) -> Floats:
        """A column for each of `classes_`."""
        return probabilities(self._scores(X))

    @lazy_for_dask
    def predict_log_proba(self, X: Any) -> Floats:
        """The logarithms of `predict_proba`, which stay finite where a probability is too small to hold."""
        return log_probabilities(self._scores(X))

    def _scores(self, X: Any) -> Floats:
        scores = self._decision(X)
        return scores.reshape(len(scores), -1)


def _as_labels(y: Any) -> NDArray[Any]:
    if y is None:
        raise InputError("LinearClassifier requires y to be passed, but the target y is None.")
    if type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "biu":
        return y
    labels: NDArray[Any] = column_or_1d(unmasked(y), warn=True)
    if labels.dtype.kind == "f" and not np.isfinite(labels).all():
        kind = "NaN" if np.isnan(labels).any() else "infinity"
        raise InputError(f"Input y contains {kind}. Remove those rows, or give them a class.")
    return labels


def _numbered(classes: NDArray[Any], labels: NDArray[Any]) -> Floats:
    """Rows of weight 0 may hold other labels, and get some class's number."""
    numbers = labels == classes[-1] if len(classes) == 2 else classes[:-1].searchsorted(labels)
    return np.asarray(numbers, dtype=np.float64)


def _classes_of(labels: NDArray[Any]) -> NDArray[Any]:
    if labels.dtype.kind in "biu" and len(labels) and int(labels.max()) - int(labels.min()) == 1:
        return np.array([labels.min(), labels.max()])  # The usual 0 and 1, in a tenth of the time.
    try:
        classes = np.unique(labels)
    except TypeError as error:
        raise InputError(
            "y mixes types of label, or has missing ones. Give every row a class of one type."
        ) from error
    if any(label != label for label in classes.tolist()):
        raise InputError("Input y contains NaN. Remove those rows, or give them a class.")
    if classes.dtype.kind == "f" and len(classes) > 2 and (classes != classes.round()).any():
        raise InputError("Unknown label type: continuous. For a quantity, use LinearRegressor.")
    return np.asarray(classes)
