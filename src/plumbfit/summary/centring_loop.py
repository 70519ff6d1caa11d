"""The compiled loop of `centring.py`, apart so that numba is imported only when it is used."""

import numpy as np

from plumbfit.rows import Floats, Index
from plumbfit.summary.compiled import compiled, prefetch

_CACHE_LINE = 64
_BYTES_AHEAD = 4096


@compiled
def centre_rows(
    x: Floats, index: Index, y: Floats, roots: Floats, origin: Floats, low: Floats, high: Floats, out: Floats
) -> int:
    count, width, stride = len(index), x.shape[1], x.strides[0]
    ahead = _BYTES_AHEAD // stride + 1
    for i in range(count):
        # The processor cannot guess which of a fold's scattered rows come next. Telling it halves the wait.
        address = np.intp(x.ctypes.data) + index[min(i + ahead, count - 1)] * stride
        for offset in range(0, stride + _CACHE_LINE - 1, _CACHE_LINE):
            prefetch(address + offset)
        row, root, centred = x[index[i]], roots[i], out[i]
        for j in range(width):
            value = np.float64(row[j])
            low[j] = value if (value < low[j]) | np.isnan(value) else low[j]
            high[j] = value if value > high[j] else high[j]
            centred[j] = (value - origin[j]) * root
        centred[width], centred[width + 1] = y[i] * root, root
    return count
