"""The `plumbfit` command: options in, text out. Commands import the engine only when they run."""

import io
import os
import sys
import threading
from contextlib import nullcontext
from typing import Any

import click

from plumbfit.cli.audit import audit
from plumbfit.cli.diagnose import diagnose
from plumbfit.cli.explain import explain
from plumbfit.cli.fit import fit
from plumbfit.cli.interrupts import INTERRUPTED, stopping_promptly
from plumbfit.cli.predict import predict
from plumbfit.cli.scale import scale
from plumbfit.findings import InputError

_PIPE_CLOSED = 141


class _CannotRun(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """In the order of a job, not of the alphabet."""
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # Its encoding may lack the letters of a column's name.
            sys.stdout.reconfigure(errors="backslashreplace")
        # An audited program gets the interrupt too, and what was seen of it is still worth reporting.
        waits = "audit" in sys.argv[1:2] or threading.current_thread() is not threading.main_thread()
        try:
            with nullcontext() if waits else stopping_promptly():
                try:
                    return super().invoke(ctx)
                finally:
                    sys.stdout.flush()
        except InputError as error:
            raise _CannotRun(str(error)) from None
        except MemoryError:
            raise _CannotRun("There is not enough memory. Use fewer rows or columns.") from None
        except KeyboardInterrupt:
            # Click would exit with 1, which here means a fit that finished but is not verified.
            sys.exit(INTERRUPTED)
        except OSError as error:
            # Python flushes standard output again as it exits, which would fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            if isinstance(error, BrokenPipeError):
                sys.exit(_PIPE_CLOSED)
            raise _CannotRun(f"{error.strerror or error}.") from None


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="plumbfit")
def main() -> None:
    """Fit linear models to tables: leak-free, in your units, and verified or flagged.

    Exit status: 0 done; 1 the fit is not verified, or the audit found an error or a warning;
    2 could not run.
    """


for command, summary in {
    fit: "Fit a model to a table, check it and score it.",
    predict: "Add a saved model's predictions to new rows.",
    diagnose: "Say whether to scale, how, and at what learning rate.",
    scale: "Scale files by what the first one teaches.",
    audit: "Find leaks and scaling mistakes in a script or notebook.",
    explain: "Say what a finding means.",
}.items():
    command.short_help = summary
    main.add_command(command)
