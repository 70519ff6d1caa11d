"""Newton steps by conjugate gradients, for a smooth objective whose Hessian is too costly to form."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from plumbfit.rows import Floats
from plumbfit.rows.arrays import ROUNDOFF, norm
from plumbfit.solvers.krylov import Product, conjugate_gradients
from plumbfit.solvers.logistic.loss import chances, curving, mean_curvature
from plumbfit.solvers.logistic.newton import QuasiNewton
from plumbfit.solvers.logistic.search import Aim, Outcome, minimised
from plumbfit.solvers.logistic.task import Task
from plumbfit.solvers.logistic.whitener import MOST_FORMED, Hessian
from plumbfit.solvers.penalty import Penalty

# A step need only be as accurate as Newton's own progress, which the last step shows.
_LOOSEST, _TIGHTEST = 0.1, 1e-3
# A step that is cut short still descends, and the search counts it against `max_iter`.
_MOST_PRODUCTS = 500
# The Hessian's diagonal costs two products, which only a step of more than this many repays.
_FEW_PRODUCTS = 8
# For m coefficients, a few Hessians take as long as m / 12 products, and their factors as m^3 / 2.5 cells.
_COEFFICIENTS_FOR_A_PRODUCT, _OPERATIONS_FOR_A_CELL = 12, 2.5
# The check's bound is usually this many times the error, or more.
_BOUND_OVER_ERROR = 40


def hessian_product(task: Task, theta: Floats) -> tuple[Product, Floats]:
    """What `Design.curved` gives, but one equation's sparse rows are read once for a product, not twice."""
    general, scores = task.design.curved(theta)
    if len(theta) > 1 or not task.rows.is_sparse:
        return general, scores
    columns, weights = task.standard_columns, curving(scores)(task.shares)
    border = np.append(columns.transposed_times(weights), weights.sum())[: task.shape[1]]

    def product(direction: Floats) -> Floats:
        beta, level = direction[0, : task.columns], float(direction[0, task.columns :].sum())
        in_level = border.dot(direction[0])
        in_slopes = columns.through_rows(beta, level, weights) - in_level * task.problem.mean
        return np.append(in_slopes, in_level)[None, : task.shape[1]]

    return product, scores


class Conjugate:
    """Fits one task at any penalties. Once a fit's products cost as much as Hessians, it turns to those."""

    def __init__(self, task: Task) -> None:
        self.task, self.turned = task, False

    def resume(self, theta: Floats, penalty: Penalty, aim: Aim) -> Outcome:
        # `check_ridge` goes by the gradient, which then takes the place of the steps' lengths.
        proving = aim.for_check and penalty.ridge.any()
        steps = _Steps(self, penalty, _BOUND_OVER_ERROR * aim.tolerance * proving)
        return minimised(
            self.task.design, theta, penalty, steps, replace(aim, tolerance=0) if proving else aim
        )

    @cached_property
    def hessian(self) -> Hessian:
        return Hessian(self.task.explicit)

    @cached_property
    def axes(self) -> tuple[Floats, Floats]:
        """The eigenvalues and eigenvectors of the columns' cross-products, and then the intercept's."""
        count, size = self.task.columns, self.task.shape[1]
        values, vectors = np.ones(size), np.eye(size)
        values[:count], vectors[:count, :count] = np.linalg.eigh(self.task.problem.products[:-1, :-1])
        return np.maximum(values, 0.0), vectors

    @cached_property
    def most_products(self) -> float:
        size, cells = math.prod(self.task.shape), self.task.standard_columns.storage.cells
        factoring = size**3 / _OPERATIONS_FOR_A_CELL / max(cells, 1)
        return size / _COEFFICIENTS_FOR_A_PRODUCT + factoring if size <= MOST_FORMED else math.inf


class _Steps:
    def __init__(self, owner: Conjugate, penalty: Penalty, bound: float) -> None:
        """The steps end once the ridge term proves a relative error within `bound`."""
        self._owner, self._task, self._penalty, self._bound = owner, owner.task, penalty, bound
        self._steepness, self._products = 0.0, [0]

    def __call__(self, theta: Floats, gradient: Floats, last_length: float) -> Floats:
        owner, needed = self._owner, self._needed(theta, gradient)
        if needed >= 1:
            return np.zeros(theta.shape)
        # With no penalty the Hessian is singular, and only products keep the answer the smallest.
        owner.turned |= sum(self._products) > owner.most_products
        if owner.turned and self._penalty.ridge.any():
            return self._newton(theta, gradient, last_length)
        before, self._steepness = self._steepness, norm(gradient)
        share = min(max(self._steepness / before, _TIGHTEST), _LOOSEST) if before else _LOOSEST
        return self._solved(theta, gradient, min(max(share, needed / 2), 0.5))

    @cached_property
    def _newton(self) -> QuasiNewton:
        return QuasiNewton(self._owner.hessian, self._penalty)

    def _needed(self, theta: Floats, gradient: Floats) -> float:
        """The share of the gradient that may remain."""
        ridge = self._penalty.ridge[: self._task.columns]
        if not (self._bound and ridge.all()):
            return 0.0
        with np.errstate(over="ignore"):
            in_slopes = norm(gradient[:, : len(ridge)] / ridge)
        doubt = math.hypot(in_slopes, norm(gradient[:, len(ridge) :]) / float(ridge.min()))
        allowed = self._bound * float(ridge.min()) * norm(theta[:, : len(ridge)])
        return allowed / doubt if doubt else 1.0

    def _solved(self, theta: Floats, gradient: Floats, share: float) -> Floats:
        """A step that leaves this share of the gradient, as far as the Hessian foretells."""
        product, scores = hessian_product(self._task, theta)

        def curved(flat: Floats) -> Floats:
            direction = flat.reshape(theta.shape)
            return (product(direction) + self._penalty.pull(direction)).ravel()

        # Rounding leaves a little of the shift that all classes share, along which the cost is flat.
        downhill = (gradient.mean(axis=0) - gradient if len(theta) > 1 else -gradient).ravel()
        ease = self._preconditioner(scores)
        enough = share * share * downhill.dot(ease(downhill))
        step, products = conjugate_gradients(
            curved, downhill, ease, lambda _, left: left.dot(ease(left)) <= enough, _MOST_PRODUCTS
        )
        self._products.append(products)
        return step.reshape(theta.shape)

    def _preconditioner(self, scores: Floats) -> Product:
        task, ridge = self._task, self._penalty.ridge[: self._task.columns]
        if not (task.has_products and task.columns and 0 < ridge.max() <= 2 * ridge.min()):
            diagonal = np.tile(self._diagonal(scores), len(scores))
            return lambda left: left / diagonal
        # If every row had the mean Hessian, the whole would be a Kronecker product, with these eigenvectors.
        (curvatures, mixes), (variances, axes) = mean_curvature(scores, task.shares), self._owner.axes
        values = np.outer(curvatures + ROUNDOFF, variances) + self._penalty.diagonal
        return lambda left: (
            mixes.dot(mixes.T.dot(left.reshape(task.shape)).dot(axes) / values).dot(axes.T).ravel()
        )

    def _diagonal(self, scores: Floats) -> Floats:
        """One diagonal for all the equations, which keeps their sum at 0."""
        task, p = self._task, chances(scores)
        weights = (p * (1 - p)).mean(axis=0) * task.shares
        level, squares = max(float(weights.sum()), ROUNDOFF), self._penalty.ridge[: task.columns] ** 2
        if task.columns >= len(task.rows):
            # In this metric the steps stay in the span of the rows, away from the many directions that only
            # the penalty curves. The multiple brings that span's curvature near the intercept's.
            squares = squares if squares.all() else np.ones(task.columns)
            diagonal = squares * (1 + level * (1 / squares).sum() / len(task.rows))
        elif max(self._products) > _FEW_PRODUCTS:
            diagonal = task.standard_columns.squares(weights) + squares + ROUNDOFF * level
        else:
            diagonal = level + squares
        return np.append(diagonal, level)[: task.shape[1]]
