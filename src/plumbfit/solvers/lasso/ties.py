"""Choosing among equally good answers: the one of least norm, in standard units."""

from typing import Any

import numpy as np

from plumbfit.rows import Floats, Index
from plumbfit.rows.arrays import norm
from plumbfit.solvers.curvature import QR_NOISE
from plumbfit.solvers.lasso.quadratic import minimise
from plumbfit.solvers.redundancy import involved

# A product may cancel, so twins' can differ by many roundings. Others hardly agree to nine digits twice.
_SAME_MARK = 2.0**-30


def smallest(beta: Floats, signs: Floats, redundant: Floats) -> Floats:
    """The least answer that differs from `beta` along the `redundant` directions, and breaks no sign."""
    tied, size = involved(redundant), norm(beta)
    flipped = redundant[tied] * signs[tied, None]
    along = flipped.dot(flipped.T)
    magnitudes = beta[tied] * signs[tied]
    magnitudes -= along.dot(magnitudes)
    # The dual problem has a multiplier for each sign, which may not be negative. `size * (abs(m) - m)` costs
    # nothing where it is positive, and where it is not, more than any magnitude could repay.
    multipliers = minimise(along, size - magnitudes, np.full(len(along), size), np.zeros(len(along))).point
    magnitudes += along.dot(multipliers)
    least = beta.copy()
    least[tied] = np.where(magnitudes > QR_NOISE * size, magnitudes * signs[tied], 0.0)
    return least


def twins(matrix: Any, means: Floats, thresholds: Floats) -> Index:
    """A label for each standard column, shared by those that are equal or opposite and bear one penalty.

    Words that occur in the same few documents are such. It is the one redundancy that takes no factorisation
    to find: twins, and in practice no others, agree in their products with arbitrary vectors.
    """
    probes = np.random.default_rng(0).standard_normal((matrix.shape[0], 2))
    marks = np.abs(matrix.T @ probes - np.outer(means, probes.sum(axis=0)))
    marks = np.column_stack([marks, thresholds])
    labels = np.zeros(len(means), dtype=np.intp)
    for mark in marks.T:
        order = np.lexsort((mark, labels))
        apart = (np.diff(labels[order]) != 0) | (np.diff(mark[order]) > _SAME_MARK * mark[order[1:]])
        labels[order] = np.append(0, apart.cumsum())[: len(order)]
        if not len(order) or labels[order[-1]] == len(order) - 1:
            break
    return labels


def shared_evenly(beta: Floats, gradient: Floats, labels: Index) -> Floats:
    """Each set of twins' effect, in equal parts. A coefficient's sign is against its gradient's."""
    counts = np.bincount(labels)[labels]
    parts = np.bincount(labels, np.abs(beta))[labels] / counts
    return np.where((counts > 1) & (parts > 0), np.copysign(parts, -gradient), beta)
