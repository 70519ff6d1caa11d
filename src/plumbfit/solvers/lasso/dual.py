"""An elastic net that uses many more columns than there are rows, by Newton's method on the residuals.

The residuals `r` fix the coefficients, `b = shrink(A' r, thresholds) / diagonal`, and `r - y + A b` is 0.
That is the gradient of a convex function, linear wherever no sign changes, and its Hessian has a side for
each row. So a full step that changes no sign is the last but for rounding.
"""

import numpy as np

from plumbfit.rows import Flags, Floats
from plumbfit.solvers.lasso.quadratic import Minimum
from plumbfit.solvers.penalty import Penalty

# A warm start takes three or four.
_MOST_STEPS = 500
_BISECTIONS = 50


def minimise_by_rows(
    matrix: Floats, y: Floats, penalty: Penalty, start: Floats, max_iter: int | None
) -> Minimum:
    """Of `norm(y - matrix @ b)^2 / 2` plus each row of the penalty, whose ridges are in proportion."""
    points, iterations, converged = np.empty(penalty.thresholds.shape), 0, True
    kernel, residuals = _Kernel(matrix, penalty.ridge[0]), y - matrix.dot(start)
    # On a path, the rounding in a first full step is not worth a second.
    full_steps = 1 if len(points) > 1 else 2
    for k in range(len(points)):
        own, pull, held, steps = penalty[k], residuals.dot(matrix), 0, 0
        b = _coefficients(pull, own)
        while held < full_steps and steps < (max_iter or _MOST_STEPS):
            step = np.linalg.solve(kernel.hessian(b != 0, own.ridge), y - residuals - matrix.dot(b))
            change, signs = step.dot(matrix), np.sign(b)
            held = held + 1 if np.array_equal(signs, np.sign(_coefficients(pull + change, own))) else 0
            length = 1.0 if held else _length(step.dot(residuals - y), step.dot(step), pull, change, own)
            residuals, pull, steps = residuals + length * step, pull + length * change, steps + 1
            b = _coefficients(pull, own)
        points[k], iterations, converged = b, iterations + steps, converged and held > 0
    return Minimum(points, iterations, converged)


def _coefficients(pull: Floats, penalty: Penalty) -> Floats:
    return np.asarray((pull - pull.clip(-penalty.thresholds, penalty.thresholds)) / penalty.diagonal)


def _length(slope: float, curvature: float, pull: Floats, change: Floats, penalty: Penalty) -> float:
    """A share of the step that is still downhill, and at least 7/8 of the best."""
    low, high, length = 0.0, 1.0, 1.0
    for _ in range(_BISECTIONS):
        downhill = (
            slope + length * curvature + change.dot(_coefficients(pull + length * change, penalty)) <= 0
        )
        low, high = (length, high) if downhill else (low, length)
        if 8 * low >= 7 * high:
            break
        length = (low + high) / 2
    return low


class _Kernel:
    """The sum of `outer(a, a) / ridge^2` over the columns in use, kept up as they come and go."""

    def __init__(self, matrix: Floats, ridge: Floats) -> None:
        self._matrix, self._ridge = matrix, ridge
        self._used, self._sum = np.zeros(len(ridge), dtype=bool), np.zeros((len(matrix), len(matrix)))

    def hessian(self, used: Flags, ridge: Floats) -> Floats:
        for sign, chosen in (1, used & ~self._used), (-1, self._used & ~used):
            part = self._matrix[:, chosen] / self._ridge[chosen]
            self._sum += sign * part.dot(part.T)
        self._used = used
        hessian: Floats = self._sum * (self._ridge.min() / ridge.min()) ** 2
        hessian.flat[:: len(hessian) + 1] += 1
        return hessian
