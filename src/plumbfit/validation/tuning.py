"""Choosing alpha by cross-validation, with each fold's own scaler."""

from dataclasses import dataclass

import numpy as np

from plumbfit.rows import Floats
from plumbfit.rows.arrays import row_norms
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.solver import Solver
from plumbfit.validation.folds import Folds
from plumbfit.validation.losses import held_out_loss

# An alpha this far above the unfinished ones was chosen where the losses are accurate on both sides.
_WELL_ABOVE = 10


@dataclass(frozen=True, eq=False)
class Tuning:
    """The held-out loss at each alpha, and the alpha chosen."""

    alphas: Floats
    loss: Floats
    standard_error: Floats
    alpha: float
    unfinished: float | None
    """The largest alpha at which some fold's fit stopped short."""

    @property
    def is_doubtful(self) -> bool:
        """Whether the choice may rest on such a fit."""
        return self.unfinished is not None and self.alpha <= _WELL_ABOVE * self.unfinished


@np.errstate(over="ignore", invalid="ignore")  # One far held-out row can make a loss infinite.
def tune(solver: Solver, problem: Problem, folds: Folds) -> Tuning:
    """Choose alpha for `problem`, whose rows are those that `folds` splits."""
    settings = problem.settings
    alphas = np.array(settings.alphas, dtype=np.float64) if settings.alphas else solver.grid(problem)
    falling = np.argsort(-alphas, kind="stable")
    weights, losses = np.empty(len(folds)), np.empty((len(folds), len(alphas)))
    unfinished = []
    for fold, split in enumerate(folds):
        own = solver.pose(split.train, settings)
        path = solver.path(own, alphas[falling])
        totals, batches = zip(*(held_out_loss(problem, split.test, batch) for batch in path), strict=True)
        unfinished += [] if own.unfinished is None else [own.unfinished]
        weights[fold], losses[fold, falling] = totals[0], np.concatenate(batches)
    shares = weights / weights.sum()
    loss = shares.dot(losses)
    error = row_norms((losses - loss).T * np.sqrt(shares / max(len(folds) - 1, 1)))
    best = int(np.nanargmin(loss))
    good_enough = loss[best] + (error[best] if settings.alpha == "1se" else 0.0)
    alpha = float(alphas[loss <= good_enough].max())
    # Twice the cost undoes its half, and leaves a classifier's loss as it is, since its unit is 1.
    return Tuning(
        alphas, 2 * problem.cost(loss), 2 * problem.cost(error), alpha, max(unfinished, default=None)
    )
