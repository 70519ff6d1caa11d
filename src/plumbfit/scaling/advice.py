"""Which kinds of model need scaled columns, and why."""

import inspect
import math
import re
from dataclasses import dataclass
from typing import Any, Literal

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted, suggestion

Verdict = Literal["scale", "needless", "precision"]


@dataclass(frozen=True)
class Advice:
    """Whether to scale for one kind of model. `precision` means that only rounding errors are at stake."""

    kind: str
    verdict: Verdict
    reason: str


# Kind, verdict, reason, and other spellings: common words, and the names of estimator classes.
_TABLE: tuple[tuple[str, Verdict, str, str], ...] = (
    (
        "gradient-descent",
        "scale",
        "One learning rate serves every column: the widest limits it, and the others then crawl.",
        "gd sgd SGDRegressor SGDClassifier Perceptron PassiveAggressiveClassifier PassiveAggressiveRegressor",
    ),
    (
        "svm",
        "scale",
        "Margins and kernels measure distance, so the widest column drowns the others.",
        "support-vector-machine kernel SVC SVR NuSVC NuSVR LinearSVC LinearSVR OneClassSVM KernelRidge "
        "GaussianProcessRegressor GaussianProcessClassifier",
    ),
    (
        "knn",
        "scale",
        "Neighbours are chosen by distance, so the widest column alone decides who is near.",
        "nearest-neighbours k-nearest-neighbours k-nearest-neighbors KNeighborsClassifier "
        "KNeighborsRegressor RadiusNeighborsClassifier RadiusNeighborsRegressor NearestNeighbors "
        "NearestCentroid LocalOutlierFactor",
    ),
    (
        "kmeans",
        "scale",
        "Clusters are formed by distance, so they split along the widest column and ignore the others.",
        "clustering MiniBatchKMeans BisectingKMeans DBSCAN HDBSCAN OPTICS AgglomerativeClustering "
        "SpectralClustering MeanShift Birch",
    ),
    (
        "pca",
        "scale",
        "Components follow variance, so the first one is little more than the widest column.",
        "principal-components IncrementalPCA KernelPCA SparsePCA",
    ),
    (
        "neural-network",
        "scale",
        "It is trained by gradient descent, from starting weights that suit inputs of about unit size.",
        "nn neural neural-net deep-learning mlp MLPClassifier MLPRegressor",
    ),
    (
        "penalised",
        "scale",
        "An L1 or L2 penalty charges all coefficients alike, so it falls on the columns with small numbers.",
        "penalized penalty regularised regularized l1 l2 logistic Ridge RidgeCV RidgeClassifier "
        "RidgeClassifierCV Lasso LassoCV LassoLars LassoLarsIC ElasticNet ElasticNetCV MultiTaskElasticNetCV "
        "MultiTaskLassoCV LogisticRegression BayesianRidge HuberRegressor PoissonRegressor GammaRegressor "
        "TweedieRegressor QuantileRegressor",
    ),
    (
        "tree",
        "needless",
        "A split depends only on the order of a column's values, which scaling does not change.",
        "decision-tree cart DecisionTreeClassifier DecisionTreeRegressor",
    ),
    (
        "forest",
        "needless",
        "Its trees split on the order of a column's values, which scaling does not change.",
        "rf random-forest extra-trees RandomForestClassifier RandomForestRegressor ExtraTreesClassifier "
        "ExtraTreesRegressor IsolationForest BaggingClassifier BaggingRegressor",
    ),
    (
        "boosting",
        "needless",
        "Boosted trees split on the order of a column's values, which scaling does not change.",
        "gbm gbdt gradient-boosting adaboost xgboost lightgbm catboost GradientBoostingClassifier "
        "GradientBoostingRegressor HistGradientBoostingClassifier HistGradientBoostingRegressor "
        "AdaBoostClassifier AdaBoostRegressor XGBModel LGBMModel",
    ),
    (
        "least-squares",
        "precision",
        "The exact answer is the same in any units; scaling only protects its digits from rounding.",
        "ols exact linear normal-equation LinearRegression",
    ),
    (
        "self-scaling",
        "needless",
        "It scales the columns itself, from the training rows alone.",
        "plumbfit LinearRegressor LinearClassifier",
    ),
)


def _folded(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


KINDS = {kind: Advice(kind, verdict, reason) for kind, verdict, reason, _ in _TABLE}
_SPELLINGS = {name: kind for kind, *_, others in _TABLE for name in (kind, *others.split())}
_BY_FOLDED = {_folded(name): kind for name, kind in _SPELLINGS.items()}


def advice_for(kind: object) -> Advice:
    """The advice for a kind of model, given by name or as an estimator, which may be wrapped in others."""
    return KINDS[_kind_named(kind) if isinstance(kind, str) else _kind_of(_innermost(kind))]


def _kind_named(name: str) -> str:
    folded = _folded(name)
    if kind := _BY_FOLDED.get(folded) or _BY_FOLDED.get(folded.removesuffix("s")):
        return kind
    hint = suggestion(name, _SPELLINGS)
    raise InputError(f"There is no kind of model called {quoted(name)}. {hint}")


def _innermost(estimator: Any) -> Any:
    """The model at the end of a pipeline, or inside a search or another wrapper."""
    if steps := getattr(estimator, "steps", None):
        return _innermost(steps[-1][1])
    inner = wrapped_by(estimator)
    return estimator if inner is None else _innermost(inner)


def wrapped_by(estimator: Any) -> Any:
    """The estimator that this one was given, if any. A forest has one too, but makes it itself."""
    given = inspect.signature(type(estimator).__init__).parameters
    return next(
        (getattr(estimator, name, None) for name in ("estimator", "regressor") if name in given), None
    )


def _kind_of(estimator: Any) -> str:
    classes = (estimator if isinstance(estimator, type) else type(estimator)).__mro__
    kind = next((_BY_FOLDED[name] for each in classes if (name := _folded(each.__name__)) in _BY_FOLDED), "")
    if not kind:
        name = quoted(classes[0].__name__)
        raise InputError(f"There is no advice for {name}. Name its kind instead: {', '.join(KINDS)}.")
    if kind == "self-scaling" and getattr(estimator, "scaler", "") in (None, "none"):
        return "penalised" if estimator.penalty not in (None, "none") else _unpenalised(estimator)
    if kind == "penalised" and _has_no_penalty(estimator):
        return _unpenalised(estimator)
    return kind


def _has_no_penalty(estimator: Any) -> bool:
    settings = vars(estimator)
    alpha = settings.get("alpha")
    is_zero = isinstance(alpha, int | float) and alpha == 0
    return is_zero or settings.get("penalty", "") is None or settings.get("C") == math.inf


def _unpenalised(estimator: Any) -> str:
    """Without a penalty, units matter only to a solver that follows the gradient."""
    solver = getattr(estimator, "solver", "")
    # scikit-learn's logistic regression, which has a `C`, may choose L-BFGS when it is left to choose.
    descends = solver in ("gd", "lbfgs", "sag", "saga") or (solver == "auto" and hasattr(estimator, "C"))
    has_rate = getattr(estimator, "learning_rate", "auto") != "auto"
    return "gradient-descent" if descends or has_rate else "least-squares"
