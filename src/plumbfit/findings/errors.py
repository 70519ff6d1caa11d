"""The error and the warnings that plumbfit raises."""

import warnings
from collections.abc import Iterable

from plumbfit.findings.finding import Finding


class InputError(ValueError):
    """The data, a file or an option cannot be used. The message names the cause and the way out."""


class NoRowsError(InputError):
    """A table, or one piece of it, holds no rows of data."""


class NotVerifiedWarning(UserWarning):
    """A fit finished, but the check could not confirm its answer. Its findings say why."""


class DataWarning(UserWarning):
    """New rows are unlike the training rows, or were read in a way that may not be what was meant."""


def warn_of(findings: Iterable[Finding]) -> None:
    """Pass the findings that are more than notes to the code that asked for predictions."""
    for finding in findings:
        if finding.severity != "note":
            warnings.warn(str(finding), DataWarning, stacklevel=4)


def warn_unless_verified(verified: bool, findings: Iterable[Finding]) -> None:
    """Warn the caller's caller, with the findings that explain why."""
    if not verified:
        reasons = " ".join(f"{each.message} {each.remedy}" for each in findings if each.severity == "error")
        warnings.warn(f"The fit is not verified. {reasons}", NotVerifiedWarning, stacklevel=3)
