"""The outline of a fit's report."""

from collections.abc import Iterator

from plumbfit.diagnosis.cross_check import cross_check_grid
from plumbfit.diagnosis.exhibits import Exhibits
from plumbfit.diagnosis.explained import ExplainedModel
from plumbfit.findings.wording import grouped, number
from plumbfit.model import display
from plumbfit.model.fitted import Model
from plumbfit.model.listing import coefficient_grid
from plumbfit.model.records import Evaluation
from plumbfit.report.effects import largest_effects
from plumbfit.report.outline import Outline, Section, Tile, Verdict
from plumbfit.report.plots.coefficients import coefficient_path, coefficients, tuning_curve
from plumbfit.report.plots.descent import own_descent, scenery_plates
from plumbfit.report.plots.predictions import held_out_plates

_MOST_LISTED = 1000


def outline_of_fit(model: Model) -> Outline:
    scored = model.test or model.cv
    return Outline(
        title=f"Predicting {model.target.name}",
        summary=display.title(model),
        source=model.source,
        verdict=_verdict(model),
        tiles=list(_tiles(scored, "Test" if model.test else "Held-out")) if scored else [],
        findings=model.findings,
        sections=list(_sections(model)),
    )


def _verdict(model: Model) -> Verdict:
    word, rest = display.verdict(model)
    if not model.check.verified:
        return Verdict("bad", word, rest)
    cautions = list(display.cautions(model))
    meaning = "That vouches for the arithmetic; the held-out scores say how well the model predicts."
    return Verdict("warning" if cautions else "good", word, " ".join([rest, meaning, *cautions]))


def _tiles(scored: Evaluation, rows: str) -> Iterator[Tile]:
    def shown(name: str, value: float | None) -> str:
        return grouped(value, 5) if name in ("rmse", "mae") else display.score_text(name, value)

    for name, value in scored.scores.items():
        title = display.SCORE_NAMES.get(name, name).replace("^2", "²")
        note = f"{shown(name, scored.baseline.get(name))} with no features"
        yield Tile(f"{rows} {title}", shown(name, value), note)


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
        lead = " ".join(display.descent_sentences(model, model.descent))
        yield Section("Gradient descent", lead, plates=[own_descent(model)] if model.cost_history[1:] else [])
    if exhibits.scenery:
        lead = "How gradient descent fares on this table with no penalty, worked out from the closed form."
        yield Section("What scaling does", lead, plates=scenery_plates(exhibits.scenery))
    elif exhibits.no_scenery:
        yield Section("What scaling does", f"Gradient descent is not worked out: {exhibits.no_scenery}.")


def _coefficients(model: Model) -> Section:
    lead = "Each effect holds the other columns fixed. It is an association, and may not be a cause."
    if not (effects := largest_effects(model)):
        lead = "Every coefficient is 0, so the model predicts the same for every row."
    grids = [coefficient_grid(model, _MOST_LISTED)]
    return Section("What the model says", lead, effects, grids, [coefficients(model)])


def _predictions(model: Model, exhibits: Exhibits) -> Section:
    lead = (
        "Every learned number, from the scaler to the coefficients, came from other rows than those scored."
    )
    return Section(
        "How well it predicts",
        f"{lead} {display.comparison_sentence(model.derived)}" if model.derived else lead,
        grids=[display.scores_grid(model)],
        plates=held_out_plates(model, exhibits.held_out) if exhibits.held_out else [],
    )
