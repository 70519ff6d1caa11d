"""Which decimal mark to take for a column that can be read with either."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from plumbfit.tables.columns import ColumnFormat


@dataclass(frozen=True)
class Conventions:
    """The evidence from outside a column."""

    shown: Mapping[str, str]
    """The decimal mark of each column whose first cells leave no doubt."""
    like: Mapping[str, ColumnFormat]
    usual: str
    """The likelier mark in this kind of file."""

    def decimal(self, like: ColumnFormat | None) -> str | None:
        """The mark that the evidence points to, strongest evidence first."""
        return self._changed or (like and like.decimal) or self._in_file or self._in_training

    @cached_property
    def _changed(self) -> str | None:
        """The mark that this file uses where training used the other, so that training is no guide."""
        trained = {name: known.decimal for name, known in self.like.items() if known.decimal}
        return _only({mark for name, mark in self.shown.items() if trained.get(name, mark) != mark})

    @cached_property
    def _in_file(self) -> str | None:
        return _only(set(self.shown.values()))

    @cached_property
    def _in_training(self) -> str | None:
        return _only({known.decimal for known in self.like.values() if known.decimal})


def _only(marks: set[str]) -> str | None:
    return next(iter(marks)) if len(marks) == 1 else None
