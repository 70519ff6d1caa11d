"""Predictions for rows that a model did not learn from."""

import numpy as np
import pandas as pd
import pytest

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
