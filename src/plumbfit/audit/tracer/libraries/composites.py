"""What estimators are made of, read from their settings. So worker processes hide nothing."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from plumbfit.audit.tracer.state.marks import Scaling, dependence, of
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Intake, Trace
from plumbfit.audit.tracer.state.trail import Traced
from plumbfit.audit.tracer.state.values import family, labels_of, library_of
from plumbfit.audit.tracer.tracking.spreads import spreads_of
from plumbfit.findings import InputError
from plumbfit.findings.audit import Place
from plumbfit.scaling.advice import Advice, advice_for, wrapped_by

_SCALERS = {"StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler"}
_RESHAPERS = {"PowerTransformer", "QuantileTransformer"}
_STATELESS = {
    *("Normalizer", "FunctionTransformer", "PolynomialFeatures", "Binarizer", "MissingIndicator"),
    *("HashingVectorizer", "FeatureHasher", "RBFSampler"),
    *("GaussianRandomProjection", "SparseRandomProjection"),
}
_KEEPING_UNITS = {"SimpleImputer", "KNNImputer", "IterativeImputer", "SelectorMixin", "PolynomialFeatures"}
_PROJECTIONS = {"_BasePCA", "KernelPCA", "TruncatedSVD", "SparsePCA", "FactorAnalysis"}


def is_estimator(value: object) -> bool:
    kind = type(value)
    has_methods = hasattr(kind, "fit") or hasattr(kind, "predict") or kind.__name__.endswith("ResultsWrapper")
    return has_methods and not family(value)


def _is_a(estimator: object, kinds: set[str]) -> bool:
    return any(base.__name__ in kinds for base in type(estimator).__mro__)


def is_scaler(estimator: Any) -> bool:
    return _is_a(estimator, _SCALERS | _RESHAPERS) and getattr(estimator, "with_std", True)


def is_projection(estimator: object) -> bool:
    return _is_a(estimator, _PROJECTIONS)


def learns(estimator: Any) -> bool:
    """Whether a library's transformer takes anything from the rows."""
    is_told = getattr(estimator, "strategy", None) == "constant" or isinstance(
        getattr(estimator, "categories", None), list
    )
    is_own = library_of(type(estimator)) == "__main__" and not _is_a(estimator, _SCALERS | _PROJECTIONS)
    return not (is_told or is_own or _is_a(estimator, _STATELESS))


def is_supervised(estimator: object) -> bool:
    names = {"TargetEncoder", "_BaseFilter", "RFE", "SelectFromModel", "SequentialFeatureSelector", "_PLS"}
    return _is_a(estimator, names | {"LinearDiscriminantAnalysis", "NeighborhoodComponentsAnalysis"})


def _members(estimator: Any) -> list[Any]:
    settings = getattr(estimator, "__dict__", {})
    listed = settings.get("steps") or settings.get("transformers") or settings.get("transformer_list") or []
    members = [each[1] for each in listed if isinstance(each, tuple)]
    return members and [*members, settings.get("remainder")]


def leaves(estimator: Any) -> Iterator[Any]:
    """The plain estimators in a pipeline, a column transformer or a union, in order."""
    if members := _members(estimator):
        for member in filter(is_estimator, members):
            yield from leaves(member)
    else:
        yield estimator


@dataclass(frozen=True)
class _Columns:
    spreads: dict[Hashable, float]
    scaled_at: frozenset[Place]


def note_intakes(trace: Trace, site: Site, estimator: Any, data: Traced) -> None:
    """Record what each model inside an estimator receives when it is fitted to `data`."""
    marks = data.trail.marks
    scaled_at = frozenset(each.statistic.site.place for each in of(Scaling, marks) if each.divides)

    def visit(part: Any, columns: _Columns) -> _Columns:
        settings = getattr(part, "__dict__", {})
        if not is_estimator(part):
            return columns if part != "drop" else _Columns({}, frozenset())
        if "steps" in settings:
            for _, step in part.steps:
                columns = visit(step, columns)
            return columns
        if branches := _branches(part, data.value, columns):
            outputs = [visit(*branch) for branch in branches]
            merged = {label: spread for output in outputs for label, spread in output.spreads.items()}
            return _Columns(merged, frozenset().union(*(output.scaled_at for output in outputs)))
        if is_scaler(part):
            return _Columns(dict.fromkeys(columns.spreads, 1.0), columns.scaled_at | {site.place})
        advice = _advice(part)
        if advice or hasattr(part, "predict") or _is_a(part, {"KNNImputer"}):
            name = type(part).__name__
            trace.intakes.append(
                Intake(site, name, advice, columns.spreads, columns.scaled_at, dependence(marks))
            )
        return columns if _is_a(part, _KEEPING_UNITS) else replace(columns, spreads={})

    if not is_scaler(estimator):
        visit(estimator, _Columns(spreads_of(data), scaled_at))


def _advice(estimator: Any) -> Advice | None:
    try:
        return advice_for(estimator)
    except InputError:
        return None


def _branches(estimator: Any, table: Any, columns: _Columns) -> list[tuple[Any, _Columns]]:
    """The estimators that sit side by side in this one, or inside it, each with the columns that it gets."""
    settings = getattr(estimator, "__dict__", {})
    if "transformers" in settings:
        given = [(part, chosen(selector, table)) for _, part, selector in estimator.transformers]
        rest = set(columns.spreads).difference(*(labels for _, labels in given))
        is_known = all(labels for _, labels in given)
        return [
            (part, replace(columns, spreads={k: v for k, v in columns.spreads.items() if k in labels}))
            for part, labels in [*given, (estimator.remainder, rest if is_known else set())]
        ]
    listed = settings.get("transformer_list") or settings.get("estimators") or []
    inner = settings.get("best_estimator_", wrapped_by(estimator))
    if inner is not None and not _is_a(estimator, {"SelectorMixin", "IterativeImputer"}):
        return [(inner, columns)]
    return [(each[1], columns) for each in listed if isinstance(each, tuple)]


def chosen(selector: Any, table: Any) -> set[Hashable]:
    labels = list(labels_of(table))
    if callable(selector):
        return (
            set(selector(table))
            if library_of(type(selector)) == "sklearn" and family(table) == "pandas"
            else set()
        )
    if isinstance(selector, slice):
        return set() if isinstance(selector.start or selector.stop, str) else set(labels[selector])
    wanted = np.atleast_1d(selector)
    return set(np.array(labels, dtype=object)[wanted] if wanted.dtype.kind in "iub" else wanted.tolist())
