"""Smooth objectives with few enough coefficients to hold the Hessian.

A Hessian costs as much as several gradients, so each one is kept, and corrected by BFGS, while it serves. On
many rows, the start and the first Hessian come from a subsample. Only the speed depends on that subsample.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plumbfit.rows import Floats
from plumbfit.solvers.logistic.search import Aim, Outcome, follow, minimised, run, search
from plumbfit.solvers.logistic.subsample import Subsample
from plumbfit.solvers.logistic.whitener import Hessian, Whitener
from plumbfit.solvers.penalty import Penalty

# Passes are bound by memory and Hessians by arithmetic, which makes one cost a pass for each so many entries.
ENTRIES_FOR_A_PASS = 15
# Searches that share a pass pay this much less for it, at most, since it is then bound by arithmetic too.
_MOST_SAVING = 4
# Steps that shrink the whitened gradient to less than this share are as good as a new Hessian would give.
GOOD_PROGRESS = 0.2
# A subsample's answer differs from the whole one by more than this anyway.
_ROUGH = Aim(tolerance=0.02, max_iter=20)
# A move this long changes a typical row's log odds by about as much, and its curvature by no larger a share.
_NEAR = 0.2


class QuasiNewton:
    """Steps `-W W' g`. A basis confines the slopes to the span of its columns."""

    def __init__(
        self,
        hessian: Hessian,
        penalty: Penalty,
        basis: Floats | None = None,
        first: Whitener | None = None,
        searches: int = 1,
    ) -> None:
        """`searches` is how many share each pass."""
        self._hessian, self._ridge, self._basis, self._age = hessian, penalty.ridge, basis, 0
        self._patience = math.prod(hessian.design.shape) / ENTRIES_FOR_A_PASS * min(searches, _MOST_SAVING)
        """The number of steps that cost as much as measuring the Hessian."""
        self._factor = None if first is None else first.matrix
        self._last: tuple[Floats, Floats] | None = None

    def __call__(self, theta: Floats, gradient: Floats, last_length: float) -> Floats:
        flat = gradient.ravel()
        if self._factor is None or last_length < 1 or not self._serves(self._factor, flat):
            within = _NEAR if self._factor is None else 0.0
            self._factor = self._hessian.whitener(theta, self._ridge, self._basis, within).matrix
            self._age = 0
        whitened = flat.dot(self._factor)
        step = -self._factor.dot(whitened)
        self._last, self._age = (whitened, step), self._age + 1
        return np.asarray(step.reshape(theta.shape))

    def _serves(self, factor: Floats, gradient: Floats) -> bool:
        """Whether the factor is worth keeping. If so, it learns from the last step."""
        if self._last is None:
            return True
        (before, step), now = self._last, gradient.dot(factor)
        size, change = float(before.dot(before)) ** 0.5, now - before
        curvature = -float(before.dot(change))
        slow = float(now.dot(now)) ** 0.5 > GOOD_PROGRESS * size
        if curvature <= 0 or (slow and self._age >= self._patience):
            return False
        # BFGS in product form, which keeps the digits that forming `W W'` would lose.
        self._factor = factor - np.outer(step, change / curvature + before / (size * curvature**0.5))
        return True


def fit_all(sample: Subsample, alphas: Floats, basis: Floats | None, aim: Aim) -> list[Outcome]:
    """The answers for falling alphas."""
    penalties = [sample.task.penalty(alpha) for alpha in alphas]
    return _fit_all(sample, alphas, penalties, basis, aim)


def resume(hessian: Hessian, theta: Floats, penalty: Penalty, basis: Floats | None, aim: Aim) -> Outcome:
    """Search from `theta`, on the Hessian's rows."""
    return minimised(hessian.design, theta, penalty, QuasiNewton(hessian, penalty, basis), aim)


def _fit_all(
    sample: Subsample, alphas: Floats, penalties: Sequence[Penalty], basis: Floats | None, aim: Aim
) -> list[Outcome]:
    hessian, thinner, task = sample.hessian, sample.thinned, sample.task
    if thinner is None:
        return list(
            follow(alphas, task.start, lambda at, theta: resume(hessian, theta, penalties[at], basis, aim))
        )
    firm = [replace(each, ridge=np.hypot(each.ridge, thinner.prior)) for each in penalties]
    searches = []
    for at, rough in enumerate(_fit_all(thinner, alphas, firm, basis, _ROUGH)):
        first = thinner.hessian.whitener(rough.theta, firm[at].ridge, basis, _ROUGH.tolerance)
        steps = QuasiNewton(hessian, penalties[at], basis, first, len(alphas))
        searches.append(search(rough.theta, penalties[at], steps, aim, task.columns))
    return run(hessian.design, searches)
