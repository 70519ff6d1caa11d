"""The number of updates that gradient descent needs, without making them.

Each update multiplies the gradient along an eigenvector by `1 - rate * value`. Its largest entry does not
fall steadily, since those parts can cancel and can change sign, so bisection would miss the first time that
it dips under the tolerance. Even and odd updates are taken apart, which removes the changes of sign, and each
stride is one that the gradient provably cannot fall far enough within.
"""

import math

import numpy as np

from plumbfit.rows import Floats
from plumbfit.rows.arrays import SMALLEST
from plumbfit.solvers.spectrum import Spectrum

_MOST_PAIRS = 2**100
# Past 2^53 a float no longer counts in ones, so a stride has to be a share of the distance covered.
_LEAST_SHARE = 2.0**-48


def updates_to_reach(tol: float, spectrum: Spectrum, gap: Floats, rate: float) -> float:
    """Until no entry of the gradient is as large as `tol`, from `gap` off the bottom; or inf."""
    if rate > spectrum.critical_learning_rate:
        return math.inf
    step, parts = rate * spectrum.values, spectrum.values * spectrum.vectors.dot(gap)
    with np.errstate(divide="ignore"):
        decay = np.maximum(2 * np.log1p(-np.clip(np.minimum(step, 2 - step), 0, 1)), math.log(SMALLEST))
    even, odd = (_pairs(tol, start, decay, spectrum.vectors) for start in (parts, parts * (1 - step)))
    return min(2 * even, 2 * odd + 1)


def _pairs(tol: float, start: Floats, decay: Floats, vectors: Floats) -> float:
    """How many pairs of updates it takes, if each pair multiplies the parts by `exp(decay)`."""
    pairs, losses, sizes = 0, -np.expm1(decay), np.abs(vectors)
    while pairs < _MOST_PAIRS:
        parts = start * np.exp(float(pairs) * decay)
        excess = np.abs(parts.dot(vectors)) - tol
        if (excess < 0).all():
            return pairs
        fastest_fall = (np.abs(parts) * losses).dot(sizes)
        with np.errstate(over="ignore"):
            stride = (excess / np.maximum(fastest_fall, SMALLEST)).max()
        pairs += int(min(max(stride, 1, pairs * _LEAST_SHARE), _MOST_PAIRS))
    return math.inf
