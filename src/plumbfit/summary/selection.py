"""The values at a few ranks of a long line, without sorting it (Floyd and Rivest's selection)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from plumbfit.rows import Index

# Selection takes linear time, but many calls for each line.
_LONGEST_SORTED = 2048
# A value's rank in a sample of `s` has a standard deviation of at most `sqrt(s) / 2`. A miss only costs time.
_DEVIATIONS = 3


def ranked_values(lines: NDArray[Any], ranks: Index) -> NDArray[Any]:
    """What the lines would hold at `ranks` if sorted with NaN last. This may reorder them.

    `ranks` has the shape (2, pairs, lines), and the two ranks of a pair are equal or adjacent.
    """
    if lines.shape[1] <= _LONGEST_SORTED:
        lines.sort()
        return lines[np.arange(len(lines)), ranks]
    values = [_pairs(line, own) for line, own in zip(lines, ranks.T.tolist(), strict=True)]
    return np.array(values).T


def _pairs(line: NDArray[Any], pairs: list[list[int]]) -> list[NDArray[Any]]:
    stride = int(len(line) ** (1 / 3))
    sample = np.sort(line[::stride])
    reach = int(_DEVIATIONS * len(sample) ** 0.5 / 2)
    bounds = np.concatenate([[-np.inf], sample[sample == sample], [np.inf]], dtype=line.dtype)
    found = []
    for pair in pairs:
        at = pair[0] // stride + 1
        low, high = bounds.take([at - reach, at + reach], mode="clip")
        found.append(_pair(line, pair, low, high))
    return found


def _pair(line: NDArray[Any], pair: list[int], low: float, high: float) -> NDArray[Any]:
    """Search only the values from `low` to `high`, if the pair proves to be among them."""
    under = line < low
    near, skipped = line.compress((line <= high) ^ under), int(np.count_nonzero(under))
    if not skipped <= pair[0] <= pair[1] < skipped + len(near):
        near, skipped = line, 0
    ranks = [rank - skipped for rank in pair]
    near.partition(ranks)
    return near.take(ranks)
