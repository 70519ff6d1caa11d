"""One thing that the user should know, and the definition that it is an instance of."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, get_args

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


def gravest_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: get_args(Severity).index(each.severity))


_AND_LATER = " That is in one part of the table, and there is more in later parts."


def of_one_part(finding: Finding) -> Finding:
    if finding.message.endswith(_AND_LATER):
        return finding
    return replace(finding, message=f"{finding.message} That counts only one part of the table.")


def merged(earlier: list[Finding], later: list[Finding]) -> list[Finding]:
    """The findings of two parts of a table. One that both have, about the same thing, is told once."""
    findings = list(earlier)
    known = {_subject(each): position for position, each in enumerate(earlier)}
    for each in later:
        position = known.get(_subject(each))
        if position is None:
            findings.append(each)
        elif (first := findings[position]) != each or each.code in ("missing", "stray-text"):
            findings[position] = replace(first, message=first.message.removesuffix(_AND_LATER) + _AND_LATER)
    return findings


def _subject(finding: Finding) -> object:
    """A note must not hide a warning, nor a repeated header a row of totals."""
    return finding.code, finding.severity, frozenset(finding.columns) or finding.remedy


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
