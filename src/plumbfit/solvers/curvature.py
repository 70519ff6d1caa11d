"""The least-squares Hessian, factored: from the cross-products where they suffice, or else from a QR pass."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from plumbfit.rows import Floats, Index, Rows
from plumbfit.rows.arrays import ROUNDOFF, norm
from plumbfit.solvers import triangular
from plumbfit.solvers.deflation import deflate
from plumbfit.solvers.problem import Problem
from plumbfit.summary import CrossProducts, Sample

# Cross-products lose `trace(inverse(H))` roundings in the coefficients, and its root in the predictions.
_MOST_INVERSE_TRACE = 1e9
# Each refinement multiplies the error by the slack.
_MOST_SLACK = 0.1
# QR leaves a few hundred roundings in a direction that is exactly redundant, and a spreadsheet's
# 15 digits leave about as many. A direction this thin could not be verified anyway.
QR_NOISE = 1024 * ROUNDOFF
# However few ulps a column spans, it is not redundant on its own.
_MOST_NOISE = 2.0**-10
_FEW_COLUMNS, _PROBES = 256, 40


@dataclass(frozen=True, eq=False)
class Curvature:
    """`H = products + diag(ridge^2)` on some standard columns, as `root' root`, with `W' H W = I`, nearly."""

    problem: Problem
    columns: Index
    ridge: Floats
    root: Floats
    whitener: Floats
    """`W`. It has one column for each direction that the data can tell apart."""
    projection: Floats
    """The target along those directions: `W' A' y`."""
    redundant: Floats
    """Orthonormal columns that span the other directions."""
    from_products: bool

    @property
    def unique(self) -> bool:
        return not self.redundant.size

    @property
    def is_penalised(self) -> bool:
        return bool(np.count_nonzero(self.ridge))

    @property
    def minimiser(self) -> Floats:
        """The `beta` of least cost plus ridge penalty; among equals, the smallest."""
        beta: Floats = self.whitener.dot(self.projection)
        return beta

    @cached_property
    def slack(self) -> float:
        """A bound on `norm(W' H W - I)` for the true `H`, which holds however `W` was come by."""
        size, penalised = len(self.projection), self.whitener * self.ridge[:, None]
        if self.from_products:
            gap, rounding = (
                self._gap_by_products(penalised),
                _products_rounding(self.problem, norm(self.whitener), len(self.columns)),
            )
        else:
            whitened, rounding = _whitened_rows(self)
            gap = norm(whitened + penalised.T.dot(penalised) - np.eye(size))
        return gap + rounding + self.problem.rounding * (size + norm(penalised) ** 2)

    def _gap_by_products(self, penalised: Floats) -> float:
        """`norm(W' H W - I)`, from the panels on and above the diagonal, since it is symmetric."""
        products, whitener, norms = _products(self.problem, self.columns), self.whitener, []
        for own, above in triangular.panels(whitener.shape[1]):
            rows = above if self.unique else slice(None)  # Cholesky's whitener is triangular.
            pulled = (
                products[rows, rows] @ whitener[rows, own] + penalised[rows, own] * self.ridge[rows, None]
            )
            whitened = whitener[rows, above].T @ pulled
            corner = whitened[own]
            corner.flat[:: len(corner) + 1] -= 1
            norms += [norm(corner), 2**0.5 * norm(whitened[: own.start])]
        return math.hypot(*norms)


def factorise(problem: Problem, ridge: Floats, columns: Index | None = None) -> Curvature:
    """Factor the Hessian of all the standard columns, or of some. `ridge` has an entry for each of all."""
    columns = np.arange(len(ridge)) if columns is None else columns
    terms = problem, ridge[columns], columns
    return from_products(*terms) or _deflated(*terms) or _from_factor(*terms)


def minimiser(problem: Problem, ridge: Floats) -> Floats:
    """`factorise(problem, ridge).minimiser`, which for many columns is found without the whitener."""
    columns = np.arange(len(ridge))
    if len(ridge) > _FEW_COLUMNS and (root := _cholesky(problem, ridge, columns)) is not None:
        # For random normal z, `W' z` has the expected square `norm(W)^2`. With this many probes, the chance
        # of an estimate under a quarter of the truth is below 1e-15, whatever the matrix.
        probes = np.random.default_rng(0).standard_normal((len(ridge), _PROBES))
        with np.errstate(over="ignore", invalid="ignore"):
            whitened = triangular.solve_transposed(root, np.column_stack([probes, problem.products[-1, :-1]]))
        size = 4 * norm(whitened[:, :-1]) / _PROBES**0.5
        if (
            _suffices(problem, size, len(ridge))
            and norm(_noise(problem, columns)) * size * len(ridge) ** 0.5 < 1
        ):
            return triangular.solve(root, whitened[:, -1])
    return factorise(problem, ridge).minimiser


def from_products(problem: Problem, ridge: Floats, columns: Index) -> Curvature | None:
    """By Cholesky, or None where squaring the condition number would cost too much."""
    if (root := _cholesky(problem, ridge, columns)) is None:
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        whitener = triangular.inverse(root)
    if not (
        _suffices(problem, norm(whitener), len(root))
        and _noise(problem, columns).dot(np.abs(whitener)).sum() < 1
    ):
        return None
    projection = problem.products[-1, columns].dot(whitener)
    return Curvature(problem, columns, ridge, root, whitener, projection, whitener[:, :0], True)


def _cholesky(problem: Problem, ridge: Floats, columns: Index) -> Floats | None:
    """The upper triangular root of the Hessian, unless rounding has left it without one."""
    hessian, length = _products(problem, columns), np.hypot(1.0, ridge)
    if penalised := np.count_nonzero(ridge):  # The squares of a strong ridge could overflow.
        hessian = hessian / length / length[:, None]
        hessian.flat[:: len(length) + 1] += (ridge / length) ** 2
    try:
        root = np.asarray(np.linalg.cholesky(hessian.T).T, dtype=np.float64)
    except np.linalg.LinAlgError:
        return None
    return root * length if penalised else root


def _suffices(problem: Problem, size: float, columns: int) -> bool:
    """Whether the cross-products hold enough digits, given the norm of the whitener."""
    return size < _MOST_INVERSE_TRACE**0.5 and _products_rounding(problem, size, columns) < _MOST_SLACK


def _deflated(problem: Problem, ridge: Floats, columns: Index) -> Curvature | None:
    """From the cross-products, less the directions that the rows show to be exactly redundant."""
    thinnest = len(columns) / _MOST_INVERSE_TRACE
    if ridge.any() or not (found := deflate(problem, columns, _noise(problem, columns), thinnest)):
        return None
    whitener, root = found.spanned / found.sizes, (found.spanned * found.sizes).T
    if _products_rounding(problem, norm(whitener), len(columns)) >= _MOST_SLACK:
        return None
    projection = problem.products[-1, columns].dot(whitener)
    return Curvature(problem, columns, ridge, root, whitener, projection, found.redundant, True)


def _from_factor(problem: Problem, ridge: Floats, columns: Index) -> Curvature:
    length, factor = np.hypot(1.0, ridge), problem.factor
    # The ridge rows also give the SVD a direction for each column, however few rows there are.
    left, sizes, right = np.linalg.svd(np.vstack([factor[:, columns], np.diag(ridge)]) / length, False)
    kept = sizes > np.abs(right).dot(_noise(problem, columns) / length)
    whitener = right[kept].T / sizes[kept] / length[:, None]
    projection = factor[:, -1].dot(left[: len(factor), kept])
    root = sizes[kept, None] * right[kept] * length
    return Curvature(problem, columns, ridge, root, whitener, projection, right[~kept].T, False)


def _products(problem: Problem, columns: Index) -> Floats:
    everything = len(columns) == len(problem.active)
    return problem.products[:-1, :-1] if everything else problem.products[np.ix_(columns, columns)]


def _products_rounding(problem: Problem, size: float, columns: int) -> float:
    """An error of `e` in each of `n` by `n` products moves `W' H W` by at most `e * n * norm(W)^2`."""
    return (problem.rounding + 2 * columns * ROUNDOFF) * columns * size**2


def _noise(problem: Problem, columns: Index) -> Floats:
    """How much of each standard column is rounding: that of the stored values, and that of the QR pass."""
    features = problem.active[columns]
    size = np.abs(problem.origin[features]) / problem.reach[features] + problem.frame_rms[features]
    return np.minimum(2 * ROUNDOFF * size / problem.spread[columns], _MOST_NOISE) + QR_NOISE


@dataclass(frozen=True, eq=False)
class _Whitened:
    """The rows times a matrix, a block at a time."""

    rows: Rows
    origin: Floats
    reach: Floats
    matrix: Floats

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows.x.shape[0], self.matrix.shape[1]

    def __getitem__(self, key: Any) -> Floats:
        selection = range(self.shape[0])[key] if isinstance(key, slice) else key
        product: Floats = ((self.rows.select(selection).read().x - self.origin) / self.reach).dot(self.matrix)
        return product


def _whitened_rows(curvature: Curvature) -> tuple[Floats, float]:
    """`W' A' A W` and a bound on its error, by a pass that whitens each row before anything is squared."""
    problem, columns, whitener = curvature.problem, curvature.columns, curvature.whitener
    features, rows = problem.active[columns], problem.sample.rows
    matrix = np.zeros((problem.width, whitener.shape[1]))
    matrix[features] = whitener / problem.spread[columns, None]
    origin, reach = problem.origin[:-1], problem.reach[:-1]
    whitened = rows.transformed(
        lambda own: replace(own, x=_Whitened(own, origin, reach, matrix)), [""] * whitener.shape[1]
    )
    summary = Sample(whitened).summary(CrossProducts)
    unit, mean = summary.unit[:-1], summary.mean[:-1]
    products = summary.second[:-1, :-1] * unit * unit[:, None]
    if not problem.settings.intercept:
        products += mean[:, None] * mean
    error = (len(columns) + 4) * ROUNDOFF * norm(problem.frame_rms[features].dot(np.abs(matrix[features])))
    return products, error * (3 + error) + summary.roundings * ROUNDOFF * float(products.trace())
