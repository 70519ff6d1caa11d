"""The runner for one machine: a Python thread a core, with BLAS held to one thread in each."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")


@cache
def _blas_libraries() -> list[Any]:
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


class _Cores:
    """The machine's cores, shared by all the fits that are running.

    BLAS's thread count is global, so the first fit to start lowers it and the last restores it. In between
    they share one pool, with as many threads as BLAS had, so together they use no more cores than one would.
    """

    def __init__(self) -> None:
        self._lock, self._holders = threading.Lock(), 0
        self._before: dict[Any, int] = {}
        self._pools: dict[int, ThreadPoolExecutor] = {}

    @contextmanager
    def hold(self) -> Iterator[int]:
        """Hold BLAS to one thread, and give the number of threads that it was allowed before."""
        with self._lock:
            if not self._holders:
                self._before = {library: library.num_threads for library in _blas_libraries()}
                for library in self._before:
                    library.set_num_threads(1)
            self._holders += 1
        try:
            # OMP_NUM_THREADS, threadpoolctl and joblib's workers all speak through this count.
            yield min(self._before.values(), default=_THREADS_WITHOUT_BLAS_CONTROL)
        finally:
            with self._lock:
                self._holders -= 1
                pool = None if self._holders else self._let_go()
            if pool:
                pool.shutdown()

    def pool(self, cores: int) -> ThreadPoolExecutor:
        """Only while the cores are held. A forked process inherits the pool but not its threads."""
        with self._lock:
            if os.getpid() not in self._pools:
                marked = (_this_thread, "is_worker", True)
                self._pools[os.getpid()] = ThreadPoolExecutor(cores, initializer=setattr, initargs=marked)
            return self._pools[os.getpid()]

    def _let_go(self) -> ThreadPoolExecutor | None:
        for library, count in self._before.items():
            library.set_num_threads(count)
        return self._pools.pop(os.getpid(), None)


# Apple's Accelerate cannot be asked or limited, and runs small products on the calling thread.
_THREADS_WITHOUT_BLAS_CONTROL = 4
_cores = _Cores()
single_threaded_blas = _cores.hold
_this_thread = threading.local()


@contextmanager
def on_this_thread() -> Iterator[None]:
    """For work whose caller already keeps the cores busy."""
    before, _this_thread.is_worker = getattr(_this_thread, "is_worker", False), True
    try:
        yield
    finally:
        _this_thread.is_worker = before


def spread_over_cores(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """`map(work, items)` on all cores, running only a little ahead of the caller."""
    if len(items) < 2 or getattr(_this_thread, "is_worker", False):
        yield from map(work, items)
        return
    with single_threaded_blas() as cores:
        if cores == 1:
            yield from map(work, items)
            return
        pool, pending = _cores.pool(cores), deque[Future[Result]]()
        try:
            for item in items:
                # numpy keeps the caller's `errstate` in the context.
                pending.append(pool.submit(copy_context().run, work, item))
                if len(pending) > 2 * cores:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            wait([future for future in pending if not future.cancel()])


def merge_pairwise(merge: Callable[[Item, Item], Item], items: Iterable[Item]) -> Item:
    """Merge as a balanced tree, so that rounding and memory grow with the log of the count.

    The tree depends on the count alone, so the result is the same to the bit on any number of cores.
    """
    stack: list[Item] = []
    for count, item in enumerate(items, start=1):
        stack.append(item)
        while count % 2 == 0:
            stack[-2:] = [merge(*stack[-2:])]
            count //= 2
    while len(stack) > 1:
        stack[-2:] = [merge(*stack[-2:])]
    return stack[0]
