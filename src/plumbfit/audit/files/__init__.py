"""Auditing a training file and a test file by the traces that scaling leaves in their numbers."""

from typing import Any

from plumbfit.audit.files import hints, moments, repeats
from plumbfit.audit.files.pair import Pair
from plumbfit.audit.report import Report
from plumbfit.design.options import FileOptions
from plumbfit.findings import audit


def audit_files(train: str, test: str, **reading: Any) -> Report:
    pair = Pair(train, test, FileOptions(**reading).reading())
    findings = [*moments.check(pair), *repeats.check(pair), *hints.check(pair)]
    return Report(tuple(findings), audit.compared(len(pair.numbers), pair.train.n_rows, pair.test.n_rows))
