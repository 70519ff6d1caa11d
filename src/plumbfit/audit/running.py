"""Auditing a script or a notebook, in a process of its own."""

import ast
import signal
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

from plumbfit.audit.notebook import code_cells, is_notebook
from plumbfit.audit.report import Report
from plumbfit.findings import InputError, audit
from plumbfit.findings.wording import printable, quoted

_STANDARD_ERROR = 2


def audit_program(program: str, arguments: Sequence[str] = (), *, divert_output: bool = False) -> Report:
    """Run the program once. With `divert_output`, what it prints goes to standard error."""
    _refuse_unless_python(Path(program))
    with tempfile.TemporaryDirectory() as folder:
        destination = Path(folder, "report.json")
        # -P keeps the working folder off the import path, as it is for any script.
        command = [sys.executable, "-P", "-m", "plumbfit.audit.tracer", str(destination), program, *arguments]
        status = subprocess.run(
            command, stdout=_STANDARD_ERROR if divert_output else None, check=False
        ).returncode
        if destination.exists():
            return Report.decoded(destination.read_bytes())
    ending = f"was killed ({signal.strsignal(-status)})" if status < 0 else f"exited with status {status}"
    lost = audit.untraced(audit.Place(program, 0, 1), "the process ended before it could report")
    return Report((lost,), audit.seen(0, 0), f"It {ending}.")


def _refuse_unless_python(path: Path) -> None:
    try:
        if is_notebook(path):
            code_cells(path)
        else:
            with warnings.catch_warnings(action="ignore"):
                ast.parse(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {quoted(str(path))}: {error.strerror}.") from None
    except SyntaxError as error:
        where = f", line {error.lineno}" if error.lineno else ""
        raise InputError(f"{quoted(str(path))}{where} is not valid Python: {printable(error.msg)}.") from None
