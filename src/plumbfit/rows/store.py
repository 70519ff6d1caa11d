"""Keeping parsed shards for later passes: in memory up to a budget, and then in a temporary file."""

import mmap
import pickle
import tempfile
import threading
import weakref
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

import numpy as np

from plumbfit.findings import InputError

MEMORY_BUDGET = 96 * 2**20
# A Python string takes several times the bytes of its pickle.
_OBJECT_OVERHEAD = 6
_ALIGNMENT = 64


class Scratch:
    """A temporary file that has no name, so the system removes it however the process ends."""

    def __init__(self) -> None:
        self._lock, self.size = threading.Lock(), 0
        self._file: IO[bytes] | None = None

    def append(self, chunks: Iterable[bytes | memoryview]) -> int:
        """Where the chunks start."""
        with self._lock:
            start = self.size
            for chunk in chunks:
                try:
                    file = self._file or self._open()
                    file.seek(self.size)
                    self.size += file.write(chunk)
                    file.flush()
                except OSError as error:
                    reason = str(error.strerror).lower()
                    raise InputError(
                        f"Cannot write a temporary file in {tempfile.gettempdir()}: {reason}. "
                        "Free some space there, or set TMPDIR to a folder that has more."
                    ) from None
            return start

    def view(self, start: int, size: int) -> memoryview:
        """The bytes are read as they are touched, and let go of with the view."""
        assert self._file is not None
        lead = start % mmap.ALLOCATIONGRANULARITY
        pages = mmap.mmap(self._file.fileno(), lead + size, access=mmap.ACCESS_READ, offset=start - lead)
        return memoryview(pages)[lead:]

    def _open(self) -> IO[bytes]:
        self._file = tempfile.TemporaryFile(prefix="plumbfit-")  # noqa: SIM115 (closed with this object)
        weakref.finalize(self, _discard, self._file)
        return self._file


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # Closing tries again to write what a full disk refused.
        file.close()


@dataclass(frozen=True, eq=False)
class Kept:
    """A value that was written out: its arrays' bytes, each padded for alignment, and then its pickle."""

    scratch: Scratch
    start: int
    sizes: list[int]

    def load(self) -> Any:
        starts = np.cumsum([0, *map(_padded, self.sizes)]).tolist()
        data = self.scratch.view(self.start, starts[-1])
        *arrays, pickled = (
            data[start : start + size] for start, size in zip(starts, self.sizes, strict=False)
        )
        return pickle.loads(pickled, buffers=arrays)


def _padded(size: int) -> int:
    return size + -size % _ALIGNMENT


class Store:
    def __init__(self) -> None:
        self._scratch, self._lock, self._room = Scratch(), threading.Lock(), MEMORY_BUDGET

    def keep(self, value: Any) -> Any:
        """The value itself while there is room, and otherwise a `Kept`."""
        buffers: list[pickle.PickleBuffer] = []
        pickled = pickle.dumps(value, protocol=5, buffer_callback=buffers.append)
        chunks = [*(buffer.raw() for buffer in buffers), memoryview(pickled)]
        sizes = [len(chunk) for chunk in chunks]
        with self._lock:
            if (cost := sum(sizes) + _OBJECT_OVERHEAD * len(pickled)) <= self._room:
                self._room -= cost
                return value
        padded = (each for chunk in chunks for each in (chunk, bytes(_padded(len(chunk)) - len(chunk))))
        return Kept(self._scratch, self._scratch.append(padded), sizes)
