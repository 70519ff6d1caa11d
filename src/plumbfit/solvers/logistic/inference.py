"""Standard errors of an unpenalised classifier.

A weight is a count: a row of weight 2 stands for two such rows. With three or more classes, the errors are
those of the coefficients that sum to 0 over the classes.
"""

import math
import operator

import numpy as np

from plumbfit.rows import Floats
from plumbfit.solvers.logistic.design import Design
from plumbfit.solvers.logistic.fitting import Fitter
from plumbfit.solvers.logistic.loss import losses_and_residuals
from plumbfit.solvers.logistic.pieces import Piece
from plumbfit.solvers.logistic.whitener import Hessian
from plumbfit.solvers.redundancy import involved
from plumbfit.solvers.solution import Solution, Uncertainty


def uncertainty(fitter: Fitter, solution: Solution, robust: bool) -> Uncertainty | None:
    """None for an answer that is not verified, since there may be no minimum for it to be near."""
    task, problem = fitter.task, fitter.task.problem
    if task.wide or task.is_trivial or not solution.check.verified:
        return None
    theta, curvature = task.point(solution.predictor), fitter.curvature(0.0)
    # `root @ root.T` becomes the covariance of the standard coefficients.
    root = Hessian(task.design).whitener(theta, np.zeros(task.shape[1]), fitter.basis(0.0)).matrix
    if robust:
        root = root.dot(_root_of_scatter(task.design, theta, root))
    root = root.reshape(*task.shape, -1) / math.sqrt(problem.moments.weight)
    if len(root) > 1:
        root = root - root.mean(axis=0)

    active, slopes = problem.active, root[:, : task.columns]
    scale = problem.spread * problem.reach[active]
    errors = np.full((len(root), problem.width + 1), np.nan)
    errors[:, active] = np.hypot.reduce(slopes, axis=-1) / scale
    if curvature is not None:
        errors[:, active[involved(curvature.redundant)]] = np.nan
    if task.settings.intercept:
        errors[:, -1] = np.hypot.reduce(
            root[:, -1] - (problem.moments.mean[active] / scale) @ slopes, axis=-1
        )
    whole = np.full((task.settings.equations, problem.width + 1), np.nan)
    whole[task.present if len(whole) > 1 else 0] = errors
    return Uncertainty(whole, math.inf)


def _root_of_scatter(design: Design, theta: Floats, whitener: Floats) -> Floats:
    """The middle of White's sandwich: the mean square of the rows' whitened gradients."""
    scores, blocks = design.scorer(theta), whitener.reshape(*theta.shape, -1)

    def scatter(piece: Piece) -> Floats:
        pulls = losses_and_residuals(scores(piece), piece.marks)[1] * np.sqrt(piece.shares)
        x = np.column_stack([design.dense(piece), np.ones(len(piece.shares))])[:, : theta.shape[1]]
        whitened = np.zeros((len(x), whitener.shape[1]))
        for own, block in zip(pulls, blocks, strict=True):
            whitened += (x * own[:, None]).dot(block)
        return np.asarray(whitened.T.dot(whitened))

    values, vectors = np.linalg.eigh(design.each(scatter, operator.add))
    return np.asarray(vectors * np.sqrt(np.maximum(values, 0.0)))
