"""Some rows of a table, wherever they are: in memory, in a temporary file or on a cluster.

Code that keeps to this protocol runs on all three. It sends a function to the rows, and merges the results.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar

import numpy as np

if TYPE_CHECKING:
    from plumbfit.rows.source import Rows

Result = TypeVar("Result")


class RowSet(Protocol):
    @property
    def names(self) -> Sequence[str]: ...

    @property
    def width(self) -> int: ...

    @property
    def block_size(self) -> int: ...

    @property
    def part_size(self) -> int: ...

    @property
    def is_sparse(self) -> bool: ...

    @property
    def is_remote(self) -> bool:
        """Whether they are on a cluster, from which only summaries may travel."""

    def __len__(self) -> int: ...

    def reduce(self, work: Callable[[Rows], Result], merge: Callable[[Result, Result], Result]) -> Result:
        """One pass: `work` on each part of the rows, merged in order. No part is empty."""

    def reduce_each(
        self,
        sets: Sequence[Self],
        works: Sequence[Callable[[Rows], Result]],
        merge: Callable[[Result, Result], Result],
    ) -> list[Result]:
        """One pass that reduces each of these sets by its own work. They come from one call of `divide`."""

    def survey(self, work: Callable[[Rows], Result]) -> list[Result]:
        """A small result for each shard of the table, in order, even where no row of it is selected."""

    def divide(
        self, label: Callable[[Rows, Any], np.ndarray], hints: Sequence[Any] | None = None
    ) -> list[Self]:
        """A set for each label from 0 to the largest. `label` gets a shard's rows, and that shard's hint."""

    def joined(self, others: Sequence[Self]) -> Self:
        """These rows and the others, all from one call of `divide`."""

    def without(self, others: Self) -> Self: ...

    def transformed(self, change: Callable[[Rows], Rows], names: Sequence[str]) -> Self:
        """The same rows with other features, which have these names."""
