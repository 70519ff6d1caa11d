"""Standard errors of a least-squares fit.

A weight is a precision: a row of weight 2 has half the variance of one of weight 1. Scaling all the weights
changes nothing, and the degrees of freedom count rows.
"""

import operator

import numpy as np

from plumbfit.rows import Floats, Rows
from plumbfit.rows.arrays import norm, row_norms
from plumbfit.solvers.curvature import factorise
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.redundancy import involved
from plumbfit.solvers.solution import Band, Solution, Uncertainty

# A row that a coefficient fits exactly has no residual, and no 1 - leverage to divide it by.
_LEAST_ROOM = 1e-8


def uncertainty(problem: Problem, solution: Solution, robust: bool) -> Uncertainty | None:
    """None if no degree of freedom is left to measure the noise with."""
    curvature = solution.curvature or factorise(problem, problem.ridge(0.0))
    intercept = problem.settings.intercept
    whitener, active = curvature.whitener, problem.active
    freedom = problem.moments.count - whitener.shape[1] - intercept
    if freedom < 1:
        return None
    # `root @ root.T` becomes the covariance of the standard coefficients and the mean prediction.
    root = np.zeros((len(active) + 1, whitener.shape[1] + 1))
    root[:-1, :-1], root[-1, -1] = whitener, intercept
    noise = solution.residual_spread / freedom**0.5
    root = root.dot(_root_of_scatter(problem, solution, whitener)) if robust else root * noise

    centre = problem.moments.mean[:-1] * intercept
    scale = np.ones(problem.width)
    scale[active] = problem.spread * problem.reach[active]
    whole = np.zeros((problem.width + 1, root.shape[1]))
    whole[np.append(active, -1)] = root
    errors = np.full(problem.width + 1, np.nan)
    errors[active] = row_norms(root[:-1]) / scale[active]
    errors[active[involved(curvature.redundant)]] = np.nan
    if intercept:
        errors[-1] = norm(np.append(-centre / scale, 1.0).dot(whole))
    band = Band(noise * float(problem.moments.weight) ** 0.5, centre, scale, whole)
    return Uncertainty(errors[None], freedom, band)


def _root_of_scatter(problem: Problem, solution: Solution, whitener: Floats) -> Floats:
    """The middle of the HC3 sandwich, in which each residual is the one left by leaving its row out."""
    unit, total = problem.target_unit, problem.moments.weight

    def scatter(part: Rows) -> Floats:
        products = np.zeros((whitener.shape[1] + 1,) * 2)
        for block in part.blocks():
            x, y, shares = block.x, block.y, block.own_weights() / total
            whitened, room = problem.leverage(x, shares, whitener)
            pulls = shares * (solution.predictor(x) - y) / unit / np.maximum(room, _LEAST_ROOM)
            scores = np.column_stack([whitened, np.ones(len(y))]) * pulls[:, None]
            products += scores.T.dot(scores)
        return products

    values, vectors = np.linalg.eigh(problem.sample.rows.reduce(scatter, operator.add))
    return np.asarray(vectors * (np.sqrt(np.maximum(values, 0.0)) * unit))
