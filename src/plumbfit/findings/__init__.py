"""What plumbfit tells its users: findings, errors, and the wording that they share."""

from plumbfit.findings.errors import DataWarning, InputError, NotVerifiedWarning
from plumbfit.findings.finding import Finding, Kind, Severity

__all__ = ["DataWarning", "Finding", "InputError", "Kind", "NotVerifiedWarning", "Severity"]
