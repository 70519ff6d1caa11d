"""Objects that follow scikit-learn's protocol, seen from the outside: what goes in, and what comes out."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from plumbfit.audit.tracer.libraries import composites, names, validation
from plumbfit.audit.tracer.libraries.call import Call
from plumbfit.audit.tracer.libraries.composites import is_estimator, leaves
from plumbfit.audit.tracer.libraries.splitting import as_table
from plumbfit.audit.tracer.models.scoring import in_real_units, scored
from plumbfit.audit.tracer.state.marks import (
    NO_MARKS,
    Error,
    Flag,
    Lost,
    Marks,
    Model,
    Prediction,
    Scaling,
    Statistic,
    altered,
    dependence,
    has,
    of,
    settled,
    union,
    without,
)
from plumbfit.audit.tracer.state.rows import NO_IDS
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import Traced, Trail
from plumbfit.audit.tracer.state.values import labels_of, name_of, shape_of
from plumbfit.audit.tracer.tracking.following import known, tag
from plumbfit.audit.tracer.tracking.views import tag_result

_FEATURES = ("X", "x", "exog", "data", "raw_documents")
_ESTIMATES = {"params", "pvalues", "tvalues", "bse", "aic", "bic", "rsquared", "rsquared_adj"}
_CV_SCORES = {"best_score_", "cv_results_", "mse_path_", "scores_", "cv_loss_", "grid_scores_"}


def method(call: Call) -> bool:
    if not is_estimator(call.owner) or call.name not in _METHODS:
        return False
    data = _features(call)
    if data is not None:
        for action in _METHODS[call.name]:
            action(call, data)
    return True


def own_method(call: Call) -> None:
    """The user's own estimator is watched from within. Its methods' names help where that found no model."""
    if call.name not in ("fit", "predict") or not hasattr(type(call.owner), "predict"):
        return
    if not (data := _features(call)):
        return
    if call.name == "fit":
        call.trace.shadow.set(call.owner, Trail(shared=frozenset([_model(call, data)])))
    elif not has(Prediction, known(call.trace, call.result).trail.marks) and has(Model, _state(call)):
        inner = dependence(known(call.trace, call.result).trail.marks)
        _predict(call, Traced(data.value, data.trail.plus(inner)))


def _features(call: Call) -> Traced | None:
    data = call.argument(0, *_FEATURES, "y")
    if not shape_of(data.value):
        # statsmodels takes the rows when a model is made, not when it is fitted.
        held = call.receiver
        is_ready = held and held.trail.rows is not None and call.name.startswith("fit")
        return _in_formula(call, held) if held and is_ready else None
    trail = as_table(call.trace, call.site, data)
    # A function such as `zscore` in a pipeline learns anew from whatever rows pass through it.
    functions = (getattr(getattr(leaf, "func", None), "__name__", "") for leaf in leaves(call.owner))
    anew = [
        call.trace.learn(call.site, name, trail.rows) for name in functions if name in names.SELF_LEARNING
    ]
    return _in_formula(call, Traced(data.value, trail.plus(anew)))


def _in_formula(call: Call, data: Traced) -> Traced:
    """A model with a formula is given a whole frame, and uses the columns that it names."""
    formula = call.library == "statsmodels" and getattr(
        getattr(call.owner, "model", call.owner), "formula", None
    )
    if not formula or not data.trail.columns:
        return data
    used = re.findall(r"\w+", str(formula).partition("~")[2])
    return Traced(data.value, data.trail.marked(union(map(data.trail.of_column, used))))


def _state(call: Call) -> Marks:
    own = call.trace.shadow.get(call.owner)
    return own.marks if own else union(known(call.trace, leaf).trail.marks for leaf in leaves(call.owner))


def _model(call: Call, data: Traced) -> Model:
    target = call.argument(1, "y")
    rows, marks = data.trail.rows, dependence(data.trail.marks | call.callback_marks(data))
    call.trace.line_up(data.trail, target.trail)
    part = call.trace.learn(call.site, type(call.owner).__name__, rows, supervised=target.value is not None)
    if call.name == "partial_fit" and (earlier := of(Model, _state(call))):
        earlier[0].parts.add(part)
        earlier[0].features |= marks
        return earlier[0]
    scalings = frozenset(of(Scaling, target.trail.marks))
    return call.trace.model(
        call.site, part, features=marks, target=scalings, target_name=name_of(target.value)
    )


def _fit(call: Call, data: Traced) -> None:
    trace, estimator = call.trace, call.owner
    earlier = _state(call) if call.name == "partial_fit" else NO_MARKS
    if shape_of(data.value) and not earlier:
        composites.note_intakes(trace, call.site, estimator, data)
    state = earlier | dependence(call.callback_marks(data))
    for leaf in leaves(estimator):
        if hasattr(type(leaf), "transform"):
            state = _after_step(call, data, leaf, state)
            if leaf is not estimator:
                trace.shadow.set(leaf, Trail(shared=state))
    if any(hasattr(estimator, name) for name in ("predict", "fit_predict")):
        state |= {_model(call, data)}
        trace.shadow.set(list(leaves(estimator))[-1], Trail(shared=state))
    if hasattr(type(estimator), "_run_search"):
        state |= validation.searched(call, data)
    for holder in (estimator, call.result) if is_estimator(call.result) else (estimator,):
        trace.shadow.set(holder, Trail(shared=state))


def _after_step(call: Call, data: Traced, leaf: Any, state: Marks) -> Marks:
    if not composites.learns(leaf):
        return state
    details: dict[str, Any] = {"supervised": composites.is_supervised(leaf), "column": name_of(data.value)}
    rows, what = data.trail.rows, type(leaf).__name__
    if call.name == "partial_fit" and (
        earlier := [each for each in of(Statistic, state) if each.what == what]
    ):
        rows = np.concatenate([earlier[0].rows.ids(), NO_IDS if rows is None else rows])
        state -= {earlier[0], Scaling(earlier[0], True)}
    statistic = call.trace.learn(call.site, what, rows, **details)
    state |= {statistic}
    if composites.is_scaler(leaf):
        return state | {Scaling(statistic, True)}
    # Only a step that mixes columns passes on what one of them depended on to the others.
    mixes = composites.is_projection(leaf)
    return without(state, Scaling) | dependence(data.trail.marks) | {Flag.COMPONENTS} if mixes else state


def _transform(call: Call, data: Traced) -> None:
    state = without(_state(call), Error)
    added = without(state, Model) | dependence(call.callback_marks(data))
    trail, labels = data.trail.mapped(settled), labels_of(call.result)
    old = [trail.of_column(label) for label in labels_of(data.value)]
    if composites.is_scaler(call.owner):
        trail, added = trail.mapped(altered), added | (data.trail.marks & {Flag.COMPONENTS})
    if blocks := getattr(call.owner, "output_indices_", None):
        trail = trail.by_column(_by_block(call.owner, blocks, data, labels, added))
    elif len(old) == len(labels) and trail.columns and Flag.COMPONENTS not in added:
        trail = trail.by_column({label: marks | added for label, marks in zip(labels, old, strict=True)})
    else:
        trail = trail.marked(trail.marks | added)
    tag_result(call.trace, data, call.result, trail)


def _by_block(estimator: Any, blocks: dict[str, slice], data: Traced, labels: Any, added: Marks) -> Any:
    """A column transformer gives each block of its output only what that block's steps learned."""
    columns = dict.fromkeys(labels, NO_MARKS)
    for name, part, selector in estimator.transformers_:
        steps = {type(leaf).__name__ for leaf in leaves(part)}
        own = {mark for mark in added if (what := _learner(mark)) and (what in steps or what.islower())}
        read = composites.chosen(selector, data.value)
        inherited = union(map(data.trail.of_column, read)) if read else data.trail.marks
        projected = {Flag.COMPONENTS} if any(map(composites.is_projection, leaves(part))) else set()
        columns.update(dict.fromkeys(labels[blocks[name]], settled(inherited) | own | projected))
    return columns


def _learner(mark: object) -> str | None:
    statistic = mark.statistic if type(mark) is Scaling else mark
    return statistic.what if type(statistic) is Statistic else None


def _inverse_transform(call: Call, data: Traced) -> None:
    trail = data.trail.marked(data.trail.marks - {Flag.COMPONENTS})
    is_labels = not has(Scaling, _state(call)) and has(Prediction, trail.marks)
    call.returns(trail if is_labels else in_real_units(call.trace, trail, _state(call)))


def _predict(call: Call, data: Traced) -> None:
    if trail := validation.predicted(call, _state(call), data):
        call.returns(trail)
    elif has(Statistic, data.trail.marks):
        call.trace.dead_ends.add(Lost(call.site, "it did not see this model being fitted", opaque=True))


def _score(call: Call, data: Traced) -> None:
    if trail := validation.predicted(call, _state(call), data):
        scored(call.trace, call.site, trail, call.argument(1, "y").trail)
    else:
        _predict(call, data)


def read_attribute(trace: Trace, site: Site, trail: Trail, result: Any) -> None:
    marks = trail.marks
    if site.name in _CV_SCORES:
        for model in [] if has(Error, marks) else of(Model, marks):
            # An estimator that tunes itself has scored its own rows; that counts once the score is read.
            for part in model.parts:
                validation.folded(trace, site, Trail(part.rows.ids(), 0, model.features), Traced(None))
        tag(trace, result, Trail(shared=frozenset(of(Error, marks))))
    elif is_estimator(result):
        tag(trace, result, Trail(shared=without(marks, Error)))
    elif site.name.endswith("_") or site.name in _ESTIMATES:
        is_label = site.name in ("classes_", "best_params_") or site.name.startswith(("n_", "feature_names"))
        if not is_label:
            tag(trace, result, Trail(shared=without(marks, Error, Scaling)))


_METHODS: dict[str, tuple[Callable[[Call, Traced], None], ...]] = {
    **dict.fromkeys(("fit", "partial_fit", "fit_regularized"), (_fit,)),
    **dict.fromkeys(("predict", "predict_proba", "predict_log_proba", "decision_function"), (_predict,)),
    **dict.fromkeys(("score", "evaluate"), (_score,)),
    "fit_predict": (_fit, _predict),
    "fit_transform": (_fit, _transform),
    "transform": (_transform,),
    "inverse_transform": (_inverse_transform,),
}
