"""Auditing a script or a notebook, in a process of its own."""

import pickle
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
_TABLES = (".csv", ".tsv", ".parquet", ".xlsx")


def audit_program(program: str, arguments: Sequence[str] = (), *, divert_output: bool = False) -> Report:
    """Run the program once. With `divert_output`, what it prints goes to standard error."""
    _refuse_unless_python(Path(program))
    with tempfile.TemporaryDirectory() as folder:
        destination = Path(folder, "report")
        # -P keeps the working folder off the import path, as it is for any script.
        command = [sys.executable, "-P", "-m", "plumbfit.audit.tracer", str(destination), program, *arguments]
        status = _run(command, _STANDARD_ERROR if divert_output else None)
        if destination.exists():
            report: Report = pickle.loads(destination.read_bytes())
            return report
    ending = f"was killed ({signal.strsignal(-status)})" if status < 0 else f"exited with status {status}"
    lost = audit.untraced(audit.Place(program, 0, 1), "the process ended before it could report")
    return Report((lost,), "Nothing has been checked.", f"It {ending}.")


def _run(command: list[str], output: int | None) -> int:
    """Ctrl-C reaches the program by itself, and the program decides how long it takes to stop."""
    with subprocess.Popen(command, stdout=output) as child:
        interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
        terminate = signal.signal(signal.SIGTERM, lambda number, _: child.send_signal(number))
        try:
            return child.wait()
        finally:
            signal.signal(signal.SIGINT, interrupt)
            signal.signal(signal.SIGTERM, terminate)


def _refuse_unless_python(path: Path) -> None:
    if path.suffix.lower() in _TABLES:
        raise InputError(f"{quoted(str(path))} is a table, not a program. Give --train FILE --test FILE.")
    try:
        if is_notebook(path):
            code_cells(path)
        else:
            with warnings.catch_warnings(action="ignore"):
                compile(path.read_bytes(), path, "exec", dont_inherit=True)
    except OSError as error:
        raise InputError(f"Cannot read {quoted(str(path))}: {error.strerror}.") from None
    except SyntaxError as error:
        where = f", line {error.lineno}" if error.lineno else ""
        raise InputError(f"{quoted(str(path))}{where} is not valid Python: {printable(error.msg)}.") from None
