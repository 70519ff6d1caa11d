"""What a fitted model says about itself, in words and tables that the terminal and the report share."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from plumbfit.design.target import Target
from plumbfit.findings.wording import counted, listed, number, p_text
from plumbfit.model.estimates import CONFIDENCE
from plumbfit.model.fitted import Model
from plumbfit.model.listing import coefficient_grid
from plumbfit.model.records import Comparison
from plumbfit.model.terminal import Grid, findings_list, heading, page, text
from plumbfit.solvers.solution import Descent

SCORE_NAMES = {
    "rmse": "RMSE",
    "mae": "MAE",
    "r2": "R^2",
    "log_loss": "log loss",
    "accuracy": "accuracy",
    "auc": "AUC",
}

_MOST_COEFFICIENTS = 25
_ALPHA_RULES = {"cv": " (best in cross-validation)", "1se": " (within one standard error of the best)"}
# RMSE over MAE is 1.25 for normal errors, and 1.41 for Laplace's.
_HEAVY_TAILED = 2


def render(model: Model) -> RenderableType:
    sections = [heading(model.source, title(model))]
    if not model.diverged:
        sections.append(coefficient_grid(model, _MOST_COEFFICIENTS))
    if model.cv or model.test:
        sections.append(Group(scores_grid(model), *(text(each, "yellow") for each in cautions(model))))
    if model.derived:
        sections.append(text(comparison_sentence(model.derived)))
    word, rest = verdict(model)
    lines = map(text, descent_sentences(model, model.descent) if model.descent else ())
    style = "bold green" if model.check.verified else "bold red"
    sections.append(Group(*lines, Text.assemble((word, style), rest)))
    if model.findings:
        sections.append(findings_list(model.findings))
    return page(sections)


def fitted_name(target: Target) -> str:
    return f"log({target.name})" if target.log else target.name


def title(model: Model) -> str:
    settings, target = model.settings, model.target
    method = "logistic regression" if target.classes else "least squares"
    if model.alpha is not None:
        penalty = "elastic net" if settings.penalty == "elasticnet" else settings.penalty
        penalty += f" with alpha {number(model.alpha, 4)}{_ALPHA_RULES.get(str(settings.alpha), '')}"
        method = f"{method}, {penalty}" if target.classes else penalty
    size = f"{counted(len(model.features), 'feature')} and {counted(model.rows, 'row')}"
    return f"{fitted_name(target)} from {size}: {method}; solver {model.solver}"


def scores_grid(model: Model) -> Grid:
    rows, names = [], []
    baseline = "  predicting the class shares" if model.target.classes else "  predicting the mean"
    for each in filter(None, (model.cv, model.test)):
        names = list(each.scores)
        method = (
            f"cross-validated, {each.method}" if each is model.cv else f"test, {counted(each.rows, 'row')}"
        )
        for label, scores in ((method, each.scores), (baseline, each.baseline)):
            rows.append((label, *(score_text(name, scores.get(name)) for name in names)))
    return Grid(("Held-out score", *(SCORE_NAMES.get(name, name) for name in names)), rows)


def score_text(name: str, value: float | None) -> str:
    is_share = value is not None and name not in ("rmse", "mae") and abs(value) <= 1e3
    return f"{value:.4f}" if is_share else number(value, 5)


def cautions(model: Model) -> Iterator[str]:
    """What the scores show, and a reader who sees "Verified" could overlook."""
    if scored := model.test or model.cv:
        name = "log_loss" if model.target.classes else "rmse"
        loss, baseline, mae = scored.scores.get(name), scored.baseline.get(name), scored.scores.get("mae")
        if loss and baseline and loss >= baseline:
            yield "This model predicts held-out rows no better than one with no features."
        if loss and mae and loss > _HEAVY_TAILED * mae:
            yield f"RMSE is {number(loss / mae, 2)} times MAE: a few large misses dominate it, and R^2 too."


def comparison_sentence(comparison: Comparison) -> str:
    new, old, p_value = comparison.with_them, comparison.without, comparison.p_value
    outcome, sureness = "made no clear difference", ""
    if new is not None and old is not None and p_value is not None:
        if p_value < 1 - CONFIDENCE:
            outcome = "helped" if new < old else "did harm"
        error = number(comparison.std_error, 3)
        sureness = f" (difference {number(new - old, 3)}, standard error {error}, p {p_text(p_value)})"
    score = SCORE_NAMES.get(comparison.score, comparison.score)
    them = "it" if len(comparison.columns) == 1 else "them"
    return (
        f"Deriving {listed(comparison.columns)} {outcome}: on the same folds, {score} is {number(new, 5)} "
        f"with {them} and {number(old, 5)} without{sureness}."
    )


def descent_sentences(model: Model, descent: Descent) -> tuple[str, str]:
    critical, condition = number(descent.critical_learning_rate), number(descent.condition_number, 4)
    distance = number(descent.distance_from_exact, 2)
    return (
        f"{counted(model.iterations, 'update')} at learning rate {number(descent.learning_rate)} "
        f"(critical rate {critical}, condition number {condition}).",
        f"Final cost {number(model.cost, 9)}; relative distance from the exact solution {distance}.",
    )


def verdict(model: Model) -> tuple[str, str]:
    """The word, and the rest of its sentence."""
    what, bound = model.check.of, model.check.error_bound
    if model.check.verified:
        return "Verified", f" against the rows: the relative error of the {what} is at most {bound:.1e}."
    if bound >= 1:
        return "Not verified", f": the {what} may be wholly wrong."
    return "Not verified", f": the relative error of the {what} may be as large as {bound:.1e}."
