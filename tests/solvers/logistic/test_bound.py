"""`error_bound` against 60 digits, on problems made to be hard, by each route that the check can take."""

from dataclasses import replace

import numpy as np
import pytest
from oracles import codes
from solvers.logistic.answers import labelled, precise_error, quietly

from plumbfit.rows import Rows
from plumbfit.solvers import logistic
from plumbfit.solvers.logistic import answer, design, subsample
from plumbfit.solvers.logistic.fitting import Fitter
from plumbfit.solvers.logistic.task import Task
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.settings import Settings
from plumbfit.summary import Moments, Sample


def hard_problem(seed):
    rng = np.random.default_rng(seed)
    n, p, classes = rng.integers(25, 50), rng.integers(1, 4), rng.choice([2, 2, 3])
    z = rng.normal(size=(n, p))
    y = (z @ rng.normal(size=(p, classes)) * rng.choice([0, 1, 3]) + rng.gumbel(size=(n, classes))).argmax(
        axis=1
    )
    y[:classes] = np.arange(classes)
    thin = 10.0 ** -rng.choice([0, 0, 2, 4, 6])
    z[:, -1] = z[:, 0] + thin * z[:, -1]
    scaler, intercept = str(rng.choice(["zscore", "zscore", "minmax", "none"])), rng.random() < 0.8
    offsets = rng.choice([0, 1, 1e3, 1e9], p) * (thin > 1e-3 and intercept)
    reach = 3 if scaler == "none" else rng.choice([0, 8, 140])
    weights = [None, rng.random(n), 10.0 ** rng.uniform(-3, 3, n)][rng.integers(3)]
    options = {
        "penalty": [None, "ridge", "elasticnet", "lasso"][rng.integers(4)],
        "alpha": float(rng.choice([1e-7, 1e-3, 0.03, 1e3])),
        "scaler": scaler,
        "fit_intercept": intercept,
    }
    return (z + offsets) * 10.0 ** rng.uniform(-reach, reach, p), y, weights, options


@pytest.fixture(params=["small", "large", "wide"])
def route(request, monkeypatch):
    """Small problems are made to go the way that large or wide ones do."""
    if request.param == "large":
        monkeypatch.setattr(answer, "_ALWAYS_CAREFUL_CELLS", 0)
        monkeypatch.setattr(design, "MOST_HELD", 0)
        for name, value in {"_ROWS_FOR_A_COEFFICIENT": 1, "_FEWEST_ROWS": 12, "_LEAST_THINNING": 2}.items():
            monkeypatch.setattr(subsample, name, value)
    if request.param == "wide":
        monkeypatch.setattr(logistic, "is_wide", lambda *_: True)
    return request.param


def test_the_bound_holds_and_is_tight_enough_to_verify(route):
    verified = solvable = 0
    for seed in range(70):
        x, y, weights, options = hard_problem(seed)
        model = quietly(x, y, weights, **options)
        assert model.check_.verified != any(found.severity == "error" for found in model.findings_), seed
        solvable += "separation" not in codes(model.findings_)
        verified += model.check_.verified
        if model.check_.of == "coefficients" and model.check_.error_bound < 0.1:
            assert precise_error(model, x, y, weights) <= model.check_.error_bound, seed
    assert verified >= 0.9 * solvable


@pytest.mark.usefixtures("route")
def test_the_bound_holds_for_a_solver_that_is_cut_short():
    bounded = 0
    for seed in range(100, 125):
        x, y, weights, options = hard_problem(seed)
        finished = quietly(x, y, weights, **options)
        for max_iter in (2, 4) if finished.check_.verified and finished.check_.of == "coefficients" else ():
            model = quietly(x, y, weights, max_iter=max_iter, **options)
            assert model.n_iter_ <= max_iter
            assert model.check_.verified or "not-converged" in codes(model.findings_)
            if model.check_.of == "coefficients" and model.check_.error_bound < np.inf:
                bounded += not model.check_.verified
                assert precise_error(model, x, y, weights, finished) <= model.check_.error_bound, seed
    assert bounded >= 3


@pytest.mark.parametrize("careful", [False, True])
@pytest.mark.parametrize("wide", [False, True])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("penalty", ["ridge", "elasticnet", "lasso"])
def test_a_corrupted_answer_fails(penalty, classes, wide, careful):
    x, y = labelled(np.random.default_rng(0), 300, 5, classes)
    sample = Sample(Rows.of(x, y.astype(float), None, "abcde"))
    fitter = Fitter(Task(Problem(sample, Settings(penalty, 0.01, classes=classes), Moments), wide), None)
    right = answer.solve(fitter, 0.01).predictor
    assert answer.judge(fitter, 0.01, right, careful=careful).check.verified
    dropped = right.slopes * (np.abs(right.slopes) < np.abs(right.slopes).max())
    for wrong in (
        replace(right, slopes=right.slopes * (1 + 1e-5)),
        replace(right, slopes=dropped),
        replace(right, level=right.level + 1e-4 * (1 if classes == 2 else np.array([1, 0, -1]))),
    ):
        assert not answer.judge(fitter, 0.01, wrong, careful=careful).check.verified
