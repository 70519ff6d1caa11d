"""The outline of a fit's report."""

from collections.abc import Iterator

from plumbfit.diagnosis.cross_check import cross_check_grid
from plumbfit.diagnosis.exhibits import Exhibits
from plumbfit.diagnosis.explained import ExplainedModel
from plumbfit.diagnosis.grids import Grid, grouped
from plumbfit.findings.wording import counted
from plumbfit.model.display import comparison_sentence, title, verdict
from plumbfit.model.fitted import Model
from plumbfit.model.records import Evaluation
from plumbfit.model.terminal import number
from plumbfit.report.effects import largest_effects
from plumbfit.report.listing import coefficient_grid
from plumbfit.report.outline import Outline, Section, Tile, Verdict
from plumbfit.report.plots.coefficients import coefficient_path, coefficients, tuning_curve
from plumbfit.report.plots.descent import own_descent, scenery_plates
from plumbfit.report.plots.predictions import held_out_plates
from plumbfit.solvers.solution import Descent

_SCORES = {
    "rmse": "RMSE",
    "mae": "MAE",
    "r2": "R²",
    "log_loss": "log loss",
    "accuracy": "accuracy",
    "auc": "AUC",
}


def outline_of_fit(model: Model) -> Outline:
    word, rest = verdict(model)
    meaning = " That vouches for the arithmetic; the held-out scores say how well the model predicts."
    scored = model.test or model.cv
    return Outline(
        title=f"Predicting {model.target.name}",
        summary=title(model),
        source=model.source,
        verdict=Verdict("good", word, rest + meaning) if model.check.verified else Verdict("bad", word, rest),
        tiles=list(_tiles(model, scored)) if scored else [],
        findings=model.findings,
        sections=list(_sections(model)),
    )


def _tiles(model: Model, scored: Evaluation) -> Iterator[Tile]:
    for name, value in scored.scores.items():
        note = f"{_score(name, scored.baseline.get(name))} with no features"
        yield Tile(
            f"{'Test' if scored is model.test else 'Held-out'} {_SCORES[name]}", _score(name, value), note
        )


def _score(name: str, value: float | None) -> str:
    if value is None or name in ("rmse", "mae") or abs(value) > 1e3:
        return grouped(value, 4)
    return f"{value:.1%}" if name == "accuracy" else f"{value:.3f}"


def _sections(model: Model) -> Iterator[Section]:
    explained = model if isinstance(model, ExplainedModel) else None
    exhibits = (explained and explained.exhibits) or Exhibits()
    if not model.diverged:
        yield _coefficients(model)
    if model.cv or model.test:
        yield _predictions(model, exhibits)
    if exhibits.tuning and exhibits.path:
        plates = [tuning_curve(model, exhibits.tuning), coefficient_path(model, exhibits.path)]
        yield Section("The penalty", f"Cross-validation chose alpha {number(model.alpha, 4)}.", plates=plates)
    if explained and explained.cross_check:
        lead = "The same problem, given to three solvers."
        yield Section("Cross-check", lead, grids=[cross_check_grid(explained.cross_check)])
    if model.descent:
        yield _descent(model, model.descent)
    if exhibits.scenery:
        lead = "How gradient descent fares on this table with no penalty, worked out from the closed form."
        yield Section("What scaling does", lead, plates=scenery_plates(exhibits.scenery))
    elif exhibits.no_scenery:
        yield Section("What scaling does", f"Gradient descent is not worked out: {exhibits.no_scenery}.")


def _coefficients(model: Model) -> Section:
    lead = "Each effect holds the other columns fixed. It is an association, and may not be a cause."
    if not (effects := largest_effects(model)):
        lead = "Every coefficient is 0, so the model predicts the same for every row."
    return Section("What the model says", lead, effects, [coefficient_grid(model)], [coefficients(model)])


def _predictions(model: Model, exhibits: Exhibits) -> Section:
    scored = {f"cross-validated, {model.cv.method}": model.cv} if model.cv else {}
    scored |= {"test": model.test} if model.test else {}
    names = list(next(iter(scored.values())).scores)
    rows = [
        [method, f"{each.rows:,}", *(_score(name, each.scores[name]) for name in names)]
        for method, each in scored.items()
    ]
    notes = [comparison_sentence(model.derived)] if model.derived else []
    return Section(
        "How well it predicts",
        "Every learned number, from the scaler to the coefficients, came from other rows than those scored.",
        grids=[Grid(("Score", "rows", *(_SCORES[name] for name in names)), rows, notes)],
        plates=held_out_plates(model, exhibits.held_out) if exhibits.held_out else [],
    )


def _descent(model: Model, descent: Descent) -> Section:
    lead = (
        f"It made {counted(model.iterations, 'update')} at learning rate {number(descent.learning_rate)}. "
        f"The critical rate is {number(descent.critical_learning_rate)}, "
        f"and the condition number is {grouped(descent.condition_number, 4)}."
    )
    return Section("Gradient descent", lead, plates=[own_descent(model)] if model.cost_history[1:] else [])
