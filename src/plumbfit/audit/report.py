"""The outcome of an audit."""

from dataclasses import dataclass
from typing import Any

from plumbfit.findings.audit import Located


@dataclass(frozen=True)
class Report:
    findings: tuple[Located, ...]
    summary: str
    """What was examined, and so what silence is worth."""
    error: str | None = None
    """Why the program stopped before its end."""

    @property
    def exit_status(self) -> int:
        if any(finding.severity != "note" for finding in self.findings):
            return 1
        return 2 if self.error else 0

    def to_dict(self) -> dict[str, Any]:
        findings = [finding.to_dict() for finding in self.findings]
        return {"findings": findings, "summary": self.summary, "error": self.error}
