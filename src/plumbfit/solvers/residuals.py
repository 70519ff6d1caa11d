"""The pass behind every least-squares check: the gradient, straight from the rows, with its rounding error.

Nothing here uses the cross-products that the solvers work from.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np

from plumbfit.rows import Block, Floats, Rows
from plumbfit.rows.arrays import ROUNDOFF, is_extreme, power_of_two_below
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.twofold import Pair, SlicedMatrix, add_pairs, two_product, two_sum
from plumbfit.summary.compressed import by_rows, framed

# Up to here the precise pass takes well under a millisecond, so the plain one is not worth trying.
_ALWAYS_PRECISE_CELLS = 2**13


@dataclass(frozen=True, eq=False)
class Residuals:
    """What the rows say about one predictor, in the problem's frame and standard coordinates."""

    slopes: Floats
    level: float
    mean: float
    mean_square: float
    gradient: Floats
    """The cost's gradient in `beta`, with the intercept at its best."""
    gradient_error: Floats
    """How far summing and centring can have moved each entry of the gradient."""
    mean_error: float
    row_error: float
    """How far the residuals themselves can be off, as a root mean square."""


@dataclass(frozen=True, eq=False)
class _Sums:
    products: Pair
    """Sums of weight times residual times each feature, and then times 1."""
    squares: float
    product_error: float = 0.0
    row_error: float = 0.0

    def merge(self, other: "_Sums") -> "_Sums":
        return _Sums(
            add_pairs(self.products, other.products),
            self.squares + other.squares,
            self.product_error + other.product_error,
            max(self.row_error, other.row_error),
        )


def starts_precise(problem: Problem) -> bool:
    """Whether to skip the plain pass: it would save nothing, or could overflow."""
    moments = problem.moments
    small = moments.count * problem.width <= _ALWAYS_PRECISE_CELLS
    return small or is_extreme(np.maximum(-moments.low, moments.high))


def measure(problem: Problem, predictor: Predictor, *, precise: bool) -> Residuals:
    """One pass, in float64 or, if `precise`, to about 95 bits."""
    slopes, level = problem.in_frame(predictor)
    rows, active = problem.sample.rows, problem.active
    weight_unit = power_of_two_below(float(problem.moments.weight))
    weight = float(problem.moments.weight) / weight_unit
    work = (_precise_sums if precise else _plain_sums)(problem, slopes, level, weight_unit)
    sums = rows.reduce(work, _Sums.merge)
    products = (sums.products[0] + sums.products[1]) / weight
    mean, mean_square = float(products[-1]) * problem.settings.intercept, sums.squares / weight
    if precise:
        error, row_error = np.full(len(products), sums.product_error / weight), sums.row_error
    else:
        # A sum of n terms is within n roundings of the sum of their sizes; Cauchy-Schwarz bounds that.
        rms, terms = problem.frame_rms, rows.block_size + min(rows.part_size, len(rows)) // rows.block_size
        error = (terms + 32) * ROUNDOFF * mean_square**0.5 * np.append(rms[:-1], 1.0)
        row_error = (len(active) + 8) * ROUNDOFF * (np.abs(slopes).dot(rms[active]) + abs(level) + rms[-1])

    uncentred = products[active] / problem.spread
    # The total weight and the means come from the summary, so they carry its rounding.
    mean_error = float(error[-1]) + problem.rounding * abs(mean)
    gradient_error = error[active] / problem.spread + np.abs(problem.mean) * mean_error
    gradient_error += problem.rounding * (np.abs(uncentred) + abs(mean))
    gradient = uncentred - problem.mean * mean
    return Residuals(slopes, level, mean, mean_square, gradient, gradient_error, mean_error, float(row_error))


def _plain_sums(
    problem: Problem, slopes: Floats, level: float, weight_unit: float
) -> Callable[[Rows], _Sums]:
    origin, reach, target_unit = problem.origin, problem.reach, problem.target_unit
    per_unit = np.zeros(problem.width)
    per_unit[problem.active] = slopes / reach[problem.active]

    def work(part: Rows) -> _Sums:
        # Whatever can be is done once a part: each numpy call hands the interpreter to the other threads.
        residuals = origin[-1] - part.pick(part.y)
        residuals /= target_unit
        residuals += level
        weights = np.empty(0) if part.weights is None else part.pick(part.weights) / weight_unit
        products = _add_scores(part, origin[:-1], per_unit, residuals, weights)
        weighted, unit = (residuals * weights, 1.0) if len(weights) else (residuals, weight_unit)
        products, total, squares = products / unit, weighted.sum() / unit, weighted.dot(residuals) / unit
        return _Sums((np.append(products / reach[:-1], total), np.zeros(problem.width + 1)), squares)

    return work


def _add_scores(part: Rows, origin: Floats, slopes: Floats, residuals: Floats, weights: Floats) -> Floats:
    """Add `(x - origin) @ slopes` to the residuals, and give `(weights * residuals) @ (x - origin)`.

    Empty `weights` are all 1.
    """
    if part.suits_compiled_loops and isinstance(part.selection, range) and part.selection.step == 1:
        from plumbfit.solvers.residual_loops import add_scores

        return add_scores(part, origin, slopes, residuals, weights)
    if part.is_sparse:
        from plumbfit.summary.patched_lines import lines_of

        # Compensated, so that a whole part rounds no more than a block would.
        lines = lines_of(framed(by_rows(part.gathered()), origin))
        residuals += lines.dots(slopes)
        return lines.combined(residuals * weights if len(weights) else residuals, careful=True)
    products = np.zeros(part.width)
    for here, x in _shifted_blocks(part, origin):
        residuals[here] += x.dot(slopes)
        products += x.T.dot(residuals[here] * weights[here] if len(weights) else residuals[here])
    return products


def _shifted_blocks(part: Rows, origin: Floats) -> Iterator[tuple[slice, Floats]]:
    """Blocks of `x - origin`, with their places in the part."""
    moved = origin.any()
    for start, (x, _, _) in zip(range(0, len(part), part.block_size), part.blocks(), strict=True):
        yield slice(start, start + len(x)), x - origin if moved else _contiguous(x)


def _contiguous(x: Floats) -> Floats:
    """Or each product would make a copy of its own."""
    return x if x.flags.forc else x.copy(order="K")


def _precise_sums(
    problem: Problem, slopes: Floats, level: float, weight_unit: float
) -> Callable[[Rows], _Sums]:
    # With the columns (features, target, 1), the residuals are one product, and so is the gradient.
    vector = np.zeros(problem.width + 2)
    vector[problem.active], vector[-2], vector[-1] = slopes, -1.0, level
    origin, reach, wanted = problem.origin, problem.reach, np.arange(len(vector)) != problem.width

    def block_sums(block: Block) -> _Sums:
        matrix = (_sliced if isinstance(block.x, np.ndarray) else _sliced_sparse)(block, origin, reach)
        (residuals, residuals_low), row_error = matrix.times(vector)
        weights = 1 / weight_unit if block.weights is None else block.weights / weight_unit
        weighted, weighted_low = residuals * weights, residuals_low * weights
        if block.weights is not None:
            weighted_low += two_product(residuals, np.asarray(weights))[1]
        (products, products_low), error = matrix.transposed().times(weighted, weighted_low)
        return _Sums(
            (products[wanted], products_low[wanted]), float(weighted.dot(residuals)), error, row_error
        )

    def work(part: Rows) -> _Sums:
        blocks = map(_sparse_block, part.parts(part.block_size)) if part.is_sparse else part.blocks()
        return reduce(_Sums.merge, map(block_sums, blocks))

    return work


def _sparse_block(rows: Rows) -> Block:
    x = by_rows(rows.gathered().tocsr())
    return Block(x, rows.pick(rows.y), None if rows.weights is None else rows.pick(rows.weights))


def _sliced(block: Block, origin: Floats, reach: Floats) -> SlicedMatrix:
    """`[((x, y) - origin) / reach, 1]`, with no rounding."""
    high, low, (moved,) = np.empty((len(block.y), len(origin) + 1), order="F"), None, origin.nonzero()
    high[:, :-2], high[:, -2], high[:, -1] = block.x, block.y, 1.0
    high[:, :-1] /= reach
    if len(moved):
        low = np.zeros_like(high)
        high[:, moved], low[:, moved] = two_sum(high[:, moved], -origin[moved] / reach[moved])
    return SlicedMatrix.of(high, low)


def _sliced_sparse(block: Block, origin: Floats, reach: Floats) -> SlicedMatrix:
    """The same, in which only the columns that have an origin are filled in."""
    from scipy import sparse

    cells = sparse.hstack(
        [block.x, sparse.csr_array(np.column_stack([block.y, np.ones(len(block.y))]))], "csr"
    )
    (moved,), low = origin.nonzero(), None
    if len(moved):
        lost = two_sum(cells[:, moved].toarray() / reach[moved], -origin[moved] / reach[moved])[1]
        low = sparse.csr_array(lost) @ sparse.eye_array(cells.shape[1], format="csr")[moved]
    return SlicedMatrix.of(framed(cells, np.append(origin, 0.0), np.append(reach, 1.0)), low)
