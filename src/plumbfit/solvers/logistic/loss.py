"""The log loss of single rows, with its first and second derivatives in the scores.

Scores end in the axes (equation, row), which keeps numpy's inner loops long. Nothing is computed as `1 - p`,
so a row that is fitted almost perfectly keeps all the digits of its residual and of its curvature.
"""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from plumbfit.rows import Flags, Floats
from plumbfit.rows.arrays import ROUNDOFF, SMALLEST

Pairs = Iterable[tuple[int, int, Floats]]
"""Two classes, and a weight for each row."""

# Further out, a probability is lost beside any other, and its products would be slow subnormal numbers.
FURTHEST = 200.0


def losses_and_residuals(scores: Floats, marks: Flags) -> tuple[Floats, Floats]:
    """`marks` has a line for each equation, which is true for the rows of its class. Overwrites `scores`."""
    if len(marks) == 1:
        signs = 1.0 - 2.0 * marks
        scores *= signs
        odds = _exp(scores)
        losses = np.maximum(np.log1p(odds), scores, out=scores)[..., 0, :]
        odds /= odds + 1.0
        odds *= signs
        return losses, odds
    scores -= scores.max(axis=-2, keepdims=True)
    residuals = _exp(scores)
    total = residuals.sum(axis=-2, keepdims=True)
    residuals *= ~marks / total
    residuals -= marks * residuals.sum(axis=-2, keepdims=True)
    return np.log(total[..., 0, :]) - (scores * marks).sum(axis=-2), residuals


def chances(scores: Floats) -> Floats:
    """A line of probabilities for each class, for one equation as for many."""
    odds = _exp(_for_each_class(scores) if len(scores) == 1 else scores - scores.max(axis=0))
    odds /= odds.sum(axis=0)
    return odds


def pair_curvatures(scores: Floats) -> Pairs:
    """A row's Hessian is the sum over pairs of classes of `p[k] p[l] (e[k] - e[l]) (e[k] - e[l])'`."""
    if len(scores) == 1:
        odds = _exp(scores[0])
        return [(0, 1, odds / (1.0 + odds) ** 2)]
    p = chances(scores)
    return ((first, second, p[first] * p[second]) for second in range(len(p)) for first in range(second))


def curving(scores: Floats) -> Callable[[Floats], Floats]:
    """A function that multiplies a change in the scores by each row's Hessian."""
    p = chances(scores)
    if len(scores) == 1:
        return partial(np.multiply, p[0] * p[1])
    return lambda change: p * (change - (p * change).sum(axis=0))


def mean_curvature(scores: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues, rising, and eigenvectors of the rows' mean Hessian, less the shift that all share."""
    p = chances(scores)
    pairs = (p * shares).dot(p.T)
    np.fill_diagonal(pairs, 0.0)
    if len(scores) == 1:
        return np.maximum(pairs[0, 1:], SMALLEST), np.ones((1, 1))
    values, vectors = np.linalg.eigh(np.diag(pairs.sum(axis=0)) - pairs)
    return np.maximum(values[1:] - len(shares) * ROUNDOFF * values[-1], SMALLEST), vectors[:, 1:]


def own_classes(marks: Flags) -> Flags:
    """A line of marks for each class."""
    return np.vstack([~marks, marks]) if len(marks) == 1 else marks


def margins(scores: Floats, marks: Flags) -> Floats:
    """By how much each row's own class outscores each class."""
    scores = _for_each_class(scores)
    return np.asarray((scores * own_classes(marks)).sum(axis=0) - scores)


def extreme_margins(scores: Floats, marks: Flags) -> tuple[Floats, Floats]:
    """Each row's least and greatest margin over another class."""
    if len(marks) == 1:
        signed = scores[0] * (2.0 * marks[0] - 1.0)
        return signed, signed
    gaps = margins(scores, marks)
    return np.where(marks, np.inf, gaps).min(axis=0), gaps.max(axis=0)


def _for_each_class(scores: Floats) -> Floats:
    return np.vstack([np.zeros_like(scores), scores]) if len(scores) == 1 else scores


def _exp(scores: Floats) -> Floats:
    clipped = scores.clip(-FURTHEST, FURTHEST)
    np.exp(clipped, out=clipped)
    return clipped
