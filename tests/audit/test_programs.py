"""Each program starts with the findings that it must give. The programs and labels are model-written."""

import re
import shutil
from pathlib import Path

import pytest

PROGRAMS = sorted(path for path in Path(__file__).with_name("programs").glob("*/*") if path.is_file())


def expected(program):
    return set(re.search(r"expect: ([a-z -]+)", program.read_text())[1].split()) - {"none"}


def outcome(report):
    return {finding.code for finding in report.findings}, report.error


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_exactly_the_expected_findings(audited, program, tmp_path):
    # A copy, since a notebook runs in its own folder and may write there.
    assert outcome(audited(shutil.copy(program, tmp_path))) == (expected(program), None)


def test_the_reference_programs(audited, reference):
    programs = sorted((reference / "audit").glob("*.py"))
    assert programs
    found = {program.name: outcome(audited(program)) for program in programs}
    assert found == {program.name: (expected(program), None) for program in programs}
