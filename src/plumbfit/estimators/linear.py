"""What the linear models share: scikit-learn's protocol, around the one engine."""

import copy
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, is_classifier
from sklearn.model_selection import check_cv
from sklearn.utils.validation import check_is_fitted

from plumbfit.estimators.chunks import Chunks
from plumbfit.estimators.inputs import as_matrix, as_weights, check_names, check_width
from plumbfit.findings import InputError
from plumbfit.rows import Floats, Index, Rows, RowSet
from plumbfit.rows.dask_arrays import as_dask_array, is_dask
from plumbfit.solvers.settings import Settings, is_count, require
from plumbfit.summary import Sample
from plumbfit.validation.folds import DEFAULT_FOLDS, Folds, given_folds
from plumbfit.validation.held_out import refuse_too_many
from plumbfit.validation.schemes import AtRandom
from plumbfit.validation.training import Training, train


class _NumberedNames(Sequence[str]):
    """`x0`, `x1`, ..., as scikit-learn names an array's columns, made only when a message needs one."""

    def __init__(self, count: int) -> None:
        self._numbers = range(count)

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, position: Any) -> Any:
        return f"x{self._numbers[position]}"


Method = TypeVar("Method", bound=Callable[..., Any])


def lazy_for_dask(method: Method) -> Method:
    """Lets a method that takes rows take a Dask array or frame, and give a Dask array."""

    @wraps(method)
    def dispatch(self: "LinearModel", X: Any) -> Any:
        return self._by_chunk(method, X) if is_dask(X) else method(self, X)

    return cast(Method, dispatch)


class LinearModel(BaseEstimator):
    penalty: str | None
    alpha: float | str
    alphas: Any
    l1_ratio: float
    scaler: str | None
    solver: str
    learning_rate: float | str
    max_iter: int | None
    tol: float | None
    fit_intercept: bool
    cv: Any
    random_state: Any
    _labels: list[Any] | None = None

    def _settings(self, **own: Any) -> Settings:
        require(
            "fit_intercept", self.fit_intercept, isinstance(self.fit_intercept, bool | np.bool_), "a bool"
        )
        return Settings(
            penalty="none" if self.penalty is None else self.penalty,
            alpha=self.alpha,
            alphas=None if self.alphas is None else tuple(np.ravel(self.alphas).tolist()),
            l1_ratio=self.l1_ratio,
            scaler="none" if self.scaler is None else self.scaler,
            intercept=bool(self.fit_intercept),
            solver=self.solver,
            learning_rate=self.learning_rate,
            max_iter=self.max_iter,
            tol=self.tol,
            **own,
        )

    def _matrix(self, X: Any, *, reset: bool) -> Any:
        check_names(self, X, reset=reset)
        x = as_matrix(self, X, ("csr",))
        check_width(self, x.shape[1], reset=reset)
        return x

    def _rows(self, X: Any, y: Floats, sample_weight: Any) -> Rows:
        x = self._matrix(X, reset=True)
        self._labels = _labels_of(X)
        if len(y) != x.shape[0]:
            raise InputError(
                f"Found input variables with inconsistent numbers of samples: {[x.shape[0], len(y)]}"
            )
        weights = None if sample_weight is None else as_weights(sample_weight, len(y))
        return Rows.of(x, y, weights, self._names)

    def _chunks(self, X: Any, y: Any, sample_weight: Any) -> Chunks:
        chunks = Chunks(X, y, sample_weight)
        check_names(self, X._meta if hasattr(X, "columns") else np.empty((0, chunks.width)), reset=True)
        check_width(self, chunks.width, reset=True)
        self._labels = _labels_of(X)
        return chunks

    @property
    def _names(self) -> Sequence[str]:
        return getattr(self, "feature_names_in_", _NumberedNames(self.n_features_in_))

    def _train(self, rows: RowSet, settings: Settings, groups: Any) -> Training:
        folds = self._folds(rows, settings, groups) if settings.tuned else None
        training = train(Sample(rows) if folds is None else folds.sample, settings, folds)
        solution, tuning = training.solution, training.tuning
        self._predictor = solution.predictor
        self.coef_ = solution.predictor.slopes.T
        self.intercept_ = solution.intercept
        self.scaled_coef_ = training.scaled_coefficients
        self.alpha_ = training.alpha
        self.alphas_ = tuning and tuning.alphas
        self.cv_loss_ = tuning and tuning.loss
        self.solver_ = solution.solver
        self.n_iter_ = solution.iterations
        self.cost_ = solution.cost
        self.cost_history_ = (
            solution.cost_history if len(solution.cost_history) else np.array([solution.cost])
        )
        self.descent_ = solution.descent
        self.check_ = solution.check
        self.findings_ = list(training.findings)
        return training

    def _folds(self, rows: RowSet, settings: Settings, groups: Any) -> Folds:
        scheme = AtRandom(_seed(self.random_state), settings.classes)
        if self.cv is None or is_count(self.cv, 2):
            if groups is not None:
                raise InputError("groups needs a splitter that uses it, such as cv=GroupKFold(5).")
            count = int(self.cv or DEFAULT_FOLDS)
            refuse_too_many(min(count, len(rows)))
            return scheme.folds(rows, count)
        if not isinstance(rows, Rows):
            raise InputError("With Dask input, cv must be a number. For groups or time, use plumbfit.fit.")
        splitter = check_cv(self.cv, rows.y, classifier=is_classifier(self))
        numbers = np.arange(len(rows.y))
        splits = [
            (_rows_in(train, numbers), _rows_in(test, numbers))
            for train, test in splitter.split(rows.x, rows.y, groups)
        ]
        return given_folds(rows, splits, scheme.refold)

    def _by_chunk(self, method: Callable[[Any, Any], Any], X: Any) -> Any:
        """A method's result for Dask input, as a Dask array that is computed when it is asked for."""
        check_is_fitted(self)
        X = self._in_training_order(X)
        if hasattr(X, "columns"):
            check_names(self, X._meta, reset=False)
        x = as_dask_array(X).rechunk({1: -1})
        check_width(self, x.shape[1], reset=False)
        plain = copy.copy(self)
        plain.__dict__.pop("feature_names_in_", None)
        example = method(plain, np.zeros((1, x.shape[1])))
        shape = {"drop_axis": 1} if example.ndim == 1 else {"chunks": (x.chunks[0], example.shape[1:])}
        return x.map_blocks(
            lambda block: method(plain, block) if len(block) else example[:0],
            dtype=example.dtype,
            meta=example[:0],
            **shape,
        )

    def _decision(self, X: Any) -> Floats:
        if not hasattr(self, "coef_"):
            check_is_fitted(self)
        x = self._matrix(self._in_training_order(X), reset=False)
        with np.errstate(over="ignore", invalid="ignore"):
            values = self._predictor.predict(Rows.of(x, np.empty(x.shape[0]), None, ()))
        if not np.isfinite(values).all():
            cells = x.data if issparse(x) else x
            kind = "NaN" if np.isnan(cells).any() else "infinity, or a value too large to predict from"
            raise InputError(f"Input X contains {kind}.")
        return values

    def _in_training_order(self, X: Any) -> Any:
        """A frame's columns are matched by label. scikit-learn checks only labels that are text."""
        fitted, given = self._labels, _labels_of(X)
        if fitted is None or given is None or given == fitted:
            return X
        if set(given) == set(fitted):
            return X[fitted]
        if len(given) == len(fitted) and not any(isinstance(label, str) for label in (*given, *fitted)):
            raise InputError(
                "The columns of X have other labels than those seen in fit. "
                "To match them by position, pass X.to_numpy()."
            )
        return X

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "coef_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _labels_of(X: Any) -> list[Any] | None:
    """An Arrow table's `columns` are its values, so scikit-learn is left to check its names."""
    return list(X.columns) if hasattr(X, "columns") and not hasattr(X, "column_names") else None


def _rows_in(part: Any, numbers: Index) -> Index:
    """One side of a split, given as row numbers or as a mask."""
    try:
        return np.asarray(numbers[part])
    except IndexError as error:
        raise InputError(f"A split in cv does not fit the {len(numbers):,} rows of X: {error}.") from error


def _seed(random_state: Any) -> int:
    if is_count(random_state, 0):
        return int(random_state)
    valid = random_state is None or isinstance(random_state, np.random.RandomState | np.random.Generator)
    require("random_state", random_state, valid, "a whole number from 0, a numpy generator or None")
    return int(np.random.default_rng(random_state).integers(2**63))
