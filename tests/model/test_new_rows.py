"""Predictions for rows that a model did not learn from."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import plumbfit
from plumbfit import InputError


@pytest.mark.parametrize("reach", [1.0, 1.5e308])
@pytest.mark.parametrize("value", [np.inf, -np.inf])
def test_an_infinite_value_is_refused_whatever_the_training_range(reach, value):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"a": rng.uniform(-1, 1, 50) * reach, "y": rng.normal(size=50) * 1e10})
    model = plumbfit.fit(table, "y")
    with pytest.raises(InputError, match=r"'a' is infinite \(inf\) on row 2"):
        model.predict({"a": [0.5, value]})


def steep_table(classes):
    """Its slopes are about 100, so a term overflows before its value does."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(200, 2)) / 100, columns=["a", "b"])
    y = table @ [100, -100] + rng.normal(size=200)
    return table.assign(y=pd.qcut(y, classes, labels=list("pqr")[:classes]).astype(str) if classes else y)


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize(("a", "b", "named"), [(0.0, -1.7e308, "b"), (1.7e308, 1.7e308, "a")])
def test_a_value_whose_term_overflows_is_refused(classes, a, b, named):
    model = plumbfit.fit(steep_table(classes), "y")
    with pytest.raises(InputError, match=f"'{named}' is too large to predict from on row 2"):
        model.predict({"a": [0.0, a], "b": [0.0, b]})


def test_a_test_row_that_overflows_is_not_scored_as_a_guess():
    table = steep_table(3)
    table.loc[199, "a"] = 1.7e308
    model = plumbfit.fit(table[:150], "y", test=table[150:])
    assert "out-of-range" in {finding.code for finding in model.findings}
    assert model.test.scores == {"log_loss": None, "accuracy": None, "auc": None}


def test_the_interval_of_a_far_row_is_that_of_the_slope():
    model = plumbfit.fit(steep_table(0), "y")
    with pytest.warns(plumbfit.DataWarning, match="out-of-range"):
        bounds = model.predict_interval({"a": [1e200], "b": [0.0]})
    slope = stats.t.interval(0.95, 197, model.coefficients["a"], model.std_errors["a"])
    assert np.ravel(bounds) / 1e200 == pytest.approx(slope, rel=1e-9)
