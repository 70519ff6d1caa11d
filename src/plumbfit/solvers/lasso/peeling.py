"""A diagonal matrix under the Hessian of very sparse columns, at the cost of a few products with them.

Each row adds a square to `d' H d`. A row that only one column touches bounds that column's `d` by itself.
With those bounded, so is any column that shares a row with none but them; and so on, until all are peeled.
"""

from typing import Any

import numpy as np

from plumbfit.rows import Floats

_MOST_ROUNDS = 40
# A column waits for a later round, which may give it more, unless its share is this large or near the best.
_AMPLE, _NEAR_BEST = 2.0**-6, 2.0**-4


def floor_under(matrix: Any, shares: Floats, intercept: bool) -> Floats:
    """For a CSC matrix's columns, centred if there is an intercept. 0 for those that cannot be peeled."""
    pattern, squares = (matrix != 0).astype(np.float64), matrix.power(2)
    floor = np.zeros(matrix.shape[1])
    # By Cauchy-Schwarz, centring takes no more of a sum of squares than the weight of the rows with a term.
    kept = float(shares.dot(np.bincount(matrix.indices, minlength=len(shares)) == 0)) if intercept else 1.0
    for _ in range(_MOST_ROUNDS if kept else 0):
        waiting = floor == 0
        weights = shares * (pattern @ waiting == 1)
        # A peeled column j lends half its floor, to each row a part c_j in proportion to w a_j^2. Then
        # w (a d + sum(a_j d_j))^2 + sum(c_j d_j^2) >= w (a d)^2 / (1 + sum(w a_j^2 / c_j)).
        strain = np.divide(2 * (squares.T @ weights), floor, out=np.zeros(len(floor)), where=~waiting)
        gains = (squares.T @ (weights / (1 + pattern @ strain))) * waiting
        peeled = gains > min(_AMPLE, _NEAR_BEST * gains.max(initial=0.0))
        if not peeled.any():
            break
        floor[pattern.T @ (weights * (pattern @ peeled)) > 0] /= 2
        floor[peeled] = gains[peeled]
    # Nothing above cancels, so half is far more than rounding could take.
    return floor * kept / 2
