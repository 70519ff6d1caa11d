"""Runs each `console` block of the README and the docs, and compares the output that it shows.

A page's commands run in order, in a new folder that holds houses.csv and a copy of the examples at their
place in the repository. A line of `...` stands for any number of lines. Spacing, times and numbers under
1e-9, which are rounding errors, may differ.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from plumbfit.cli import main

ROOT, EXAMPLES = Path(__file__).parents[2], Path("src/plumbfit/examples")
PAGES = [
    page
    for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
    if "```console" in page.read_text(encoding="utf-8")
]
BLOCK = re.compile(r"(?<=^```console\n).*?(?=^```$)", re.MULTILINE | re.DOTALL)
EXCHANGE = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
VARYING = re.compile(r"\b\d+\.\d+ s\b|-?\d(\.\d+)?e-[1-9]\d+\b")


def execute(command):
    """In this process where no shell is needed, which saves starting Python each time."""
    words = list(shlex.shlex(command.replace("\\\n", " "), posix=True, punctuation_chars=True))
    if words[0] == "plumbfit" and words[1] != "audit" and not {"|", ">", "<", ";", "&&"} & set(words):
        arguments = shlex.split(command.replace("\\\n", " "))[1:]
        return CliRunner().invoke(main, arguments, catch_exceptions=False, prog_name="plumbfit").output
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "env": os.environ | {"PATH": path}}
    return subprocess.run(command, shell=True, encoding="utf-8", check=False, **options).stdout


def levelled(output):
    return [" ".join(VARYING.sub("~", line).split()) for line in output.splitlines() if line.strip()]


def shows(shown, output):
    pattern = "".join("(.*\n)*" if line == "..." else re.escape(line) + "\n" for line in levelled(shown))
    return bool(re.fullmatch(pattern, "".join(f"{line}\n" for line in levelled(output))))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_command_prints_what_is_shown(page, updating, tmp_path, monkeypatch):
    shutil.copytree(ROOT / EXAMPLES, tmp_path / EXAMPLES)
    shutil.copy(ROOT / EXAMPLES / "houses.csv", tmp_path)
    monkeypatch.chdir(tmp_path)

    def checked(exchange):
        command, shown = exchange.groups()
        output = execute(command)
        if shows(shown, output):
            return exchange[0]
        assert updating, f"$ {command}\nis shown to print\n{shown}\nbut it prints\n{output}"
        return f"$ {command}\n{output}"

    text = page.read_text(encoding="utf-8")
    assert all(block.startswith("$ ") for block in BLOCK.findall(text))
    if (current := BLOCK.sub(lambda block: EXCHANGE.sub(checked, block[0]), text)) != text:
        page.write_text(current, encoding="utf-8")


@pytest.mark.parametrize(
    ("shown", "matches"),
    [
        ("a 1.5\nb 3e-16 0.9 s\nc\n", True),
        ("...\nc\n", True),
        ("a 1.6\n...\n", False),
        ("a 1.5\nc\n", False),
        ("...\nb 3e-06 0.9 s\n...\n", False),
        ("", False),
    ],
)
def test_the_comparison_forgives_only_what_varies(shown, matches):
    assert shows(shown, "a   1.5\n\nb 1.2e-14 0.002 s\nc\n") == matches
