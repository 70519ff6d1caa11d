"""What a fit can find, and how each finding is worded."""

import math
from collections.abc import Sequence

from plumbfit.findings.finding import Finding, Kind
from plumbfit.findings.wording import counted, grouped, listed, quoted

CONSTANT = Kind(
    "constant",
    "note",
    "A column holds one value in every training row, give or take rounding, so nothing can be learned from "
    "it. Dividing by its spread would give inf or NaN; instead its scale is 1 and its coefficient is 0.",
)
COLLINEAR = Kind(
    "collinear",
    "warning",
    "Some columns can be computed from the others, so many sets of coefficients give the same fitted values. "
    "The predictions are sound, but the split of the effect among those columns is a convention.",
)
DIVERGED = Kind(
    "diverged",
    "error",
    "The learning rate is above the critical rate, 2 over the Hessian's largest eigenvalue, so each update "
    "overshoots by more than the one before. The coefficients mean nothing, and the model is not saved.",
)
NOT_CONVERGED = Kind(
    "not-converged",
    "error",
    "The check could not confirm that the coefficients are within one part in a million of the exact "
    "answer. Most often an iterative solver stopped too soon.",
)
UNSCALED = Kind(
    "unscaled",
    "warning",
    "A method that is sensitive to scale got columns whose spreads differ 100-fold or more. A penalty then "
    "falls on whichever columns have small numbers, and gradient descent crawls.",
)


def constant_columns(names: Sequence[str], count: int, *, intercept: bool) -> Finding:
    verb, owner = ("is", "its coefficient is") if len(names) == 1 else ("are", "their coefficients are")
    message = f"{listed(names, count)} {verb} the same in every training row, so {owner} 0."
    if intercept:
        return CONSTANT.found(message, "Drop such columns, or add rows where they vary.", columns=names)
    remedy = "A constant column does not stand in for the intercept: to have one, fit with the intercept on."
    return CONSTANT.found(message, remedy, columns=names, severity="warning")


def constant_when_scaled(names: Sequence[str]) -> Finding:
    message = f"There is just one training value in {listed(names)}. It becomes 0, and the scale is 1."
    return CONSTANT.found(message, "A model can learn nothing from such a column.", columns=names)


def constant_target() -> Finding:
    message = "The target is the same in every training row, so there is nothing to learn."
    return CONSTANT.found(message, "Check that it is the right column.", severity="warning")


def redundant_columns(names: Sequence[str], spare: int, *, rows: int, shared_by_penalty: bool) -> Finding:
    if rows <= len(names):
        cause = f"{counted(rows, 'row')} cannot settle {counted(len(names), 'coefficient')}."
        remedy = "Add rows, drop columns, or use a penalty such as ridge."
    else:
        cause = f"Among {listed(names)}, {counted(spare, 'column')} can be computed from the others."
        remedy = f"Drop {spare:,} of these columns to get coefficients that can be read one by one."
    if shared_by_penalty:
        message = f"{cause} The penalty decides how they share their effect."
        return COLLINEAR.found(message, remedy, columns=names, severity="note")
    message = f"{cause} Many sets of coefficients fit equally well; a fit takes the smallest."
    return COLLINEAR.found(message, remedy, columns=names)


def diverged(rate: float, critical: float, best: float, *, scaled: bool) -> Finding:
    message = (
        f"Gradient descent diverged: the learning rate {rate:.6g} is {rate / critical:.3g} times the limit."
    )
    remedy = f"Use a learning rate below the critical rate, {critical:.6g}; the automatic one is {best:.6g}."
    return DIVERGED.found(message, remedy + ("" if scaled else " Scaling the columns raises the limit."))


def diverged_in_folds(count: int) -> Finding:
    message = f"Gradient descent diverged in {counted(count, 'fold')}, so there is no cross-validated score."
    remedy = "The learning rate is close to the critical rate, which differs a little by fold. Lower it."
    return DIVERGED.found(message, remedy, severity="warning")


def out_of_updates(done: int, more: float, distance: float, *, well_scaled: bool) -> Finding:
    message = (
        f"Gradient descent used all {counted(done, 'update')}, and is off by {distance:.2g} of the answer."
    )
    if math.isfinite(more):
        remedy = f"It needs about {grouped(more, 3)} more updates. Raise max_iter, or use the exact solver."
    else:
        remedy = "No practical number of updates will reach it. Use the exact solver."
    return NOT_CONVERGED.found(message, remedy + ("" if well_scaled else " Z-score scaling needs fewer."))


def stopped_early(tol: float, distance: float) -> Finding:
    message = (
        f"The gradient fell below tol={tol:g}, but the coefficients' relative error is still {distance:.2g}."
    )
    return NOT_CONVERGED.found(message, "Lower tol, or leave it out to run until the answer is verified.")


def unverified(error_bound: float) -> Finding:
    size = f"only to {error_bound:.2g}" if math.isfinite(error_bound) else "to no accuracy at all"
    message = f"The check could confirm the coefficients {size}: the columns are very nearly redundant."
    return NOT_CONVERGED.found(message, "Drop the columns that repeat others, or use a larger ridge penalty.")


def unscaled(widest: str, narrowest: str, ratio: float) -> Finding:
    message = (
        f"The spread of {quoted(widest)} is {grouped(ratio, 3)} times that of {quoted(narrowest)}, unscaled."
    )
    remedy = "Use the z-score scaler, so that the result does not depend on the columns' units."
    return UNSCALED.found(message, remedy, columns=(widest, narrowest))
