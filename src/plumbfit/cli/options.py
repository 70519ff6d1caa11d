"""Options that several commands take."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user typed. The library holds the defaults of the rest."""
    return {name: value for name, value in options.items() if value is not None and value != ()}


def number_or_word(value: str) -> int | float | str:
    """For options such as `--alpha 0.1` and `--alpha cv`. The library judges the result."""
    for kind in (int, float):
        try:
            return kind(value)
        except ValueError:
            continue
    return value


reading_options = together(
    click.option("--encoding", metavar="NAME", help="The text's encoding, if it is not detected."),
    click.option(
        "--separator", metavar="CHAR", help="One character, 'tab' or 'space', if it is not detected."
    ),
    click.option("--decimal", metavar="MARK", help="'.' or ',': settles numbers that read two ways."),
    click.option("--date-order", metavar="dmy|mdy", help="Settles dates that read two ways."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option(
        "--header/--no-header", default=None, help="Whether the columns are named, if not detected."
    ),
    click.option("--missing", metavar="TEXT", multiple=True, help="Another spelling of a missing value."),
)

column_options = together(
    click.option("--features", metavar="A,B", multiple=True, help="Use only these columns."),
    click.option("--drop", metavar="A,B", multiple=True, help="Leave these columns out."),
    click.option("--categorical", metavar="A,B", multiple=True, help="Treat these columns as categories."),
    click.option(
        "--derive", metavar="'NAME = EXPR'", multiple=True, help="Add a column computed row by row."
    ),
    click.option("--weights", metavar="COLUMN", help="How much each row counts."),
)
