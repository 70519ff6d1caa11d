"""Choosing rows by their numbers, with no random generator: the same in every release and runner."""

import numpy as np
from numpy.typing import NDArray

from plumbfit.rows.arrays import Flags, Floats
from plumbfit.rows.source import Rows


def scramble(values: NDArray[np.integer], seed: int) -> NDArray[np.uint64]:
    """SplitMix64: entry `values` of the stream that the seed starts."""
    mixed = (values.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed += np.uint64(seed * 0xD1342543DE82EF95 % 2**64)
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(multiplier)
    return np.asarray(mixed ^ (mixed >> np.uint64(31)))


def drawn(rows: Rows, chance: Floats | float, seed: int = 0) -> Flags:
    """Marks each row with this chance."""
    return np.asarray((scramble(rows.numbers, seed) >> np.uint64(1)).view(np.int64) <= chance * 2.0**63)


def about(rows: Rows, share: float) -> Rows:
    return rows if share >= 1 else rows.select(rows.index[drawn(rows, share)])
