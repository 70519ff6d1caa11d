"""Bringing rows into the cache, centred and weighted, for BLAS to multiply."""

from collections.abc import Iterator

import numpy as np

from plumbfit.rows import Floats, Rows

# numpy makes four trips through a block where a compiled loop makes one. That saves a third of the pass,
# which only a large array repays, since numba takes half a second to load.
_WORTH_COMPILING = 2**24


def centred_blocks(
    rows: Rows, roots: Floats | None, origin: Floats, divisor: Floats | None, low: Floats, high: Floats
) -> Iterator[Floats]:
    """Blocks of `[(x, y) - origin, 1] * roots`, each overwriting the last. Widens `low` and `high` to fit."""
    x, size = rows.x, min(len(rows), rows.block_size)
    if divisor is None and isinstance(x, np.ndarray) and _suits_the_compiled_loop(x):
        from plumbfit.summary.centring_loop import centre_rows

        index, y, buffer = rows.index, rows.pick(rows.y), np.empty((size, rows.width + 2))
        roots = np.ones(len(rows)) if roots is None else roots
        low[-1], high[-1], y = y.min(), y.max(), y - origin[-1]
        x = x.view()
        x.flags.writeable = False  # numba would compile once for each setting.
        for start in range(0, len(rows), size):
            here = slice(start, start + size)
            yield buffer[: centre_rows(x, index[here], y[here], roots[here], origin, low, high, buffer)]
        return

    block = np.empty((0, 0))
    for start, (x, y, _) in zip(range(0, len(rows), size), rows.blocks(), strict=True):
        # In column order each of numpy's inner loops is long, however narrow the table.
        block = block if len(block) == len(y) else np.ones((len(y), rows.width + 2), order="F")
        values = block[:, :-1]
        values[:, :-1], values[:, -1] = x, y
        np.minimum(low, values.min(axis=0), out=low)
        np.maximum(high, values.max(axis=0), out=high)
        if divisor is not None:
            values /= divisor
        values -= origin if divisor is None else origin / divisor
        if roots is not None:
            block[:, -1] = roots[start : start + size]
            values *= block[:, -1:]
        yield block


def _suits_the_compiled_loop(x: np.ndarray) -> bool:
    return x.size >= _WORTH_COMPILING and x.flags.c_contiguous and x.dtype in (np.float64, np.float32)
