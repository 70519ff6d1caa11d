"""Smooth objectives with few enough coefficients to hold the Hessian.

A Hessian costs as much as several gradients, so each one is kept, and corrected by BFGS, while it serves. On
many rows, the start and the first Hessian come from a subsample. Only the speed depends on that subsample.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from plumbfit.rows import Floats
from plumbfit.solvers.logistic.design import Design
from plumbfit.solvers.logistic.penalty import Penalty
from plumbfit.solvers.logistic.search import Aim, Outcome, follow, run, search
from plumbfit.solvers.logistic.subsample import Subsample
from plumbfit.solvers.logistic.whitener import Whitener, whiten

# Passes are bound by memory and Hessians by arithmetic, which makes one cost a pass for each so many entries.
ENTRIES_FOR_A_PASS = 15
# Searches that share a pass pay this much less for it, at most, since it is then bound by arithmetic too.
_MOST_SAVING = 4
# Steps that shrink the whitened gradient to less than this share are as good as a new Hessian would give.
GOOD_PROGRESS = 0.2
# A subsample's answer differs from the whole one by more than this anyway.
_ROUGH = Aim(tolerance=0.02, max_iter=20)


class QuasiNewton:
    """Steps `-W W' g`, from a first `W` if there is one."""

    def __init__(
        self, measure: Callable[[Floats], Whitener], first: Whitener | None, patience: float
    ) -> None:
        """`patience` is the number of steps that cost as much as measuring the Hessian."""
        self._measure, self._patience, self._age = measure, patience, 0
        self._factor = None if first is None else first.matrix
        self._last: tuple[Floats, Floats] | None = None

    def __call__(self, theta: Floats, gradient: Floats, last_length: float) -> Floats:
        flat = gradient.ravel()
        if self._factor is None or last_length < 1 or not self._serves(self._factor, flat):
            self._factor, self._age = self._measure(theta).matrix, 0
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
    """The answers for falling alphas. A basis confines the slopes to the span of its columns."""
    penalties = [sample.task.penalty(alpha) for alpha in alphas]
    return _fit_all(sample, alphas, penalties, basis, aim)


def resume(design: Design, theta: Floats, penalty: Penalty, basis: Floats | None, aim: Aim) -> Outcome:
    """Search from `theta`, with all the rows' Hessian."""
    return _side_by_side(design, [(theta, penalty, None)], basis, aim)[0]


def _fit_all(
    sample: Subsample, alphas: Floats, penalties: list[Penalty], basis: Floats | None, aim: Aim
) -> list[Outcome]:
    design, thinner = sample.design, sample.thinned
    if thinner is None:
        start = sample.task.start
        return list(follow(alphas, start, lambda at, theta: resume(design, theta, penalties[at], basis, aim)))
    firm = [replace(each, ridge=np.hypot(each.ridge, thinner.prior)) for each in penalties]
    starts = [
        (rough.theta, penalty, whiten(thinner.design, rough.theta, firmer.ridge, basis))
        for rough, firmer, penalty in zip(
            _fit_all(thinner, alphas, firm, basis, _ROUGH), firm, penalties, strict=True
        )
    ]
    return _side_by_side(design, starts, basis, aim)


def _side_by_side(
    design: Design, starts: Sequence[tuple[Floats, Penalty, Whitener | None]], basis: Floats | None, aim: Aim
) -> list[Outcome]:
    patience, searches = math.prod(design.shape) / ENTRIES_FOR_A_PASS * min(len(starts), _MOST_SAVING), []
    for theta, penalty, first in starts:
        steps = QuasiNewton(partial(whiten, design, ridge=penalty.ridge, basis=basis), first, patience)
        searches.append(search(theta, penalty, steps, aim, design.columns))
    return run(design, searches)
