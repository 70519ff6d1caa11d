"""Library functions that score: metrics, and cross-validation, which holds out every row in its turn."""

from typing import Any

import numpy as np

from plumbfit.audit.tracer.libraries import composites, names
from plumbfit.audit.tracer.libraries.call import Call
from plumbfit.audit.tracer.libraries.splitting import as_table
from plumbfit.audit.tracer.models.scoring import scored
from plumbfit.audit.tracer.state.marks import (
    Marks,
    Model,
    Prediction,
    Scaling,
    dependence,
    has,
    of,
    union,
    unitless,
)
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import BLANK, Traced, Trail
from plumbfit.audit.tracer.state.values import is_frame, labels_of, name_of, shape_of
from plumbfit.audit.tracer.tracking.following import cells, known, tag

_SCORERS = {
    "cross_val_score",
    "cross_validate",
    "learning_curve",
    "validation_curve",
    "permutation_test_score",
}


def predicted(call: Call, state: Marks, data: Traced) -> Trail | None:
    """The trail of a fitted estimator's predictions."""
    if not (models := of(Model, state)) or data.trail.rows is None:
        return None
    prediction = call.trace.predict(models[0], data.trail.rows, data.trail.marks | call.callback_marks(data))
    return data.trail.marked(models[0].target | {prediction})


def metric(call: Call) -> bool:
    module = getattr(call.function, "__module__", None) or ""
    is_metric = module.startswith("sklearn.metrics") and "pairwise" not in module
    if not (is_metric or call.name in names.COMPARISONS or call.name == "permutation_importance"):
        return False
    trails = [each.trail for each in call.operands]
    if len(call.args) > 1 and has(Model, state := call.args[0].trail.marks):
        data = Traced(call.args[1].value, as_table(call.trace, call.site, call.args[1]))
        trails = [predicted(call, state, data) or BLANK, call.argument(2, "y").trail]
    predictions = [trail for trail in trails if has(Prediction, trail.marks)]
    truths = [trail for trail in trails if trail.rows is not None and not has(Prediction, trail.marks)]
    if not predictions or not (truths or is_metric):
        return is_metric
    truth = truths[0] if truths else BLANK
    errors = union(scored(call.trace, call.site, each, truth, is_metric=True) for each in predictions)
    if _has_units(call.name):
        call.returns(Trail(shared=errors))
    return call.name != "permutation_importance"


def _has_units(metric: object) -> bool:
    text = str(metric)
    return ("error" in text and "percentage" not in text) or text in ("rmse", "mse", "meanabs")


def cross_validation(call: Call) -> bool:
    if (call.library, call.name) == ("plumbfit", "fit") and call.owner is None:
        _table_fit(call)
        return True
    if call.library != "sklearn" or call.name not in _SCORERS | {"cross_val_predict"}:
        return False
    given, target = call.argument(1, "X"), call.argument(2, "y")
    data = Traced(given.value, as_table(call.trace, call.site, given))
    composites.note_intakes(call.trace, call.site, call.argument(0, "estimator").value, data)
    trail = _held_out(call, data, call.option("cv"))
    if call.name == "cross_val_predict":
        call.returns(_out_of_fold(call.trace, call.site, trail, target))
        return True
    errors = folded(call.trace, call.site, trail, target)
    scoring = call.option("scoring")
    results = cells(call.result) if call.name == "cross_validate" else {"score": call.result}
    for name, scores in results.items():
        metric = str(name).partition("_")[2]
        if isinstance(scoring, dict):
            metric = scoring.get(metric, "")
        if "time" not in str(name) and _has_units(scoring if isinstance(scoring, str) else metric):
            tag(call.trace, scores, Trail(shared=errors))
    return True


def searched(call: Call, data: Traced) -> Marks:
    """A search scores its candidates by cross-validation. Returns the marks of its best score."""
    errors = folded(call.trace, call.site, _held_out(call, data, call.owner.cv), call.argument(1, "y"))
    return errors if _has_units(call.owner.scoring) else unitless(errors)


def _held_out(call: Call, data: Traced, folds: Any) -> Trail:
    """The rows that some fold holds out, and what was learned before any fold was."""
    rows = data.trail.ids
    if isinstance(folds, list | tuple):
        rows = np.concatenate([rows[np.asarray(test)] for _, test in folds])
    elif type(folds).__name__ in ("PredefinedSplit", "TimeSeriesSplit"):
        rows = np.concatenate([rows[test] for _, test in folds.split(rows)])
    earlier = dependence(call.operation.returned).difference(call.learned_inside)
    return Trail(rows, 0, data.trail.marks | earlier)


def _out_of_fold(trace: Trace, site: Site, trail: Trail, target: Traced) -> Trail:
    trace.line_up(trail, target.trail)
    scalings = frozenset(of(Scaling, target.trail.marks))
    model = trace.model(
        site, features=dependence(trail.marks), target=scalings, target_name=name_of(target.value)
    )
    return trail.marked(scalings | {trace.predict(model, trail.ids, trail.marks)})


def folded(trace: Trace, site: Site, trail: Trail, target: Traced) -> Marks:
    return scored(trace, site, _out_of_fold(trace, site, trail, target), BLANK, is_metric=True)


def _table_fit(call: Call) -> None:
    """`plumbfit.fit` cross-validates, and may score a test table too."""
    trace, table, target = call.trace, call.argument(0, "data"), call.argument(1, "target").value
    if not is_frame(table.value) or table.trail.rows is None:
        return
    features, truth = _roles(call, table, target)
    errors = folded(trace, call.site, features, Traced(None, truth))
    part = trace.learn(call.site, "fit", features.rows, supervised=True)
    model = trace.model(
        call.site, part, features=dependence(features.marks), target=frozenset(of(Scaling, truth.marks))
    )
    test = known(trace, call.option("test"))
    if shape_of(test.value) and test.trail.rows is not None:
        features, truth = _roles(call, test, target)
        predictions = predicted(call, frozenset([model]), Traced(test.value, features))
        scored(trace, call.site, predictions or BLANK, truth)
    tag(trace, call.result, Trail(shared=errors | {model}))


def _roles(call: Call, table: Traced, target: str) -> tuple[Trail, Trail]:
    used = call.option("features") or set(labels_of(table.value)) - {target, *(call.option("drop") or ())}
    trail = table.trail
    return trail.marked(union(map(trail.of_column, used))), trail.marked(trail.of_column(target))
