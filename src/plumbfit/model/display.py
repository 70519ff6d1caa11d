"""What a fitted model says about itself."""

from collections.abc import Callable, Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from plumbfit.design.target import label_text
from plumbfit.findings.wording import counted, listed, quoted, some_of
from plumbfit.model.estimates import CONFIDENCE, Estimate, estimates
from plumbfit.model.fitted import Model
from plumbfit.model.records import Comparison
from plumbfit.model.terminal import findings_list, grid, number, page, text

_MOST_COEFFICIENTS = 40
_SCORE_NAMES = {"rmse": "RMSE", "mae": "MAE", "r2": "R^2", "log_loss": "log loss", "auc": "AUC"}
_SCALED_AS = {"zscore": "per std dev", "minmax": "per range", "robust": "per IQR", "none": "scaled by 1"}
_PENALTY_NAMES = {"elasticnet": "elastic net"}
_ALPHA_RULES = {"cv": " (best in cross-validation)", "1se": " (within one standard error of the best)"}


def render(model: Model) -> RenderableType:
    sections = [_heading(model)]
    if not model.diverged:
        sections += _coefficients(model)
    if model.cv or model.test:
        sections.append(_scores(model))
    if model.derived:
        sections.append(text(comparison_sentence(model.derived)))
    sections.append(Group(*_verdict(model)))
    if model.findings:
        sections.append(findings_list(model.findings))
    return page(sections)


def title(model: Model) -> str:
    settings, target = model.settings, model.target
    method = "logistic regression" if target.classes else "least squares"
    if model.alpha is not None:
        rule = _ALPHA_RULES.get(str(settings.alpha), "")
        penalty = (
            f"{_PENALTY_NAMES.get(settings.penalty, settings.penalty)} with alpha {number(model.alpha, 4)}"
        )
        method = f"{method}, {penalty}{rule}" if target.classes else penalty + rule
    size = f"{counted(len(model.features), 'feature')} and {counted(model.rows, 'row')}"
    return (
        f"{f'log({target.name})' if target.log else target.name} from {size}: {method}; solver {model.solver}"
    )


def _heading(model: Model) -> RenderableType:
    return Group(text(f"Read as {model.source}.", "dim"), text(title(model), "bold"))


def _coefficients(model: Model) -> Iterator[RenderableType]:
    classes, cells = [quoted(label_text(label)) for label in model.target.classes], _cells(model)
    headings = (
        [f"Score of {label}" for label in classes]
        if len(classes) > 2
        else [f"Log odds of {label}" for label in classes[1:]]
    )
    table = estimates(model)
    for heading, (*features, intercept) in zip(headings or ["Coefficient"], table, strict=True):
        shown = [each for each in features if each.value or not model.settings.l1_share]
        notes = [f"{len(features) - len(shown):,} of {len(features):,} coefficients are 0."] * (
            len(shown) < len(features)
        )
        if len(shown) > (most := max(_MOST_COEFFICIENTS * 2 // max(len(table), 2), 5)):
            notes.append(f"These are the {most} largest of {len(shown):,}; --json has them all.")
            shown = sorted(shown, key=lambda each: -abs(each.scaled or 0.0))[:most]
        rows = [
            [each.name, *(cell(each) for cell in cells.values())]
            for each in [*shown, *[intercept] * model.settings.intercept]
        ]
        notes += _notes(model) if intercept is table[-1][-1] else []
        yield Group(grid([heading, *cells], rows), *(text(note, "dim") for note in notes))


def _cells(model: Model) -> dict[str, Callable[[Estimate], str]]:
    cells: dict[str, Callable[[Estimate], str]] = {
        "per unit": lambda each: number(each.value),
        _SCALED_AS[model.settings.scaler]: lambda each: number(each.scaled, blank=""),
    }
    if model.target.classes:
        cells["odds ratio"] = lambda each: number(each.odds_ratio, 5, blank="")
    if model.inference:
        cells["std error"] = lambda each: number(each.std_error, 3, blank="")
        cells[f"{CONFIDENCE:.0%} interval"] = lambda each: " to ".join(
            number(end, 4) for end in each.interval or ()
        )
        cells["p"] = lambda each: p_text(each.p_value)
    return cells


def p_text(p_value: float | None) -> str:
    return "" if p_value is None else "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def _notes(model: Model) -> Iterator[str]:
    if references := [
        f"{each.name}={each.reference}" for each in model.variables if each.reference is not None
    ]:
        yield f"Levels are compared with {some_of(references)}."
    elif any(each.levels for each in model.variables):
        yield "Every level has a coefficient, so compare two levels of a column by their difference."
    if len(model.target.classes) > 2:
        yield f"Odds ratios are against {quoted(label_text(model.target.classes[0]))}."
    if model.target.log:
        yield "Coefficients are in logarithms, so 0.01 is about 1%. Scores are in the target's units."
    if model.inference and model.inference.robust:
        yield "Standard errors are robust to unequal noise."


def _scores(model: Model) -> RenderableType:
    rows, names = [], []
    baseline = "  predicting the class shares" if model.target.classes else "  predicting the mean"
    for evaluation in filter(None, (model.cv, model.test)):
        names, is_test = list(evaluation.scores), evaluation is model.test
        method = (
            f"test, {counted(evaluation.rows, 'row')}" if is_test else f"cross-validated, {evaluation.method}"
        )
        for label, scores in ((method, evaluation.scores), (baseline, evaluation.baseline)):
            rows.append((label, *(_score(name, scores.get(name)) for name in names)))
    return grid(("Held-out score", *(_SCORE_NAMES.get(name, name) for name in names)), rows)


def _score(name: str, value: float | None) -> str:
    return (
        number(value, 5) if value is None or name in ("rmse", "mae") or abs(value) > 1e3 else f"{value:.4f}"
    )


def comparison_sentence(comparison: Comparison) -> str:
    new, old, p_value = comparison.with_them, comparison.without, comparison.p_value
    verdict, sureness = "made no clear difference", ""
    if new is not None and old is not None and p_value is not None:
        if p_value < 1 - CONFIDENCE:
            verdict = "helped" if new < old else "did harm"
        p = p_text(p_value)
        sureness = (
            f" (difference {number(new - old, 3)}, standard error {number(comparison.std_error, 3)}, p {p})"
        )
    score, them = (
        _SCORE_NAMES.get(comparison.score, comparison.score),
        "it" if len(comparison.columns) == 1 else "them",
    )
    return (
        f"Deriving {listed(comparison.columns)} {verdict}: on the same folds, {score} is {number(new, 5)} "
        f"with {them} and {number(old, 5)} without{sureness}."
    )


def _verdict(model: Model) -> Iterator[RenderableType]:
    if descent := model.descent:
        yield text(
            f"{counted(model.iterations, 'update')} at learning rate {number(descent.learning_rate)} "
            f"(critical rate {number(descent.critical_learning_rate)}, "
            f"condition number {number(descent.condition_number, 4)})."
        )
        distance = number(descent.distance_from_exact, 2)
        yield text(
            f"Final cost {number(model.cost, 9)}; relative distance from the exact solution {distance}."
        )
    label, sentence = verdict(model)
    yield Text.assemble((label, "bold green" if model.check.verified else "bold red"), sentence)


def verdict(model: Model) -> tuple[str, str]:
    """The word, and the rest of its sentence."""
    check = model.check
    if check.verified:
        return (
            "Verified",
            f" against the rows: the relative error of the {check.of} is at most {check.error_bound:.1e}.",
        )
    if check.error_bound >= 1:
        return "Not verified", f": the {check.of} may be wholly wrong."
    return (
        "Not verified",
        f": the relative error of the {check.of} may be as large as {check.error_bound:.1e}.",
    )
