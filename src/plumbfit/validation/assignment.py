"""Which rows are held out, and in which fold.

Both are functions of a row's position and the seed. They use no random generator and no value in the table,
so they are the same in every numpy release and however the rows are cut into blocks.
"""

import numpy as np
from numpy.typing import NDArray

from plumbfit.rows import Flags, Index

_SHUFFLES = 256


def scramble(values: NDArray[np.integer], seed: int) -> NDArray[np.uint64]:
    """SplitMix64: entry `values` of the stream that the seed starts."""
    mixed = (values.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed += np.uint64(seed * 0xD1342543DE82EF95 % 2**64)
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(multiplier)
    return np.asarray(mixed ^ (mixed >> np.uint64(31)))


def shuffled_folds(count: int, folds: int, seed: int) -> Index:
    """A fold for each row. Every run of `folds` rows is dealt one to each fold, in a shuffled order."""
    runs = -(-count // folds)
    keys = scramble(np.arange(min(runs, _SHUFFLES) * folds), seed)
    shuffles = keys.reshape(-1, folds).argsort(axis=1)
    choice = np.arange(runs)
    choice[_SHUFFLES:] = scramble(choice[_SHUFFLES:], seed + 1) % np.uint64(_SHUFFLES)
    return shuffles.take(choice, axis=0).ravel()[:count]


def stratified_folds(classes: Index, folds: int, seed: int) -> Index:
    """Folds that share out each class evenly, and all the rows evenly too."""
    labels, dealt = np.empty(len(classes), dtype=np.intp), 0
    for label in range(classes.max() + 1):
        members = np.flatnonzero(classes == label)
        whole = len(members) // folds * folds
        labels[members[:whole]] = shuffled_folds(whole, folds, seed + 3 * label)
        # The rows left over go to the folds that the earlier classes left short.
        spare = scramble(np.arange(len(members) - whole), seed + 3 * label).argsort()
        labels[members[whole:]] = (dealt + spare) % folds
        dealt += len(spare)
    return labels


def stratified_held_out(classes: Index, share: int, seed: int) -> Flags:
    """Marks `share` of the rows, and of each class as near to its part of that as whole rows allow."""
    order = np.lexsort((scramble(np.arange(len(classes)), seed + 2), classes))
    marks = np.zeros(len(classes), dtype=bool)
    marks[order[(2 * np.arange(share) + 1) * len(classes) // (2 * share)]] = True
    return marks


def held_out(count: int, share: int, seed: int) -> Flags:
    """Marks `share` of the rows, chosen at random."""
    keys = scramble(np.arange(count), seed + 2)
    return np.asarray(keys < np.partition(keys, share)[share])
