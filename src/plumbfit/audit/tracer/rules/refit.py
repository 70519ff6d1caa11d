"""`refit`: held-out rows were scaled with their own statistics."""

from collections.abc import Iterator

from plumbfit.audit.tracer.rules.evidence import Evidence
from plumbfit.findings import audit


def check(evidence: Evidence) -> Iterator[audit.Located]:
    return map(audit.refit, evidence.contacts(refits=True))
