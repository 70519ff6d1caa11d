"""Stopping promptly on Ctrl-C, even in the middle of a long call into BLAS."""

import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

INTERRUPTED = 130
_SECONDS_TO_TIDY_UP = 0.7


@contextmanager
def stopping_promptly() -> Iterator[None]:
    """Python acts on a signal only between calls. A thread that hears of it at once sets a deadline."""
    ours, watchers = socket.socketpair()
    ours.setblocking(False)
    heard = threading.Event()
    before = signal.set_wakeup_fd(ours.fileno())
    threading.Thread(target=_watch, args=(watchers, heard), daemon=True).start()
    try:
        yield
    except BaseException as error:
        # Tidying up after an interrupt can fail in its own ways, which are no news to the user.
        if heard.is_set() or isinstance(error, KeyboardInterrupt):
            sys.exit(INTERRUPTED)
        raise
    finally:
        signal.set_wakeup_fd(before)
        ours.close()


def _watch(signals: socket.socket, heard: threading.Event) -> None:
    with signals:
        if bytes([signal.SIGINT]) not in iter(lambda: signals.recv(1), b""):
            return
    heard.set()
    logging.disable()
    time.sleep(_SECONDS_TO_TIDY_UP)
    os._exit(INTERRUPTED)
