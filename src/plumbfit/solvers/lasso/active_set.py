"""The compiled way to the minimum of `quadratic.py`, for any size and any rank.

Once the signs are known the problem is a linear system. Coordinate descent guesses them, and an active-set
method settles them: it steps towards the system's answer, drops a coefficient that reaches 0 on the way, and
admits those whose gradient exceeds their threshold. One Cholesky factor is updated throughout, and carried
from each penalty of a path to the next.
"""

from functools import partial

import numpy as np

from plumbfit.rows import Floats, Index
from plumbfit.rows.arrays import ROUNDOFF
from plumbfit.summary.compiled import ANY_ORDER, compiled, inlined

_MOST_SWEEPS = 30
_FEWEST_ADMITTED = 8
# Rounding errors mostly cancel, so a sum is off by a few roundings of its terms' total size.
_NOISE = 4 * ROUNDOFF
# A squared pivot above this share of its diagonal entry is too large to be rounding.
_CLEAR_PIVOT = ROUNDOFF**0.5


def follow(
    hessian: Floats, linear: Floats, diagonals: Floats, thresholds: Floats, start: Floats, limit: int
) -> tuple[Floats, int, bool]:
    """The points, the iterations, and whether all finished.

    This loop is not compiled, since numba optimises each function again inside every caller.
    """
    # One layout means one compilation.
    hessian, linear, diagonals, thresholds, b = (
        np.require(array, np.float64, ("C", "W"))
        for array in (hessian, linear, diagonals, thresholds, start.copy())
    )
    points, factor, members = (
        np.empty(thresholds.shape),
        np.empty((len(b), len(b))),
        np.empty(len(b), np.intp),
    )
    stale = np.append(True, (diagonals[1:] != diagonals[:-1]).any(axis=1))
    # A warm start's own signs are the better guess.
    sweeps = 0 if b.any() else _guess_signs(hessian, linear, diagonals[0], thresholds[0], b, limit)
    total, converged = sweeps, True
    for k, (diagonal, own) in enumerate(zip(diagonals, thresholds, strict=True)):
        if stale[k]:
            size = _factor_support(hessian, diagonal, b, factor, members)
        size, steps, done = _settle(hessian, linear, diagonal, own, b, limit - sweeps, factor, members, size)
        points[k], total, converged, sweeps = b, total + steps, converged and done, 0
    return points, total, converged


@inlined
def _no_members() -> int:
    """A plain 0 would have numba compile a second copy of each function that it is passed to."""
    return int(np.intp(0))


@compiled
def _guess_signs(
    hessian: Floats, linear: Floats, diagonal: Floats, thresholds: Floats, b: Floats, limit: int
) -> int:
    """Sweeps of coordinate descent, until one changes no sign. Gives their number."""
    pull, noise = np.empty(len(b)), np.empty(len(b))
    _measure(hessian, linear, diagonal, b, pull, noise)
    for sweep in range(min(limit, _MOST_SWEEPS)):
        changed = False
        for j in range(len(b)):
            curvature = hessian[j, j] + diagonal[j]
            free = pull[j] + curvature * b[j]
            excess = abs(free) - thresholds[j]
            new = np.copysign(excess, free) / curvature if excess > noise[j] and curvature > 0 else 0.0
            if new != b[j]:
                changed |= new * b[j] <= 0
                _subtract(pull, new - b[j], hessian[j])
                pull[j] -= (new - b[j]) * diagonal[j]
                b[j] = new
        if not changed:
            return sweep + 1
    return min(limit, _MOST_SWEEPS)


@compiled
def _factor_support(hessian: Floats, diagonal: Floats, b: Floats, factor: Floats, members: Index) -> int:
    """Factor the support afresh. A redundant column hands its coefficient to those that it repeats."""
    size, shares = _no_members(), np.empty(len(b))
    for j in range(len(b)):
        if b[j] == 0:
            continue
        if _append(hessian, diagonal, j, factor, members, size, shares):
            size += 1
            continue
        for i in range(size):
            b[members[i]] += shares[i] * b[j]
        b[j] = 0.0
    return size


@compiled
def _settle(
    hessian: Floats,
    linear: Floats,
    diagonal: Floats,
    thresholds: Floats,
    b: Floats,
    limit: int,
    factor: Floats,
    members: Index,
    size: int,
) -> tuple[int, int, bool]:
    """The active-set method. Gives the number of members, the steps taken, and whether it finished."""
    pull, noise, signs, wanted = np.empty(len(b)), np.empty(len(b)), np.empty(len(b)), np.empty(len(b))
    steps, last_unrest = 0, np.inf
    while True:
        _measure(hessian, linear, diagonal, b, pull, noise)
        signs[:] = 0.0
        unrest, before = 0.0, size
        for j in members[:size]:
            signs[j] = np.copysign(1.0, b[j] if b[j] else pull[j])
            unrest = max(unrest, abs(pull[j] - thresholds[j] * signs[j]) / noise[j])
        # A step on the same members is worth taking only while it still gains on the rounding.
        if unrest <= 1 or unrest > last_unrest / 2:
            size = _admit(hessian, diagonal, thresholds, pull, noise, signs, factor, members, size)
            if size == before:
                return size, steps, True
        if steps >= limit:
            return before, steps, False
        last_unrest = unrest if size == before else np.inf
        for j in members[:size]:
            wanted[j] = pull[j] - thresholds[j] * signs[j]
        admitted = size - before
        size, taken, moved = _advance(thresholds, b, signs, wanted, limit - steps, factor, members, size)
        steps += taken
        if admitted and not moved and steps < limit:  # In exact arithmetic, one of them would have moved.
            return size, steps, True
        if size < before + admitted:
            last_unrest = np.inf


@inlined
def _measure(
    hessian: Floats, linear: Floats, diagonal: Floats, b: Floats, pull: Floats, noise: Floats
) -> None:
    """The smooth part's downhill gradient, and the rounding in each of its entries."""
    reach = 0.0
    for j in range(len(b)):
        pull[j] = linear[j] - diagonal[j] * b[j]
        noise[j] = np.sqrt(abs(hessian[j, j]))
    for j in range(len(b)):
        if b[j]:
            _subtract(pull, b[j], hessian[j])
            reach += noise[j] * abs(b[j])
    for j in range(len(b)):
        noise[j] = _NOISE * (abs(linear[j]) + noise[j] * reach)


@inlined
def _admit(
    hessian: Floats,
    diagonal: Floats,
    thresholds: Floats,
    pull: Floats,
    noise: Floats,
    signs: Floats,
    factor: Floats,
    members: Index,
    size: int,
) -> int:
    """Make members of the columns that most exceed their thresholds."""
    excess, shares, before = np.empty(len(pull)), np.empty(len(pull)), size
    for j in range(len(pull)):
        idle = signs[j] == 0 and hessian[j, j] + diagonal[j] > 0
        excess[j] = abs(pull[j]) - thresholds[j] - 4 * noise[j] if idle else 0.0
    for _ in range(_FEWEST_ADMITTED + size // 8):
        worst, most = len(excess), 0.0
        for j in range(len(excess)):
            if excess[j] > most:
                worst, most = j, excess[j]
        if not most:
            break
        excess[worst] = 0.0
        independent = _append(hessian, diagonal, worst, factor, members, size, shares)
        if not independent:  # Its gradient is made of the members', and so is the rounding in it.
            for i in range(size):
                most -= 4 * abs(shares[i]) * noise[members[i]]
        # A redundant column enters alone. Its tiny pivot makes the step long, until it displaces a member.
        if independent or (size == before and most > 0):
            signs[worst] = np.copysign(1.0, pull[worst])
            size += 1
            if not independent:
                break
    return size


@inlined
def _advance(
    thresholds: Floats,
    b: Floats,
    signs: Floats,
    wanted: Floats,
    limit: int,
    factor: Floats,
    members: Index,
    size: int,
) -> tuple[int, int, bool]:
    """Newton steps, each cut short where a member reaches 0 and leaves, until one is taken in full.

    Gives the number of members, the steps taken, and whether a newcomer left 0.
    """
    step, left, moved = np.empty(size), 1.0, False
    for taken in range(limit):
        for i in range(size):
            step[i] = left * wanted[members[i]]
        _solve_lower(factor, step, size)
        _solve_upper(factor, step, size)
        length, blocker = 1.0, -1
        for i in range(size):
            j = members[i]
            if thresholds[j] > 0 and step[i] * signs[j] < 0 and abs(b[j]) <= length * abs(step[i]):
                length, blocker = abs(b[j] / step[i]), i
        for i in range(size - 1, -1, -1):
            j = members[i]
            moved |= b[j] == 0 and length * step[i] != 0
            b[j] += length * step[i]
            if i == blocker or (thresholds[j] > 0 and step[i] * signs[j] < 0 and b[j] * signs[j] <= 0):
                b[j] = 0.0
                _remove(factor, members, size, i)
                size -= 1
        if blocker < 0:
            return size, taken + 1, moved
        left *= 1 - length
    return size, limit, moved


@inlined
def _append(
    hessian: Floats, diagonal: Floats, j: int, factor: Floats, members: Index, size: int, shares: Floats
) -> bool:
    """Write the factor's next row, for column `j`, and say whether that is independent of the members.

    If it is not, `shares` is left holding how much of each member it is made of.
    """
    row, own = factor[size], hessian[j, j] + diagonal[j]
    for i in range(size):
        row[i] = hessian[j, members[i]]
    _solve_lower(factor, row, size)
    pivot = own - _dot(row, row, size)
    rounding = 0.0
    if pivot <= _CLEAR_PIVOT * own:
        for i in range(size):
            shares[i] = row[i]
        _solve_upper(factor, shares, size)
        terms = own
        for i in range(size):
            terms += shares[i] ** 2 * hessian[members[i], members[i]]
        rounding = 8 * _NOISE * terms
    row[size], members[size] = np.sqrt(max(pivot, rounding)), j
    return bool(pivot > rounding)


@inlined
def _remove(factor: Floats, members: Index, size: int, position: int) -> None:
    """Close the gap that a member leaves, and make the factor triangular again by Givens rotations."""
    cosines, sines = np.empty(size), np.empty(size)
    for i in range(position, size - 1):
        old, new = factor[i + 1], factor[i]
        members[i] = members[i + 1]
        for k in range(np.uintp(position)):
            new[k] = old[k]
        carried = old[position]
        for k in range(np.uintp(position), np.uintp(i)):
            entry = old[k + np.uintp(1)]
            new[k] = cosines[k] * carried + sines[k] * entry
            carried = cosines[k] * entry - sines[k] * carried
        new[i] = np.hypot(carried, old[i + 1])
        cosines[i], sines[i] = carried / new[i], old[i + 1] / new[i]


@inlined
def _solve_lower(factor: Floats, vector: Floats, size: int) -> None:
    for i in range(size):
        vector[i] = (vector[i] - _dot(factor[i], vector, i)) / factor[i, i]


@inlined
def _solve_upper(factor: Floats, vector: Floats, size: int) -> None:
    for i in range(size - 1, -1, -1):
        vector[i] /= factor[i, i]
        _subtract(vector[:i], vector[i], factor[i])


@inlined
def _subtract(vector: Floats, times: float, other: Floats) -> None:
    for i in range(len(vector)):
        vector[i] -= times * other[i]


@partial(inlined, fastmath=ANY_ORDER)
def _dot(left: Floats, right: Floats, size: int) -> float:
    total = 0.0
    for i in range(np.uintp(size)):
        total += left[i] * right[i]
    return total
