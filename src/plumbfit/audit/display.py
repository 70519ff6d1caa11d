"""An audit's report, for a terminal."""

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from plumbfit.audit.report import Report
from plumbfit.findings.audit import Located
from plumbfit.findings.wording import counted
from plumbfit.model.terminal import findings_list, page, text


def render(report: Report) -> RenderableType:
    sections = [_finding(each) for each in report.findings]
    count = counted(len(report.findings), "finding") if report.findings else "No findings"
    closing = [text(f"{count}. {report.summary}")]
    if report.error:
        closing.append(
            text(f"The program did not finish, so the rest is not audited. {report.error}", "bold red")
        )
    return page([*sections, Group(*closing)])


def _finding(finding: Located) -> RenderableType:
    where: Text = text(finding.where, "bold")
    return Group(where, Padding.indent(findings_list([finding]), 2))
