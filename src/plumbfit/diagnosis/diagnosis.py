"""What `plumbfit.diagnose` returns, and how it is put together."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from plumbfit.design.target import Target
from plumbfit.diagnosis.columns import Column, outlier_findings, profile, unscaled_findings, varying
from plumbfit.diagnosis.evidence import Evidence
from plumbfit.diagnosis.leak import Leak, measure_leak
from plumbfit.diagnosis.options import DiagnoseOptions
from plumbfit.diagnosis.recommendation import Recommendation, recommend
from plumbfit.diagnosis.scalers import Outlook, compare_scalers
from plumbfit.diagnosis.scenery import Scenery, survey
from plumbfit.diagnosis.terrain import Terrain
from plumbfit.findings import Finding
from plumbfit.model.displayed import Displayed
from plumbfit.model.results import as_plain_data
from plumbfit.scaling.advice import advice_for

if TYPE_CHECKING:
    from rich.console import RenderableType

# These are about how the fit behind a diagnosis went, and not about the table.
_OF_THE_SOLVER = ("not-converged", "unscaled", "separation")


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis(Displayed):
    """Whether to scale a table, with which scaler, at what learning rate, and what a leak would do."""

    target: Target
    rows: int
    source: str
    """How the table was read."""
    columns: tuple[Column, ...]
    learning_rate: float | None
    """The one asked about, or None for each scaler's best."""
    tol: float
    scalers: dict[str, Outlook]
    recommendation: Recommendation
    leak: Leak
    findings: tuple[Finding, ...]
    scenery: Scenery | None

    def to_dict(self) -> dict[str, Any]:
        """What `plumbfit diagnose --json` prints."""
        names = ("rows", "columns", "tol", "scalers", "recommendation", "leak", "findings")
        return as_plain_data({"target": self.target.name} | {name: getattr(self, name) for name in names})

    def __rich__(self) -> RenderableType:
        from plumbfit.diagnosis.display import render

        return render(self)


def diagnose_table(data: object, target: str, options: DiagnoseOptions) -> Diagnosis:
    advice = None if options.for_ is None else advice_for(options.for_)
    evidence = Evidence(data, target, options.of_the_fit())
    model, terrain = evidence.model, Terrain(evidence.training)
    columns = profile(evidence, terrain.scaling("robust"))
    scalers = compare_scalers(terrain, options.learning_rate, options.tol)
    outliers = outlier_findings(columns)
    recommendation = recommend(advice, scalers, outliers)
    unscaled = unscaled_findings(columns) if advice is None or advice.verdict == "scale" else []
    # Nothing has gone wrong yet: these say what would, with no scaler or with no penalty.
    foreseen = [
        *(replace(found, remedy=recommendation.headline) for found in unscaled),
        *(found for found in model.findings if found.code == "separation"),
    ]
    return Diagnosis(
        target=model.target,
        rows=model.rows,
        source=model.source,
        columns=columns,
        learning_rate=None if options.learning_rate == "auto" else float(options.learning_rate),
        tol=float(options.tol),
        scalers=scalers,
        recommendation=recommendation,
        leak=measure_leak(terrain.problem, evidence.folds(), list(varying(columns))),
        findings=(
            *outliers,
            *(replace(found, severity="note") for found in foreseen),
            *(found for found in model.findings if found.code not in _OF_THE_SOLVER),
        ),
        scenery=survey(terrain),
    )
