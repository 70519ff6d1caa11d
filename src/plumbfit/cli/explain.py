"""`plumbfit explain`."""

import textwrap

import click

from plumbfit.findings import Kind


@click.command()
@click.argument("code", required=False)
def explain(code: str | None) -> None:
    """Say what the finding CODE means. Without a code, explain them all."""
    from plumbfit.findings.catalogue import kind_of, kinds

    click.echo("\n\n".join(map(_entry, kinds() if code is None else [kind_of(code)])))


def _entry(kind: Kind) -> str:
    meaning = textwrap.fill(
        kind.meaning, 79, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
    )
    return f"{click.style(kind.code, bold=True)} ({kind.severity})\n{meaning}"
