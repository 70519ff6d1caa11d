"""A model's results as plain data, for `--json` and `to_dict`."""

from typing import Any

import msgspec

from plumbfit.design.target import label_text
from plumbfit.model.estimates import estimates
from plumbfit.model.fitted import Model


def results(model: Model) -> dict[str, Any]:
    cv, test, table = model.cv, model.test, estimates(model)

    def by_class(values: list[Any]) -> Any:
        return (
            values[0]
            if len(values) == 1
            else dict(zip(map(label_text, model.target.classes), values, strict=True))
        )

    def of_features(field: str) -> Any:
        return by_class([{each.name: getattr(each, field) for each in row[:-1]} for row in table])

    fields = {
        "rows": model.rows,
        "target": model.target.name,
        "classes": model.target.classes or None,
        "log_target": model.target.log,
        "intercept": by_class([row[-1].value for row in table]),
        "coefficients": of_features("value"),
        "scaled_coefficients": of_features("scaled"),
        "references": {each.name: each.reference for each in model.variables if each.reference is not None},
        "std_errors": model.inference and of_features("std_error"),
        "intercept_std_error": model.inference and by_class([row[-1].std_error for row in table]),
        "confidence_intervals": model.inference and of_features("interval"),
        "p_values": model.inference and of_features("p_value"),
        "odds_ratios": of_features("odds_ratio") if model.target.classes else None,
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
        "derived": model.derived,
        "check": {
            "verified": model.check.verified,
            "error_bound": model.check.error_bound,
            "of": model.check.of,
        },
        "findings": model.findings,
    }
    return as_plain_data(fields)


def as_plain_data(fields: dict[str, Any]) -> dict[str, Any]:
    """Only what strict JSON can hold: inf and NaN become None."""
    plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(fields))
    return plain
