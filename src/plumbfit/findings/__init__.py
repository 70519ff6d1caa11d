"""What plumbfit tells its users: findings, errors, and the wording that they share."""

from plumbfit.findings.errors import InputError, NotVerifiedWarning
from plumbfit.findings.finding import Finding, Kind, Severity

__all__ = ["Finding", "InputError", "Kind", "NotVerifiedWarning", "Severity"]
