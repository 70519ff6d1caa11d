import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from plumbfit import InputError
from plumbfit.rows import Rows
from plumbfit.scaling import SCALERS, learn_scaling
from plumbfit.summary import CrossProducts, Factor, Moments, Sample


def learn(name, x, kind=Moments, weights=None):
    sample = Sample(Rows.of(x, np.arange(len(x), dtype=float), weights, "abc"))
    return learn_scaling(name, sample.summary(kind), lambda: sample.rows)


@pytest.mark.parametrize("kind", [Moments, CrossProducts, Factor])
@pytest.mark.parametrize(
    ("name", "centre", "scale"), [("zscore", 4, 10**0.5), ("minmax", 1, 9), ("robust", 3, 2), ("none", 0, 1)]
)
def test_each_formula(kind, name, centre, scale):
    x = np.array([[1.0], [2.0], [3.0], [4.0], [10.0], [900.0]])
    scaling = learn(name, x, kind, weights=np.array([1.0, 1, 1, 1, 1, 0]))
    assert_allclose([scaling.centre, scaling.scale], [[centre], [scale]], rtol=1e-15)


@pytest.mark.parametrize("name", SCALERS)
def test_a_constant_column_has_scale_one(name):
    scaling = learn(name, np.array([[7.7e22, 1000.1 + 0.2, 1e-300], [7.7e22, 1000.3, 3e-300]]))
    assert scaling.constant.tolist() == [True, True, False]
    assert scaling.scale[:2].tolist() == [1, 1]


@pytest.mark.parametrize("name", SCALERS)
def test_a_scale_is_never_zero_or_inf(name):
    scale = learn(name, np.array([[-1.7e308, 0.0], [1.7e308, 2e-323]] + [[0.0, 0.0]] * 200)).scale
    assert ((scale > 0) & (scale < np.inf)).all()


@pytest.mark.parametrize("name", ["zscore", "minmax", "none"])
def test_only_robust_reads_the_rows(name):
    sample = Sample(Rows.of(np.eye(3), np.ones(3), None, "abc"))
    learn_scaling(name, sample.summary(Moments), pytest.fail)


def test_an_unknown_scaler_gets_the_nearest_name():
    with pytest.raises(InputError, match="Did you mean 'zscore'"):
        learn("z-score", np.eye(3))


def test_the_linear_models_path_imports_nothing_heavy():
    script = "import sys, plumbfit.scaling; assert not {'scipy', 'sklearn', 'numba'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
