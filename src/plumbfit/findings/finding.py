"""One thing that the user should know, and the definition that it is an instance of."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, Literal

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Finding:
    """What was seen in this data, and what to do about it."""

    code: str
    severity: Severity
    message: str
    remedy: str
    columns: tuple[str, ...] = ()
    line: int | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"columns": list(self.columns)}

    def __str__(self) -> str:
        return f"{self.severity} [{self.code}] {self.message} {self.remedy}"


@dataclass(frozen=True)
class Kind:
    """A finding's one definition: its code, its usual severity and what it means."""

    code: str
    severity: Severity
    meaning: str

    def found(
        self,
        message: str,
        remedy: str,
        *,
        columns: Iterable[str] = (),
        line: int | None = None,
        severity: Severity | None = None,
    ) -> Finding:
        return Finding(self.code, severity or self.severity, message, remedy, tuple(columns), line)
