"""A model's results as plain data, for `--json` and `to_dict`."""

from typing import Any

import msgspec

from plumbfit.model.fitted import Model


def results(model: Model) -> dict[str, Any]:
    cv, test = model.cv, model.test
    fields = {
        "rows": model.rows,
        "target": model.target,
        "intercept": model.intercept,
        "coefficients": model.coefficients,
        "scaled_coefficients": model.scaled_coefficients,
        "std_errors": None,
        "scaler": model.settings.scaler,
        "penalty": model.settings.penalty,
        "alpha": model.alpha,
        "solver": model.solver,
        "cost": model.cost,
        "iterations": model.iterations,
        "descent": model.descent,
        "cv": cv and cv.scores,
        "cv_baseline": cv and cv.baseline,
        "test": test and test.scores,
        "test_baseline": test and test.baseline,
        "check": {"verified": model.check.verified, "error_bound": model.check.error_bound},
        "findings": model.findings,
    }
    # The round trip leaves only what strict JSON can hold.
    plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(fields))
    return plain
