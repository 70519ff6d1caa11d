"""Identical rows on both sides of a split, found by a 64-bit hash of each row."""

from collections.abc import Sequence

import numpy as np

from plumbfit.design.labelling import cell_keys
from plumbfit.rows import Flags, Rows
from plumbfit.rows.hashing import scramble
from plumbfit.summary.histogram import Keys

_ODD_MULTIPLIER, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)


def fingerprints(names: Sequence[str], share: float, side: int | None, rows: Rows) -> Keys:
    """Three lines: the hash, the number and the side of about this share of the rows.

    They are chosen by their hash, so twins are taken or left together. With no side, each row is its own.
    """
    index = rows.index
    keys = (rows.y[index] + 0.0).view(np.uint64)
    for column in rows.origin.sources_of(names):
        keys ^= keys >> _HALF
        keys *= _ODD_MULTIPLIER
        keys += cell_keys(column, index)
    keys = scramble(keys, 0)
    taken = keys < np.uint64(share * 2**64) if share < 1 else slice(None)
    numbers = rows.numbers[taken].astype(np.uint64)
    return np.array([keys[taken], numbers, numbers if side is None else np.full_like(numbers, side)])


def across(prints: Keys) -> Keys:
    """The fingerprints that have a twin on another side."""
    ordered = np.sort(prints[0])
    repeats = np.unique(ordered[1:][ordered[1:] == ordered[:-1]])
    if not len(repeats):
        return prints[:, :0]
    twins = np.minimum(repeats.searchsorted(prints[0]), len(repeats) - 1)
    has_twin: Flags = repeats[twins] == prints[0]
    prints, twins = prints[:, has_twin], twins[has_twin]
    lowest, highest = np.full(len(repeats), 2**63, dtype=np.uint64), np.zeros(len(repeats), dtype=np.uint64)
    np.minimum.at(lowest, twins, prints[2])
    np.maximum.at(highest, twins, prints[2])
    return prints[:, lowest[twins] != highest[twins]]
