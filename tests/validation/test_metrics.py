import numpy as np
import pytest

from plumbfit.solvers.classes import log_probabilities
from plumbfit.validation.metrics import Guesses


@pytest.mark.parametrize("equations", [1, 3])
def test_rounding_breaks_no_tie_between_rows_or_between_classes(equations):
    rng = np.random.default_rng(0)
    scores = rng.choice([-1.3, 0.5, 2.1], (200, equations))
    noisy = scores * (1 + rng.integers(-4, 5, scores.shape) * 2.0**-52)
    classes = rng.integers(0, max(equations, 2), 200)
    exact, rounded = (
        Guesses.of(classes, log_probabilities(each), np.ones(200)).scores() for each in (scores, noisy)
    )
    assert rounded == pytest.approx(exact, rel=1e-12)
