"""The error and the warning that plumbfit raises."""

import warnings
from collections.abc import Iterable

from plumbfit.findings.finding import Finding


class InputError(ValueError):
    """The data, a file or an option cannot be used. The message names the cause and the way out."""


class NotVerifiedWarning(UserWarning):
    """A fit finished, but the check could not confirm its answer. Its findings say why."""


def warn_unless_verified(verified: bool, findings: Iterable[Finding]) -> None:
    """Warn the caller's caller, with the findings that explain why."""
    if not verified:
        reasons = " ".join(f"{each.message} {each.remedy}" for each in findings if each.severity == "error")
        warnings.warn(f"The fit is not verified. {reasons}", NotVerifiedWarning, stacklevel=3)
