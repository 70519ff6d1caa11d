"""The table of a model's coefficients, for the terminal and the report."""

from collections.abc import Iterator

from plumbfit.design.target import label_text
from plumbfit.findings.wording import number, p_text, quoted, some_of
from plumbfit.model.estimates import CONFIDENCE, Estimate, estimates
from plumbfit.model.fitted import Model
from plumbfit.model.terminal import Grid

_SCALED_AS = {"zscore": "per std dev", "minmax": "per range", "robust": "per IQR"}


def coefficient_grid(model: Model, most: int) -> Grid:
    """In the order of the columns, or else the `most` largest, largest first."""
    settings, classes, table = model.settings, model.target.classes, estimates(model)
    listed = [(k, each) for k, row in enumerate(table) for each in row[:-1]]
    total, notes = len(listed), []
    if settings.l1_share and (zeros := sum(not each.value for _, each in listed)):
        notes.append(f"{zeros:,} of {total:,} coefficients are 0.")
        listed = [(k, each) for k, each in listed if each.value]
    if len(listed) > most:
        notes.append(f"These are the {most:,} largest of {len(listed):,}; --json has them all.")
        listed = sorted(listed, key=lambda pair: -abs(pair[1].scaled or 0.0))[:most]
    if model.inference and any(each.value and each.std_error is None for _, each in listed):
        notes.append("A column that others repeat has no standard error, as its share is a convention.")
    if settings.intercept and len(table) <= most:
        listed += [(k, row[-1]) for k, row in enumerate(table)]
    corner = f"Log odds of {quoted(label_text(classes[1]))}" if len(classes) == 2 else "Coefficient"
    scaled = _SCALED_AS.get(settings.scaler)
    header = corner, "per unit", scaled or "", "odds ratio", "std error", f"{CONFIDENCE:.0%} interval", "p"
    rows = [[coefficient_name(model, k, each.name), *_figures(each, bool(scaled))] for k, each in listed]
    return Grid(header, rows, [*notes, *_notes(model)])


def coefficient_name(model: Model, equation: int, feature: str) -> str:
    classes = model.target.classes
    return f"{feature} -> {label_text(classes[equation])}" if len(classes) > 2 else feature


def _figures(estimate: Estimate, scaled: bool) -> list[str]:
    return [
        number(estimate.value),
        number(estimate.scaled, blank="") if scaled else "",
        number(estimate.odds_ratio, 5, blank=""),
        number(estimate.std_error, 3, blank=""),
        " to ".join(number(end, 4) for end in estimate.interval or ()),
        p_text(estimate.p_value),
    ]


def _notes(model: Model) -> Iterator[str]:
    classes, variables = model.target.classes, model.variables
    if references := [f"{each.name}={each.reference}" for each in variables if each.reference is not None]:
        yield f"Levels are compared with {some_of(references)}."
    elif any(each.levels for each in variables):
        how = "subtract their coefficients" + ", or divide their odds ratios" * bool(classes)
        yield f"No level is a reference. To compare two levels of a column, {how}."
    if len(classes) > 2:
        yield f"Each class has a score. Odds ratios are against {quoted(label_text(classes[0]))}."
    if model.target.log:
        yield "Coefficients are in logarithms, so 0.01 is about 1%. Scores are in the target's units."
    if model.inference and model.inference.robust:
        yield "Standard errors are robust to unequal noise."
