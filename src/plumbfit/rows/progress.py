"""A progress bar for long passes, on standard error if that is a terminal, and in notebooks."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

Item = TypeVar("Item")

# A bar that came and went sooner than this would only flicker.
_SECONDS_BEFORE_SHOWING = 0.3


def tracked(results: Iterable[Item], count: int, sizes: Sequence[int]) -> Iterator[Item]:
    """Pass on a result for each of `count` shards. Where `sizes` are estimates, so are the figures shown."""
    if count < 2 or len(sizes) != count or not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        yield from results
        return
    start, done, total, bar = time.monotonic(), 0, sum(sizes), None
    with ExitStack() as stack:
        for result, size in zip(results, sizes, strict=True):
            done, seconds = done + size, time.monotonic() - start
            if seconds >= _SECONDS_BEFORE_SHOWING and done:
                bar = bar or stack.enter_context(_bar(total))
                rate = done / seconds
                figures = (
                    f"{done:,} of {total:,} rows, {rate:,.0f} a second, {(total - done) / rate:.0f} s left"
                )
                bar.update(bar.task_ids[0], completed=done, description=figures, refresh=True)
            yield result


def _bar(total: int) -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress

    bar = Progress(
        BarColumn(24),
        "{task.description}",
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
    )
    bar.add_task("", total=total)
    return bar
