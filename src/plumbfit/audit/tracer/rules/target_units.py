"""`target-units`: an error was reported on a scaled target, and never in the target's own units."""

from collections.abc import Iterator

from plumbfit.audit.tracer.rules.evidence import Evidence
from plumbfit.findings import audit


def check(evidence: Evidence) -> Iterator[audit.Located]:
    # A hand-written training cost is a sign of progress, not a result.
    held_out = {trial.score for trial in evidence.trials}
    results = [error for error in evidence.trace.shown if error.is_metric or error.score in held_out]
    converted = {error.score.prediction.model for error in results if not error.units}
    found = {
        error.score.site.place: max(each.site.place for each in error.units)
        for error in results
        if error.units and error.score.prediction.model not in converted
    }
    for place, scaled_at in sorted(found.items()):
        yield audit.target_units(place, scaled_at)
