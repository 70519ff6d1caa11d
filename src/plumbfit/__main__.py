"""The `plumbfit` program, which is also `python -m plumbfit`."""

import atexit
import gc

# Importing numpy, polars and numba makes many objects and next to no garbage. Searching them for cycles,
# again and again and then once more at exit, would take a quarter of a small fit's time.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def run() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    from plumbfit.cli import main

    main(prog_name="plumbfit")


if __name__ == "__main__":
    run()
