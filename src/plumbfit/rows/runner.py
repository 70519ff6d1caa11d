"""Runners apply a function to each shard of a table. This one uses the threads of one machine."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

from plumbfit.rows.progress import tracked
from plumbfit.rows.store import Kept, Store
from plumbfit.rows.threads import merge_pairwise, spread_over_cores

Result = TypeVar("Result")


class Runner(Protocol):
    """Each of `columns` has an entry for each shard: a plain value, or a handle that `keep` gave."""

    is_remote: bool
    sizes: Sequence[int]
    """The rows in each shard, as far as they are known; only to show progress."""

    def keep(self, work: Callable[..., Any], *columns: Sequence[Any]) -> list[Any]:
        """Handles to the results, which stay where they were made."""

    def each(self, work: Callable[..., Result], *columns: Sequence[Any]) -> list[Result]: ...

    def reduce(
        self, work: Callable[..., Result], merge: Callable[[Result, Result], Result], *columns: Sequence[Any]
    ) -> Result: ...


class LocalRunner:
    is_remote = False

    def __init__(self, store: Store | None) -> None:
        """Without a store, results are simply held."""
        self._store = store
        self.sizes: Sequence[int] = ()

    def keep(self, work: Callable[..., Any], *columns: Sequence[Any]) -> list[Any]:
        store = self._store
        return self.each(work if store is None else lambda *values: store.keep(work(*values)), *columns)

    def each(self, work: Callable[..., Result], *columns: Sequence[Any]) -> list[Result]:
        return list(self.stream(work, *columns))

    def reduce(
        self, work: Callable[..., Result], merge: Callable[[Result, Result], Result], *columns: Sequence[Any]
    ) -> Result:
        return merge_pairwise(merge, self.stream(work, *columns))

    def stream(self, work: Callable[..., Result], *columns: Sequence[Any]) -> Iterator[Result]:
        """The results in order, made only a little ahead of their use."""

        def run(entries: tuple[Any, ...]) -> Result:
            return work(*(entry.load() if isinstance(entry, Kept) else entry for entry in entries))

        shards = list(zip(*columns, strict=True))
        return tracked(spread_over_cores(run, shards), len(shards), self.sizes)
