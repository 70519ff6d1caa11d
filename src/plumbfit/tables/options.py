"""What a user can say about how a table is to be read."""

from dataclasses import dataclass

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted

SEPARATOR_NAMES = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma", " ": "space"}
_SEPARATOR_ALIASES = {name: separator for separator, name in SEPARATOR_NAMES.items()} | {"\\t": "\t"}


@dataclass(frozen=True)
class ReadOptions:
    """Overrides for what is otherwise detected; None means detect.

    `decimal` and `date_order` settle columns that can be read two ways. A column that can be read only one
    way is read that way, since one file may hold both `"27,3"` and `25.461`.
    """

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | int | None = None
    header: bool | None = None
    missing: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    date_order: str | None = None
    keeps_empty_rows: bool = False
    """Whether an empty row before the last row of data is a row, as it is where output must match input."""
    like_is_own: bool = False
    """Whether the formats to follow come from the table's other pieces, and not from training."""

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal takes '.' or ',', not {quoted(str(self.decimal))}.")
        if self.date_order not in (None, "dmy", "mdy"):
            raise InputError(f"--date-order takes 'dmy' or 'mdy', not {quoted(str(self.date_order))}.")
        if self.separator is not None:
            object.__setattr__(self, "separator", _separator(self.separator))


def _separator(given: str) -> str:
    separator = _SEPARATOR_ALIASES.get(given.lower(), given)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"--separator takes one character, 'tab' or 'space', not {quoted(given)}.")
    return separator
