"""A mergeable histogram of bounded size, which is exact until it has too many distinct keys."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from plumbfit.rows import Floats

Keys = NDArray[np.uint64]

_SIGN = np.uint64(2**63)


def ordered_keys(values: Floats) -> Keys:
    """Whole numbers that sort as the floats do."""
    bits = (values + 0.0).view(np.uint64)
    return np.where(bits >= _SIGN, ~bits, bits | _SIGN)


def key_values(keys: Keys) -> Floats:
    return np.where(keys >= _SIGN, keys ^ _SIGN, ~keys).view(np.float64)


@dataclass(frozen=True, eq=False)
class Histogram:
    """A bin holds the keys that agree in all but their last `coarseness` bits.

    That is the least which leaves at most `most` bins, so the bins do not depend on how the rows were cut up.
    """

    keys: Keys
    """The lowest key that each bin could hold, in order."""
    totals: Floats
    """A row for each bin."""
    most: int
    coarseness: int = 0

    @classmethod
    def of(cls, keys: Keys, weights: Floats | None, most: int) -> Histogram:
        if weights is None:
            return cls(np.sort(keys), np.ones(len(keys)), most)._binned(0)
        order = keys.argsort()
        return cls(keys[order], weights[order], most)._binned(0)

    def merge(self, other: Histogram) -> Histogram:
        keys, totals = np.concatenate([self.keys, other.keys]), np.concatenate([self.totals, other.totals])
        order = keys.argsort(kind="stable")
        return Histogram(keys[order], totals[order], self.most)._binned(
            max(self.coarseness, other.coarseness)
        )

    def _binned(self, least: int) -> Histogram:
        if not len(self.keys):
            return self
        # Two neighbours share a bin once the bits in which they differ are dropped.
        differences = self.keys[1:] ^ self.keys[:-1]
        coarseness = least
        if len(differences) >= self.most:
            coarseness = max(least, int(np.partition(differences, -self.most)[-self.most]).bit_length())
        shift = np.uint64(coarseness)
        starts = np.flatnonzero(np.append(True, differences >> shift > 0))
        keys = self.keys[starts] >> shift << shift
        return Histogram(keys, np.add.reduceat(self.totals, starts), self.most, coarseness)


def merge_each(first: list[Histogram], second: list[Histogram]) -> list[Histogram]:
    return [a.merge(b) for a, b in zip(first, second, strict=True)]
