"""The `plumbfit` program, which is also `python -m plumbfit`."""

import atexit
import gc
import os
import sys

# Importing numpy, polars and numba makes many objects and next to no garbage. Searching them for cycles,
# again and again and then once more at exit, would take a quarter of a small fit's time.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def run() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    if sys.stderr and "audit" not in sys.argv and any(".parquet" in word for word in sys.argv):
        _mute_native_errors()
    from plumbfit.cli import main

    main(prog_name="plumbfit")


def _mute_native_errors() -> None:
    """On some damaged Parquet files polars prints a panic, past Python, before the error that we explain."""
    sys.stderr = os.fdopen(
        os.dup(2), "w", buffering=1, encoding=sys.stderr.encoding, errors="backslashreplace"
    )
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


if __name__ == "__main__":
    run()
