"""`plumbfit audit`."""

import json
import sys
from typing import Any

import click

from plumbfit.cli.options import given, reading_options


@click.command()
@click.argument("program", metavar="[SCRIPT|NOTEBOOK]", required=False)
@click.argument("arguments", metavar="[-- ITS ARGUMENTS]", nargs=-1, type=click.UNPROCESSED)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object; the program prints to stderr.")
@click.option("--train", metavar="FILE", help="Audit this training file and --test, in place of a program.")
@click.option("--test", metavar="FILE", help="The test file that goes with --train.")
@reading_options
def audit(
    program: str | None,
    arguments: tuple[str, ...],
    as_json: bool,
    train: str | None,
    test: str | None,
    **reading: Any,
) -> None:
    """Find leaks and other scaling mistakes in a script, a notebook, or a pair of data files.

    This EXECUTES the script or notebook, once, with your permissions and all its effects: audit only code
    that you would run yourself. With --train and --test, no code is run.

    Exit status: 0 nothing worse than a note; 1 an error or a warning; 2 could not run to the end.
    """
    if program is not None and train is None and test is None and not given(reading):
        from plumbfit.audit.running import audit_program

        report = audit_program(program, arguments, divert_output=as_json)
    elif program is None and train is not None and test is not None:
        from plumbfit.audit.files import audit_files

        report = audit_files(train, test, **given(reading))
    else:
        raise click.UsageError(
            "Give either a script or notebook, or both --train and --test with their options."
        )
    if as_json:
        click.echo(json.dumps(report.to_dict(), indent=2))
    else:
        from plumbfit.audit.display import render
        from plumbfit.model.terminal import show

        show(render(report))
    sys.exit(report.exit_status)
