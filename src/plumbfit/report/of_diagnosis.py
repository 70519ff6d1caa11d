"""The outline of a diagnosis's report."""

from plumbfit.diagnosis import display
from plumbfit.diagnosis.diagnosis import Diagnosis
from plumbfit.report.outline import Outline, Section, Verdict
from plumbfit.report.plots.descent import scenery_plates
from plumbfit.report.plots.scales import scale_plates

_MOST_COLUMNS, _MOST_SHIFTS = 1000, 10


def outline_of_diagnosis(diagnosis: Diagnosis) -> Outline:
    advice, leak = diagnosis.recommendation, diagnosis.leak
    scalers = Section(
        "The scalers side by side",
        "How gradient descent would fare under each, worked out without running it.",
        grids=[display.scalers_grid(diagnosis)],
        plates=[*scale_plates(diagnosis), *(scenery_plates(diagnosis.scenery) if diagnosis.scenery else ())],
    )
    columns = Section(
        "The columns",
        "Their centres, spreads, gaps and outliers.",
        grids=display.column_grids(diagnosis, _MOST_COLUMNS),
    )
    leaks = Section(
        "What a leak would do",
        display.leak_sentence(leak),
        grids=[display.scores_grid(diagnosis), display.shifts_grid(leak, _MOST_SHIFTS)],
    )
    return Outline(
        title=f"Scaling to predict {diagnosis.target.name}",
        summary=display.title(diagnosis),
        source=diagnosis.source,
        verdict=Verdict("advice", advice.headline, f" {advice.reason}"),
        tiles=[],
        findings=diagnosis.findings,
        sections=[scalers, columns, leaks],
    )
