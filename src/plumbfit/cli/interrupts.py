"""Stopping promptly on Ctrl-C or SIGTERM, even in the middle of a long call into BLAS."""

import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_KILLED_BY = 128  # A shell adds the signal's number to this.
INTERRUPTED = _KILLED_BY + signal.SIGINT
_SECONDS_TO_TIDY_UP = 0.7


@contextmanager
def stopping_promptly() -> Iterator[None]:
    """Python acts on a signal only between calls. A thread that hears of it at once sets a deadline."""
    ours, watchers = socket.socketpair()
    ours.setblocking(False)
    heard: list[int] = []

    def interrupt(number: int, _: object) -> None:
        heard.append(number)
        raise KeyboardInterrupt

    wakeup, handler = signal.set_wakeup_fd(ours.fileno()), signal.signal(signal.SIGTERM, interrupt)
    threading.Thread(target=_watch, args=(watchers, heard), daemon=True).start()
    try:
        yield
    except BaseException as error:
        # Tidying up after an interrupt can fail in its own ways, which are no news to the user.
        if heard or isinstance(error, KeyboardInterrupt):
            sys.exit(_KILLED_BY + heard[0] if heard else INTERRUPTED)
        raise
    finally:
        signal.signal(signal.SIGTERM, handler)
        signal.set_wakeup_fd(wakeup)
        ours.close()


def _watch(signals: socket.socket, heard: list[int]) -> None:
    with signals:
        numbers = (byte[0] for byte in iter(lambda: signals.recv(1), b""))
        number = next((each for each in numbers if each in (signal.SIGINT, signal.SIGTERM)), None)
    if number is not None:
        heard.append(number)
        logging.disable()
        time.sleep(_SECONDS_TO_TIDY_UP)
        os._exit(_KILLED_BY + number)
