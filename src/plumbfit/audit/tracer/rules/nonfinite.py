"""`nonfinite`: scaling a constant column made inf or NaN."""

from collections.abc import Iterator

from plumbfit.audit.tracer.rules.evidence import Evidence
from plumbfit.findings import audit


def check(evidence: Evidence) -> Iterator[audit.Located]:
    by_place = {site.place: columns for site, columns in evidence.trace.broken.items()}
    for place, columns in sorted(by_place.items()):
        yield audit.nonfinite(place, columns)
