"""A classifier's problem: the classes that its rows hold, and the way between points and predictors."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from plumbfit.rows import Flags, Floats, Index
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.classes import class_totals
from plumbfit.solvers.columns import StandardColumns
from plumbfit.solvers.logistic.design import Design, stream
from plumbfit.solvers.logistic.pieces import ImplicitPiece, Piece, SparsePiece
from plumbfit.solvers.penalty import Penalty
from plumbfit.solvers.problem import Problem

# A class that no training row holds is given the chance of half a row, as Jeffreys' prior would give it.
_ROWS_FOR_ABSENT = 0.5
# The intercepts are shifted to sum to 0, unless a shift that large would cost the log odds their digits.
_MOST_SHIFT = 2.0**20
_FEW_COLUMNS = 256


class Task:
    """Only the classes that occur have an equation here."""

    def __init__(self, problem: Problem, wide: bool) -> None:
        self.wide = wide
        """Whether the Hessian of all the columns is out of reach."""
        self.problem, self.settings, self.rows = problem, problem.settings, problem.sample.rows
        self.class_counts, totals = class_totals(self.rows, self.settings.classes)
        self.share_per_weight = np.full(len(totals), 1 / totals.sum())
        self.class_shares = totals / totals.sum()
        self.present = np.flatnonzero(self.class_shares)
        self.classes = np.ones(1) if self.settings.classes == 2 else self.present.astype(np.float64)
        """The class of each equation."""
        self.columns = len(problem.active)
        self.shape = len(self.classes), self.columns + self.settings.intercept

    @property
    def is_trivial(self) -> bool:
        """Whether there is nothing to solve for."""
        return len(self.present) < 2 or not self.shape[1]

    @property
    def has_products(self) -> bool:
        """Whether the columns' cross-products cost little beside the fit."""
        return not self.wide or self.columns <= _FEW_COLUMNS

    @cached_property
    def standard_columns(self) -> StandardColumns:
        return StandardColumns(self.problem)

    @cached_property
    def shares(self) -> Floats:
        """Like `labels`, a number for each row: only for wide rows, which are in memory."""
        return np.asarray(self.problem.sample.held.own_weights() * self.share_per_weight[0])

    @cached_property
    def labels(self) -> Index:
        rows = self.problem.sample.held
        return rows.pick(rows.y).astype(np.intp)

    @cached_property
    def least_share(self) -> float:
        return float(self.share_per_weight[0] * self.rows.reduce(lambda part: part.own_weights().min(), min))

    @cached_property
    def marks(self) -> Flags:
        return np.asarray(self.classes[:, None] == self.labels)

    @cached_property
    def design(self) -> Design:
        if not (self.wide and (self.rows.is_sparse or self.columns > len(self.rows))):
            return stream(self.problem, self.rows, self.classes, self.share_per_weight)
        piece = ImplicitPiece(self.standard_columns, self.marks, self.shares)
        return Design.of_piece(piece, np.zeros(self.columns), self.settings.intercept)

    @cached_property
    def explicit(self) -> Design:
        """For wide rows, a design whose Hessian can be formed."""
        if self.rows.is_sparse:
            return self.taken(np.arange(self.columns))
        return stream(self.problem, self.rows, self.classes, self.share_per_weight)

    def entries(self, columns: Index) -> Index:
        """Where these columns and the intercept are in an equation."""
        return np.append(columns, np.arange(self.columns, self.shape[1]))

    def taken(self, columns: Index) -> Design:
        """A copy of some of the columns, which is sparse if the rows are."""
        if not self.wide:
            return self.design.restricted(columns)
        matrix, means = self.standard_columns.take(columns)
        piece = (SparsePiece if self.rows.is_sparse else Piece)(matrix, self.marks, self.shares)
        return Design.of_piece(piece, means, self.settings.intercept)

    @cached_property
    def extent(self) -> Floats:
        """No entry of a standard column, or term that is added to make it, is larger."""
        problem = self.problem
        return np.append(2 / problem.spread + np.abs(problem.mean), 1.0)[: self.shape[1]]

    @cached_property
    def start(self) -> Floats:
        """The best point with no slopes."""
        theta = np.zeros(self.shape)
        if self.settings.intercept and not self.is_trivial:
            logs = np.log(self.class_shares[self.present])
            theta[:, -1] = logs[1] - logs[0] if len(theta) == 1 else logs - logs.mean()
        return theta

    def penalty(self, alpha: float) -> Penalty:
        problem, free = self.problem, np.zeros(int(self.settings.intercept))
        return Penalty(np.append(problem.ridge(alpha), free), np.append(problem.thresholds(alpha), free))

    def predictor(self, theta: Floats) -> Predictor:
        many = self.predictors(theta[None])
        if self.settings.classes > 2:
            return many
        return replace(many, slopes=many.slopes[:, 0], level=float(np.sum(many.level)))

    def predictors(self, thetas: Floats) -> Predictor:
        """A column for each point, and within it for each equation."""
        betas, levels = self._for_all_classes(thetas)
        predictor = self.problem.predictor(betas.reshape(levels.size, self.columns), levels.ravel())
        if self.settings.classes == 2:
            return predictor
        shift = predictor.intercept.reshape(levels.shape).mean(axis=1, keepdims=True)
        return replace(predictor, level=(levels - np.where(np.abs(shift) < _MOST_SHIFT, shift, 0.0)).ravel())

    def point(self, predictor: Predictor) -> Floats:
        slopes, levels = self.equations_of(predictor)
        beta = self._standard(slopes)
        return np.column_stack([beta, levels + beta.dot(self.problem.mean)])[:, : self.shape[1]]

    def equations_of(self, predictor: Predictor) -> tuple[Floats, Floats]:
        """The slopes, one line each, and the levels of the classes that occur, less what those share."""
        slopes, levels = np.atleast_2d(predictor.slopes.T), np.atleast_1d(predictor.level)
        if len(levels) == 1:
            return slopes, levels
        slopes, levels = slopes[self.present], levels[self.present]
        levels = levels - levels.mean()
        return slopes, levels - (levels + self._standard(slopes).dot(self.problem.mean)).mean()

    def _standard(self, slopes: Floats) -> Floats:
        problem = self.problem
        return np.asarray(slopes[:, problem.active] * problem.reach[problem.active] * problem.spread)

    def _for_all_classes(self, thetas: Floats) -> tuple[Floats, Floats]:
        betas, classes = thetas[..., : self.columns], self.settings.classes
        levels = np.zeros(thetas.shape[:2])
        if self.settings.intercept:
            levels = thetas[..., -1] - betas.dot(self.problem.mean)
        absent = math.log(_ROWS_FOR_ABSENT / len(self.rows))
        if len(self.present) == classes:
            return betas, levels
        if classes == 2:
            return betas, np.full_like(levels, -absent if self.present[0] else absent)
        all_betas, all_levels = (
            np.zeros((len(thetas), classes, self.columns)),
            np.full((len(thetas), classes), absent),
        )
        all_betas[:, self.present], all_levels[:, self.present] = betas, levels
        return all_betas, all_levels
