"""From a task to its answers, by whichever method suits its penalty and its shape."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from plumbfit.rows import Floats
from plumbfit.rows.arrays import norm
from plumbfit.solvers.curvature import Curvature, factorise
from plumbfit.solvers.logistic import newton
from plumbfit.solvers.logistic.conjugate import Conjugate
from plumbfit.solvers.logistic.loss import chances
from plumbfit.solvers.logistic.proximal import Proximal
from plumbfit.solvers.logistic.search import Aim, Outcome, follow
from plumbfit.solvers.logistic.separation import Separation, Watch
from plumbfit.solvers.logistic.subsample import Subsample
from plumbfit.solvers.logistic.task import Task
from plumbfit.solvers.logistic.whitener import Whitener
from plumbfit.solvers.penalty import Penalty

DEFAULT_MAX_ITER = 500
# Squaring columns whose whitener is larger than this leaves too few digits of the Hessian to prove anything.
_MOST_PLAIN_WHITENER = 300.0


class Fitter:
    def __init__(self, task: Task, max_iter: int | None) -> None:
        self.task, self.sample = task, Subsample.of_all(task)
        self.max_iter = max_iter or DEFAULT_MAX_ITER
        self.separation: Separation | None = None
        """What the last unpenalised search proved."""
        self._curvatures: dict[float, Curvature | None] = {}

    def fit(self, alpha: float, tolerance: float) -> Outcome:
        task = self.task
        if task.is_trivial or task.wide or task.penalty(alpha).has_corners:
            return self.resume(task.start, alpha, tolerance, self.max_iter)
        fit_all = partial(newton.fit_all, self.sample, np.array([alpha]), self.basis(alpha))
        return self._watched(alpha, Aim(tolerance, self.max_iter), lambda aim: fit_all(aim)[0])

    def path(self, alphas: Floats, tolerance: float) -> Iterator[Outcome]:
        """For falling alphas."""
        task, positive = self.task, alphas[alphas > 0]
        if task.is_trivial or task.wide or task.settings.l1_share:
            resume = partial(self._resume, aim=Aim(tolerance, self.max_iter))
            yield from follow(positive, task.start, lambda at, start: resume(start, positive[at]))
        else:
            outcomes = newton.fit_all(self.sample, positive, None, Aim(tolerance, self.max_iter))
            yield from map(_centred, outcomes, map(task.penalty, positive))
        yield from (self.fit(0.0, tolerance) for _ in alphas[len(positive) :])

    def resume(self, theta: Floats, alpha: float, tolerance: float, max_iter: int) -> Outcome:
        return self._resume(theta, alpha, Aim(tolerance, max_iter, for_check=True))

    def _resume(self, theta: Floats, alpha: float, aim: Aim) -> Outcome:
        task, penalty = self.task, self.task.penalty(alpha)
        if task.is_trivial:
            return Outcome(theta, 0, "converged")

        def method(aim: Aim) -> Outcome:
            if penalty.has_corners:
                return self._proximal.resume(theta, penalty, aim)
            if task.wide:
                return self._conjugate.resume(theta, penalty, aim)
            return newton.resume(self.sample.hessian, theta, penalty, self.basis(alpha), aim)

        return self._watched(alpha, aim, method)

    def curvature(self, alpha: float) -> Curvature | None:
        """That of least squares, which knows the redundant columns; or None if there plainly are none."""
        if alpha not in self._curvatures:
            problem = self.task.problem
            self._curvatures[alpha] = None if self._is_plain else factorise(problem, problem.ridge(alpha))
        return self._curvatures[alpha]

    def basis(self, alpha: float) -> Floats | None:
        """Directions that the columns tell apart, where they are too nearly redundant to use as they are."""
        curvature = self.curvature(alpha)
        if curvature is None or (curvature.unique and norm(curvature.whitener) <= _MOST_PLAIN_WHITENER):
            return None
        return curvature.whitener

    @cached_property
    def _is_plain(self) -> bool:
        """Read off the first Hessian. Columns that are independent in a subsample are so in all the rows."""
        task, sample = self.task, self.sample
        if task.wide or task.is_trivial:
            return not task.columns
        while sample.thinned is not None:
            sample = sample.thinned
        # With no slopes every row curves alike, so each equation's block is a multiple of the cross-products.
        size, chance = task.shape[1], chances(task.start[:, -1:])[0, 0]
        block = sample.hessian.at(task.start)[:size, :size]
        return bool(
            0 < norm(Whitener(block).matrix) * (chance * (1 - chance)) ** 0.5 <= _MOST_PLAIN_WHITENER / 2
        )

    @cached_property
    def _conjugate(self) -> Conjugate:
        return Conjugate(self.task)

    @cached_property
    def _proximal(self) -> Proximal:
        return Proximal(self.task)

    def _watched(self, alpha: float, aim: Aim, method: Callable[[Aim], Outcome]) -> Outcome:
        task = self.task
        if alpha or not task.columns:
            return _centred(method(aim), task.penalty(alpha))
        few = None if task.wide else self.sample.thinned
        watch = Watch(task.design, task.extent, few=few.hessian.design if few else None, wide=task.wide)
        outcome = method(replace(aim, is_endless=watch))
        self.separation = watch.found
        return _centred(outcome, task.penalty(alpha))


def _centred(outcome: Outcome, penalty: Penalty) -> Outcome:
    """Shift each column's coefficients as near to summing to 0 as leaves the penalty at its least."""
    theta = outcome.theta
    if len(theta) == 1:
        return outcome
    ordered, shift = np.sort(theta, axis=0), theta.mean(axis=0)
    among_medians = shift.clip(ordered[(len(theta) - 1) // 2], ordered[len(theta) // 2])
    shift = np.where(penalty.thresholds == 0, shift, np.where(penalty.ridge == 0, among_medians, 0.0))
    return replace(outcome, theta=theta - shift)
