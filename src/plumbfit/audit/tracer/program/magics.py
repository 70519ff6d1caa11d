"""IPython's additions to Python, as far as they bear on what a notebook computes."""

import ast
import os
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

_TIMERS = r"(?:time|timeit|prun)(?:\s+-[nrps]\s*\w+|\s+-\w+)*"
_PYTHON_CELL = re.compile(r"%%(?:time|timeit|prun|capture|python3?)\b")
_TIMED_LINE = re.compile(rf"(\s*(?:[\w, ]+=\s*)?)%{_TIMERS}\s+(.+)")
_SHELL_LINE = re.compile(r"(\s*)(?:([\w, ]+=\s*))?!(.*)")
_MAGIC_LINE = re.compile(r"(\s*(?:[\w, ]+=\s*)?)%(\w+)\s*(.*)")
_BARE_MAGIC = re.compile(r"(\s*)(pip|conda|cd|ls|pwd|matplotlib)\s+(\S.*)")
_HELP_LINE = re.compile(r"(\s*)(\?.*|[\w.*]+\?\??)\s*")
_INSTALLER = re.compile(r"\b(pip3?|conda|mamba|apt|apt-get|brew)\b.*\b(install|uninstall|update|upgrade)\b")


def parse_cell(source: str, filename: str) -> ast.Module:
    """Each line stays on its line. Only a line that Python refuses is taken for a magic."""
    lines = _without_cell_magic(source).split("\n")
    while True:
        try:
            return ast.parse("\n".join(lines), filename)
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            while lines[at].endswith("\\") and at + 1 < len(lines) and _as_python(lines[at]) != lines[at]:
                following = next(n for n in range(at + 1, len(lines)) if lines[n] or n == len(lines) - 1)
                lines[at], lines[following] = lines[at][:-1] + lines[following], ""
            if (python := _as_python(lines[at])) == lines[at]:
                raise
            lines[at] = python


def _without_cell_magic(source: str) -> str:
    blank = source[: len(source) - len(source.lstrip())]
    first, _, body = source.lstrip().partition("\n")
    if not first.startswith("%%"):
        return source
    if _PYTHON_CELL.match(first):
        return f"{blank}\n{body}"
    name, _, line = first[2:].partition(" ")
    return f"get_ipython().run_cell_magic({name!r}, {line!r}, {body!r})"


def _as_python(line: str) -> str:
    if found := _TIMED_LINE.fullmatch(line):
        return found[1] + found[2]
    if found := _SHELL_LINE.fullmatch(line):
        method = "getoutput" if found[2] else "system"
        return f"{found[1]}{found[2] or ''}get_ipython().{method}({found[3]!r})"
    if found := _MAGIC_LINE.fullmatch(line) or _BARE_MAGIC.fullmatch(line):
        return f"{found[1]}get_ipython().run_line_magic({found[2]!r}, {found[3]!r})"
    if found := _HELP_LINE.fullmatch(line):
        return f"{found[1]}pass"
    return line


class Shell:
    """What `get_ipython()` returns. Magics that only affect the display do nothing."""

    def __init__(self, variables: dict[str, Any], run_file: Callable[[str], None]) -> None:
        self._variables, self._run_file = variables, run_file

    def system(self, command: str) -> None:
        if not _INSTALLER.search(command):
            sys.stdout.flush()
            subprocess.run(self._expanded(command), shell=True, check=False)

    def getoutput(self, command: str) -> list[str]:
        return (
            [] if _INSTALLER.search(command) else subprocess.getoutput(self._expanded(command)).splitlines()
        )

    def run_line_magic(self, name: str, line: str) -> str | None:
        line = self._expanded(line).strip()
        if name == "cd":
            os.chdir(Path(line.strip("'\"") or "~").expanduser())
        elif name in ("env", "set_env") and (setting := re.fullmatch(r"(\w+)[=\s]\s*(.*)", line)):
            os.environ[setting[1]] = setting[2]
        elif name == "run":
            self._run_file(next(word for word in line.split() if not word.startswith("-")))
        return str(Path.cwd()) if name == "pwd" else None

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name in ("writefile", "file"):
            with Path(line.split()[-1]).open("a" if "-a" in line.split() else "w", encoding="utf-8") as file:
                file.write(body)
        elif name in ("bash", "sh"):
            sys.stdout.flush()
            kept = [each for each in body.splitlines() if not _INSTALLER.search(each)]
            subprocess.run([name, "-c", "\n".join(kept)], check=False)

    def _expanded(self, text: str) -> str:
        """With the values of `{name}` and `$name`."""
        return re.sub(r"\{(\w+)\}|\$(\w+)", lambda m: str(self._variables.get(m[1] or m[2], m[0])), text)
