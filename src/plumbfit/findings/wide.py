"""How an iterative fit, such as a wide table needs, can fall short."""

import math

from plumbfit.findings.finding import Finding
from plumbfit.findings.fitting import NOT_CONVERGED
from plumbfit.findings.wording import counted


def out_of_iterations(done: int, error_bound: float, *, well_scaled: bool) -> Finding:
    message = (
        f"The solver used all {counted(done, 'iteration')}, and the check confirms {_accuracy(error_bound)}."
    )
    return NOT_CONVERGED.found(
        message, f"Raise max_iter, or use a stronger ridge penalty.{_hint(well_scaled)}"
    )


def weak_penalty(alpha: float, error_bound: float, *, well_scaled: bool) -> Finding:
    message = (
        f"With this many columns the check relies on the penalty, and at alpha={alpha:.3g} "
        f"it confirms {_accuracy(error_bound)}."
    )
    return NOT_CONVERGED.found(message, f"Use a larger alpha.{_hint(well_scaled)}")


def no_proof() -> Finding:
    message = "With this many columns and no penalty, the check cannot prove that no closer fit exists."
    return NOT_CONVERGED.found(message, "Use a ridge penalty, which makes the answer unique and provable.")


def unfinished_tuning(alpha: float, *, matters: bool) -> Finding:
    message = (
        "While tuning, the fits of some folds stopped short of their minimum, "
        f"so the held-out losses for alpha={alpha:.3g} and below are approximate."
    )
    if matters:
        return NOT_CONVERGED.found(message, "Raise max_iter, or give only larger alphas.", severity="warning")
    remedy = "The chosen alpha is well above those. To have their losses too, raise max_iter."
    return NOT_CONVERGED.found(message, remedy, severity="note")


def unfinished_folds(count: int) -> Finding:
    message = (
        f"In {counted(count, 'fold')} the fit ran out of iterations or had no minimum to reach, "
        "so the cross-validated scores rest on unfinished models."
    )
    remedy = "Raise max_iter, or use a stronger ridge penalty."
    return NOT_CONVERGED.found(message, remedy, severity="warning")


def _accuracy(error_bound: float) -> str:
    return f"the answer only to {error_bound:.2g}" if math.isfinite(error_bound) else "no digit of the answer"


def _hint(well_scaled: bool) -> str:
    return "" if well_scaled else " Z-score scaling also helps."
