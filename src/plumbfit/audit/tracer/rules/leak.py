"""`leak`: something was learned from rows that are later scored as held out."""

from collections.abc import Iterator

from plumbfit.audit.tracer.rules.evidence import Evidence
from plumbfit.findings import audit


def check(evidence: Evidence) -> Iterator[audit.Located]:
    # A leak of the target distorts a score far more than a scaler's does, so it comes first.
    for contact in sorted(evidence.contacts(refits=False), key=lambda each: not each.uses_target):
        yield audit.leak(contact)
