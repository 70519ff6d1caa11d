"""What is known of one value."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from plumbfit.audit.tracer.state.marks import NO_MARKS, Marks, union
from plumbfit.audit.tracer.state.rows import Ids
from plumbfit.audit.tracer.state.values import labels_of

MOST_COLUMNS = 512
"""In a wider table, a mark on one column counts for all."""


class Trail(NamedTuple):
    rows: Ids | None = None
    """None for a value that has no rows of its own, such as a mean."""
    axis: int | None = 0
    """Along which the rows lie. None if the whole value belongs to one row."""
    shared: Marks = NO_MARKS
    columns: Mapping[Hashable, Marks] = MappingProxyType({})
    """The further marks of single columns, by name or position."""

    @property
    def marks(self) -> Marks:
        return self.shared.union(*self.columns.values()) if self.columns else self.shared

    @property
    def row(self) -> int | None:
        """The one row that the value belongs to, if it does."""
        return int(self.rows[0]) if self.axis is None and self.rows is not None else None

    @property
    def ids(self) -> Ids:
        """The rows of a value that is known to have some."""
        assert self.rows is not None
        return self.rows

    @property
    def table_rows(self) -> Ids | None:
        return None if self.axis is None else self.rows

    def of_column(self, label: Hashable) -> Marks:
        return self.shared | self.columns.get(label, NO_MARKS)

    def plus(self, marks: Iterable[object]) -> "Trail":
        return Trail(self.rows, self.axis, self.shared.union(marks), self.columns)

    def marked(self, marks: Marks) -> "Trail":
        """The same rows, with these marks alone."""
        return Trail(self.rows, self.axis, marks)

    def mapped(self, change: Callable[[Marks], Marks]) -> "Trail":
        columns = {label: change(marks) for label, marks in self.columns.items()}
        return Trail(self.rows, self.axis, change(self.shared), columns)

    def on(self, rows: Ids | None, axis: int | None = 0) -> "Trail":
        return Trail(rows, axis, self.shared, self.columns)

    def by_column(self, columns: Mapping[Hashable, Marks]) -> "Trail":
        """The same rows, with the marks of every column given."""
        distinct = set(columns.values())
        if len(distinct) < 2 or len(columns) > MOST_COLUMNS:
            return self.marked(union(distinct))
        return Trail(self.rows, self.axis, NO_MARKS, columns)


BLANK = Trail()


class Traced(NamedTuple):
    value: Any
    trail: Trail = BLANK

    def column_marks(self) -> list[Marks]:
        return [self.trail.of_column(label) for label in labels_of(self.value, self.trail.axis)]
