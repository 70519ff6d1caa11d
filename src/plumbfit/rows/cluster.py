"""The runner for a Dask cluster. Shards stay on the workers, and results are merged there, as a tree."""

import logging
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, TypeVar

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted
from plumbfit.rows.progress import tracked
from plumbfit.rows.threads import merge_pairwise, on_this_thread

Result = TypeVar("Result")

# Scheduling a task costs more than most merges. A power of two keeps the tree that of `merge_pairwise`.
_MERGED_IN_TASK = 16
_SECONDS_TO_CONNECT, _SECONDS_FOR_A_WORKER = 5, 30
_SECONDS_BETWEEN_LOOKS = 0.5


class ClusterRunner:
    """A lost worker costs only time: Dask makes its shards again from the tasks that made them."""

    is_remote = True

    def __init__(self, client: Any) -> None:
        self._client = client
        self.sizes: Sequence[int] = ()

    def keep(self, work: Callable[..., Any], *columns: Sequence[Any]) -> list[Any]:
        futures = self._start(work, columns)
        self._wait(futures)
        return futures

    def each(self, work: Callable[..., Result], *columns: Sequence[Any]) -> list[Result]:
        return [_value(each) for each in self._gather(self.keep(work, *columns))]

    def reduce(
        self, work: Callable[..., Result], merge: Callable[[Result, Result], Result], *columns: Sequence[Any]
    ) -> Result:
        level = leaves = self._start(work, columns)
        while len(level) > _MERGED_IN_TASK:
            groups = [
                level[start : start + _MERGED_IN_TASK] for start in range(0, len(level), _MERGED_IN_TASK)
            ]
            level = [
                self._client.submit(_guarded, partial(_merged, merge), *group, pure=False) for group in groups
            ]
        self._wait(leaves)
        # The tree's root is here, which spares each pass a round of scheduling.
        result: Result = merge_pairwise(merge, map(_value, self._gather(level)))
        return result

    def compute(self, tasks: Sequence[Any]) -> list[Any]:
        """Handles to the values of Dask's own delayed tasks."""
        return list(self._client.compute(list(tasks)))

    def _start(self, work: Callable[..., Any], columns: Sequence[Sequence[Any]]) -> list[Any]:
        return list(self._client.map(partial(_guarded, work), *columns, pure=False, key="plumbfit"))

    def _wait(self, futures: list[Any]) -> None:
        for _ in tracked(map(self._finished, futures), len(futures), self.sizes):
            pass

    def _finished(self, future: Any) -> None:
        waited = 0.0
        while not future.done():
            try:
                future.exception(timeout=_SECONDS_BETWEEN_LOOKS)
            except TimeoutError:
                waited = 0.0 if self._has_workers() else waited + _SECONDS_BETWEEN_LOOKS
            if waited > _SECONDS_FOR_A_WORKER:
                raise InputError(
                    f"The cluster has had no worker for {_SECONDS_FOR_A_WORKER} seconds. Start some."
                )

    def _has_workers(self) -> bool:
        with _explained():
            return bool(self._client.nthreads())

    def _gather(self, futures: list[Any]) -> list[Any]:
        with _explained():
            return list(self._client.gather(futures))


class _Refusal:
    """An `InputError` sent back as a value, since a worker would log a raised one with its traceback."""

    def __init__(self, error: InputError) -> None:
        self.error = error


def _guarded(work: Callable[..., Any], *values: Any) -> Any:
    try:
        with on_this_thread():
            return work(*map(_value, values))
    except InputError as error:
        return _Refusal(error)


def _value(result: Any) -> Any:
    if isinstance(result, _Refusal):
        raise result.error
    return result


def _merged(merge: Callable[[Result, Result], Result], *results: Result) -> Result:
    return merge_pairwise(merge, results)


@contextmanager
def _explained() -> Iterator[None]:
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    try:
        yield
    except KilledWorker:
        raise InputError(
            "One part of the table stopped several workers in turn. Give them more memory."
        ) from None
    except (CancelledError, OSError) as error:
        raise InputError(f"The cluster could not finish the work: {error}") from None


def running_client() -> Any:
    """The Dask client that the user has open, if any."""
    distributed = sys.modules.get("distributed")
    try:
        return distributed and distributed.get_client()
    except ValueError:
        return None


@contextmanager
def _children_ignore_interrupts() -> Iterator[None]:
    """Ctrl-C reaches every process of a terminal. Workers stop with their parent, and need not print it."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    # Threads and processes inherit the mask. This process still hears the signal, on an older thread.
    resource_tracker.ensure_running()  # Starting it later would clear the mask.
    done = threading.Event()
    threading.Thread(target=done.wait, daemon=True).start()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
        done.set()


@contextmanager
def connected(cluster: Any) -> Iterator[ClusterRunner]:
    """`local`, a scheduler's address, or a Dask client or cluster. What is started here is stopped here."""
    try:
        from distributed import Client, LocalCluster
    except ImportError:
        raise InputError("A cluster needs Dask. Install plumbfit with its extra: plumbfit[dask].") from None
    with ExitStack() as stack:
        if isinstance(cluster, str) and cluster == "local":
            # Without the second address, the scheduler's health page would listen on every interface.
            private = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
            with _children_ignore_interrupts():
                cluster = stack.enter_context(
                    LocalCluster(host="127.0.0.1", silence_logs=logging.CRITICAL, **private)
                )
        if not isinstance(cluster, Client):
            try:
                cluster = stack.enter_context(
                    Client(cluster, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
                )
            except (OSError, ValueError):
                raise InputError(
                    f"Cannot reach a Dask scheduler at {quoted(str(cluster))}. Check the address, "
                    "as in tcp://HOST:8786, and that the scheduler is running."
                ) from None
        yield ClusterRunner(cluster)
