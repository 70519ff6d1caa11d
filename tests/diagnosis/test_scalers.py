import math

import numpy as np
import polars as pl
import pytest

import plumbfit
from plumbfit.diagnosis.updates import updates_to_reach
from plumbfit.solvers.spectrum import Spectrum

SCALERS = ("none", "zscore", "minmax", "robust")


def table(x, y, **more):
    return pl.DataFrame(x).with_columns(y=y, **more)


def drawn(seed, rows=50, columns=3):
    rng = np.random.default_rng(seed)
    x = (rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1)) + 1) * rng.uniform(0.5, 3, columns)
    return x, x @ rng.normal(size=columns) + rng.normal(size=rows)


def by_hand(hessian, pull, rate, tol):
    theta, count = np.zeros(len(pull)), 0
    while np.abs(gradient := hessian @ theta - pull).max() >= tol:
        theta, count = theta - rate * gradient, count + 1
    return count


@pytest.mark.parametrize(
    ("scaler", "metres", "condition", "critical", "updates"),
    [
        ("none", 1, 5.835281815e7, 9.217826051e-7, math.inf),
        ("none", 0.092903, 5.384733623e5, 9.989110347e-5, math.inf),
        ("zscore", 1, 6.407310781, 0.9432669212, 509),
        ("zscore", 0.092903, 6.407310781, 0.9432669212, 509),
        ("minmax", 1, 178.8060788, 1.112427800, 15230),
    ],
)
def test_the_houses_match_sixty_digit_arithmetic(houses, scaler, metres, condition, critical, updates):
    x, y = houses
    outlook = plumbfit.diagnose(table(x * [metres, 1, 1, 1], y), "y", learning_rate=0.1).scalers[scaler]
    assert outlook.condition_number == pytest.approx(condition, rel=1e-9)
    assert outlook.critical_learning_rate == pytest.approx(critical, rel=1e-9)
    assert (outlook.iterations, outlook.diverges) == (updates, updates == math.inf)


def test_raw_houses_need_half_a_billion_updates(houses):
    outlook = plumbfit.diagnose(table(*houses), "y", learning_rate=9e-7).scalers["none"]
    assert outlook.iterations == pytest.approx(4.76e8, rel=2e-3)


def test_a_mansion_spoils_min_max_and_not_z_score(houses):
    x, y = np.vstack([houses[0], [20000, 3, 1, 40]]), np.append(houses[1], 5364.225218688376)
    diagnosis = plumbfit.diagnose(table(x, y), "y")
    assert diagnosis.scalers["zscore"].condition_number == pytest.approx(2.5845, abs=5e-5)
    assert diagnosis.scalers["minmax"].condition_number == pytest.approx(188.5, abs=0.05)
    assert diagnosis.recommendation.scaler == "zscore"


@pytest.mark.filterwarnings("ignore::plumbfit.NotVerifiedWarning")
@pytest.mark.parametrize(
    "options",
    [{}, {"learning_rate": 0.01}, {"scale_target": True}, {"no_intercept": True}, {"weights": "w"}],
    ids=str,
)
def test_the_count_is_that_of_a_real_run(options):
    x, y = drawn(0)
    data = table(x, y, w=np.arange(len(y)) % 4)
    for scaler, outlook in plumbfit.diagnose(data, "y", tol=1e-5, **options).scalers.items():
        model = plumbfit.fit(data, "y", solver="gd", scaler=scaler, tol=1e-5, **options)
        assert outlook.iterations == model.iterations
        assert outlook.learning_rate == pytest.approx(model.descent.learning_rate)


@pytest.mark.parametrize("seed", range(60))
def test_the_count_is_the_first_dip_even_where_the_gradient_rises_again(seed):
    rng = np.random.default_rng(seed)
    root = rng.normal(size=(7, 4)) * rng.uniform(0.5, 2, 4)
    spectrum, hessian, bottom = Spectrum.of(root), root.T @ root, rng.normal(size=4)
    for rate in (spectrum.best_learning_rate, rng.uniform(0.1, 0.99) * spectrum.critical_learning_rate):
        for tol in (100, 0.3, 1e-6):
            expected = by_hand(hessian, hessian @ bottom, rate, tol)
            assert updates_to_reach(tol, spectrum, bottom, rate) == expected


def test_the_critical_rate_itself_never_arrives():
    assert updates_to_reach(1e-6, Spectrum(np.array([2.0, 1.0]), np.eye(2)), np.ones(2), 1.0) == math.inf


@pytest.mark.parametrize("classes", [2, 3])
def test_a_classifiers_rate_comes_from_the_bound_on_its_hessian(classes):
    x, y = drawn(1)
    labels = pl.Series([f"class {k}" for k in y.argsort().argsort() % classes])
    outlook = plumbfit.diagnose(table(x, labels), "y").scalers["none"]
    design = np.column_stack([x, np.ones(len(x))])
    values = np.linalg.eigvalsh(design.T @ design / len(x)) / (4 if classes == 2 else 2)
    assert outlook.critical_learning_rate == pytest.approx(2 / values[-1])
    assert outlook.condition_number == pytest.approx(values[-1] / values[0])
    assert (outlook.iterations is None) == (classes > 2)


@pytest.mark.parametrize("weighted", [False, True])
def test_the_estimate_for_two_classes_is_near_a_real_run(weighted):
    x, scores = drawn(4, rows=200)
    y = (scores - scores.mean()) / scores.std() > np.random.default_rng(0).logistic(size=200)
    weights = 1.0 + weighted * (np.arange(200) % 4)
    outlooks = plumbfit.diagnose(table(x, y, w=weights), "y", weights="w").scalers
    for scaler, scaled in {"none": x, "minmax": (x - x.min(axis=0)) / np.ptp(x, axis=0)}.items():
        design, theta, count = np.column_stack([scaled, np.ones(200)]), np.zeros(4), 0
        pull = design.T * weights / weights.sum()
        while np.abs(gradient := pull @ (1 / (1 + np.exp(-design @ theta)) - y)).max() >= 1e-6:
            theta, count = theta - outlooks[scaler].learning_rate * gradient, count + 1
        assert outlooks[scaler].iterations == pytest.approx(count, rel=0.2)


def test_separated_classes_get_a_note_and_no_count():
    x, _ = drawn(1)
    diagnosis = plumbfit.diagnose(table(x, x[:, 0] > 1), "y")
    assert [(found.code, found.severity) for found in diagnosis.findings] == [("separation", "note")]
    assert diagnosis.scalers["zscore"].iterations is None


def test_a_wide_table_is_skipped_with_the_reason():
    diagnosis = plumbfit.diagnose(table(*drawn(2, rows=20, columns=300)), "y")
    assert all("too many columns" in diagnosis.scalers[scaler].skipped for scaler in SCALERS)
    assert "too many columns" in repr(diagnosis)
    assert len(diagnosis.columns) == 300


def test_units_beyond_descent_skip_only_the_raw_columns():
    x, y = drawn(3)
    extreme, plain = (plumbfit.diagnose(table(x * unit, y), "y").scalers for unit in ([1e160, 1e-160, 1], 1))
    assert "overflow" in extreme["none"].skipped
    assert extreme["zscore"].iterations == plain["zscore"].iterations
