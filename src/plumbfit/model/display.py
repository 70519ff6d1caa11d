"""What a fitted model says about itself."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from plumbfit.findings.wording import counted
from plumbfit.model.fitted import Model
from plumbfit.model.terminal import findings_list, grid, number, text

_MOST_COEFFICIENTS = 40
_SCORE_NAMES = {"rmse": "RMSE", "mae": "MAE", "r2": "R^2"}
_SCALED_AS = {"zscore": "per std dev", "minmax": "per range", "robust": "per IQR", "none": "unscaled"}
_SOLVER_NAMES = {"exact": "solved exactly", "gd": "by gradient descent"}
_ALPHA_RULES = {"cv": " (best in cross-validation)", "1se": " (within one standard error of the best)"}


def render(model: Model) -> RenderableType:
    sections = [_heading(model)]
    if not model.diverged:
        sections.append(Group(*_coefficients(model)))
    if model.cv or model.test:
        sections.append(_scores(model))
    sections.append(Group(*_verdict(model)))
    if model.findings:
        sections.append(findings_list(model.findings))
    return Group(*[part for section in sections for part in (Text(), section)][1:])


def _heading(model: Model) -> RenderableType:
    settings = model.settings
    method = "least squares"
    if model.alpha is not None:
        rule = _ALPHA_RULES.get(str(settings.alpha), "")
        method = f"{settings.penalty} with alpha {number(model.alpha, 4)}{rule}"
    size = f"{counted(len(model.features), 'feature')} and {counted(model.rows, 'row')}"
    title = f"{model.target} from {size}: {method}, {_SOLVER_NAMES[model.solver]}"
    return Group(text(model.source, "dim"), text(title, "bold"))


def _coefficients(model: Model) -> Iterator[RenderableType]:
    coefficients, scaled = model.coefficients, model.scaled_coefficients
    names = list(coefficients)
    if len(names) > _MOST_COEFFICIENTS:
        names = sorted(names, key=lambda name: -abs(scaled[name]))[:_MOST_COEFFICIENTS]
    rows = [(name, number(coefficients[name]), number(scaled[name])) for name in names]
    if model.settings.intercept:
        rows.append(("(intercept)", number(model.intercept), ""))
    yield grid(("Coefficient", "per unit", f"scaled ({_SCALED_AS[model.settings.scaler]})"), rows)
    if len(names) < len(coefficients):
        yield text(
            f"These are the {len(names)} largest of {len(coefficients):,}; --json has them all.", "dim"
        )


def _scores(model: Model) -> RenderableType:
    rows, names = [], []
    for evaluation in filter(None, (model.cv, model.test)):
        names = list(evaluation.scores)
        is_test = evaluation is model.test
        title = (
            f"test, {counted(evaluation.rows, 'row')}" if is_test else f"cross-validated, {evaluation.method}"
        )
        for label, scores in ((title, evaluation.scores), ("  predicting the mean", evaluation.baseline)):
            rows.append((label, *(number(scores.get(name), 5) for name in names)))
    return grid(("Held-out score", *(_SCORE_NAMES.get(name, name) for name in names)), rows)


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
    bound = f"{model.check.error_bound:.1e}"
    if model.check.verified:
        yield Text.assemble(
            ("Verified", "bold green"), f" against the rows: the relative error is at most {bound}."
        )
    else:
        yield Text.assemble(("Not verified", "bold red"), f": the relative error may be as large as {bound}.")
