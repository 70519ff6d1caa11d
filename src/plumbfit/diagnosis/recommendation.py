"""Which scaler to use, and why."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from plumbfit.diagnosis.scalers import Outlook
from plumbfit.findings import Finding
from plumbfit.findings.wording import grouped, listed
from plumbfit.scaling.advice import KINDS, Advice

SCALER_NAMES = {"none": "no scaling", "zscore": "z-score", "minmax": "min-max", "robust": "robust scaling"}

_DESCENDING = ("gradient-descent", "neural-network")
# Z-score is the default everywhere, so another scaler has to beat it by this factor.
_CLEARLY = 2


@dataclass(frozen=True)
class Recommendation:
    scaler: str
    kind: str
    """The kind of model that it is for."""
    headline: str
    reason: str


def recommend(
    advice: Advice | None, outlooks: Mapping[str, Outlook], outliers: Sequence[Finding]
) -> Recommendation:
    """With no advice for a kind of model, it is for gradient descent."""
    asked, advice = advice is not None, advice or KINDS["gradient-descent"]
    if advice.verdict == "needless":
        return Recommendation("none", advice.kind, "Do not bother to scale.", advice.reason)
    if advice.verdict == "precision":
        return Recommendation("zscore", advice.kind, "Scale only for precision.", advice.reason)
    scaler, reason = _for_descent(outlooks) if advice.kind in _DESCENDING else _for_distances(outliers)
    aside = "A penalty needs scaled columns too; exact least squares and trees do not."
    reasons = [advice.reason, reason] if asked else [reason or advice.reason, aside]
    headline = f"Use {SCALER_NAMES[scaler]}{'' if asked else ' for gradient descent'}."
    return Recommendation(scaler, advice.kind, headline, " ".join(filter(None, reasons)))


def _for_descent(outlooks: Mapping[str, Outlook]) -> tuple[str, str]:
    """By the condition number, which sets the pace whatever the learning rate and the tolerance."""
    conditions = {scaler: outlook.condition_number or math.inf for scaler, outlook in outlooks.items()}
    rival = min(("minmax", "robust"), key=conditions.__getitem__)
    scaler = rival if conditions[rival] * _CLEARLY < conditions["zscore"] else "zscore"
    raw, scaled = conditions["none"], conditions[scaler]
    if math.isinf(scaled):
        return scaler, ""
    if raw < scaled * _CLEARLY:
        return scaler, (
            f"These columns hardly need it: the condition number is {grouped(raw, 3)} as they are and "
            f"{grouped(scaled, 3)} scaled. It keeps the result from depending on their units."
        )
    start = f" from {grouped(raw, 3)}" if math.isfinite(raw) else ""
    return scaler, (
        f"It takes the condition number{start} to {grouped(scaled, 3)}, "
        "and the updates needed are about in proportion."
    )


def _for_distances(outliers: Sequence[Finding]) -> tuple[str, str]:
    if grave := [found for found in outliers if found.severity == "warning"]:
        return "robust", (
            f"Outliers in {listed(grave[0].columns)} would inflate a standard deviation or a range, and "
            "leave the other rows too close together."
        )
    return "zscore", "No outlier here is far enough out to call for robust scaling."
