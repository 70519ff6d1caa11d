"""The table of a model's coefficients."""

from collections.abc import Iterator

from plumbfit.design.target import label_text
from plumbfit.diagnosis.grids import Grid
from plumbfit.findings.wording import counted, quoted, some_of
from plumbfit.model.display import p_text
from plumbfit.model.estimates import CONFIDENCE, Estimate, estimates
from plumbfit.model.fitted import Model
from plumbfit.model.terminal import number

_MOST_LISTED = 1000
_HEADER = ("Coefficient", "class", "per unit", "scaled", "odds ratio", f"{CONFIDENCE:.0%} interval", "p")


def coefficient_grid(model: Model) -> Grid:
    table, settings = estimates(model), model.settings
    labels = map(label_text, model.target.classes) if len(table) > 1 else [""]
    listed = [
        (label, each)
        for label, row in zip(labels, table, strict=True)
        for each in (row if settings.intercept else row[:-1])
    ]
    notes = list(_notes(model))
    if settings.l1_share and (zeros := sum(each.scaled == 0 for _, each in listed)):
        notes.append(f"Not listed: {counted(zeros, 'coefficient')} of exactly 0.")
        listed = [(label, each) for label, each in listed if each.scaled != 0]
    if len(listed) > _MOST_LISTED:
        notes.append(f"These are the {_MOST_LISTED:,} largest of {len(listed):,}; --json has them all.")
        listed = sorted(listed, key=lambda pair: -abs(pair[1].scaled or 0.0))[:_MOST_LISTED]
    return Grid(_HEADER, [[each.name, label, *_figures(each)] for label, each in listed], notes).tidied()


def _figures(estimate: Estimate) -> list[str]:
    return [
        number(estimate.value),
        number(estimate.scaled, 4, blank=""),
        number(estimate.odds_ratio, 5, blank=""),
        " to ".join(number(end, 4) for end in estimate.interval or ()),
        p_text(estimate.p_value),
    ]


def _notes(model: Model) -> Iterator[str]:
    if references := [f"{each.name}={each.reference}" for each in model.variables if each.reference]:
        yield f"Levels are compared with {some_of(references)}."
    if len(model.equations) > 1:
        yield f"Odds ratios are against {quoted(label_text(model.target.classes[0]))}."
    if model.target.log:
        yield "Coefficients are in logarithms, so 0.01 is about 1%."
