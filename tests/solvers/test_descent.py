import re
import warnings

import numpy as np
import pytest
from oracles import codes, correlated, saw, scaled

from plumbfit import LinearRegressor, NotVerifiedWarning

SQUARE_METRES = np.array([0.092903, 1, 1, 1])


def descend(x, y, weights=None, **options):
    with warnings.catch_warnings(action="ignore", category=NotVerifiedWarning):
        return LinearRegressor(solver="gd", **options).fit(x, y, weights)


def remedy(model):
    return next(found.remedy for found in model.findings_ if found.severity == "error")


def updates_promised(model):
    return int(re.search(r"about ([\d,]+) more", remedy(model))[1].replace(",", ""))


@pytest.mark.parametrize("scaler", ["zscore", "minmax", "robust"])
@pytest.mark.parametrize("alpha", [0.0, 0.2])
@pytest.mark.parametrize("scale_target", [False, True])
def test_each_step_is_that_of_a_plain_loop_over_the_rows(scaler, alpha, scale_target):
    x, y = correlated(np.random.default_rng(0), 40, 3)
    design = np.column_stack([scaled(x, scaler)(x), np.ones(40)])
    centre, unit = (y.mean(), y.std()) if scale_target else (0.0, 1.0)
    theta, costs = np.zeros(4), []
    while True:
        errors = design @ theta - (y - centre) / unit
        costs.append(np.mean(errors**2) / 2 * unit**2)
        gradient = design.T @ errors / 40 + alpha * np.append(theta[:3], 0)
        if np.abs(gradient).max() < 1e-4:
            break
        theta -= 0.1 * gradient
    options = {"penalty": "ridge", "alpha": alpha, "scaler": scaler, "scale_target": scale_target}
    model = descend(x, y, learning_rate=0.1, tol=1e-4, **options)
    assert model.n_iter_ == len(costs) - 1
    assert model.cost_history_ == pytest.approx(costs, rel=1e-10)
    assert model.predict(x) == pytest.approx(design @ theta * unit + centre, abs=1e-10)


@pytest.mark.parametrize(
    ("scaler", "units", "condition", "critical", "rate", "cost", "updates"),
    [
        ("none", 1, 5.835281815e7, 9.217826051e-7, 9e-7, 1382.15328355, None),
        ("none", SQUARE_METRES, 5.384733623e5, 9.989110347e-5, 9e-7, 1525.71603799, None),
        ("zscore", 1, 6.407310781, 0.9432669212, 0.1, 219.711301765, 509),
        ("zscore", SQUARE_METRES, 6.407310781, 0.9432669212, 0.1, 219.711301765, 509),
        ("minmax", 1, 178.8060788, 1.112427800, 0.1, 489.527809673, 15230),
        ("minmax", 1, 178.8060788, 1.112427800, 0.9 * 1.112427800, 219.711305002, None),
    ],
)
def test_houses(houses, scaler, units, condition, critical, rate, cost, updates):
    x, y = houses[0] * units, houses[1]
    model = descend(x, y, scaler=scaler, learning_rate=rate, max_iter=1000, tol=0)
    assert model.n_iter_ == 1000
    assert model.cost_history_[-1] == pytest.approx(cost, rel=1e-11)
    assert model.descent_.condition_number == pytest.approx(condition, rel=1e-9)
    assert model.descent_.critical_learning_rate == pytest.approx(critical, rel=1e-9)
    if updates:
        assert descend(x, y, scaler=scaler, learning_rate=rate, tol=1e-6).n_iter_ == updates


def test_raw_houses_need_half_a_billion_updates(houses):
    model = descend(*houses, scaler="none", learning_rate=9e-7, max_iter=1000, tol=1e-6)
    assert updates_promised(model) == pytest.approx(4.76e8, rel=1e-3)
    assert codes(model.findings_) == {"not-converged", "unscaled"}


@pytest.mark.parametrize(
    ("scaler", "condition", "cost"), [("zscore", 2.5845, 217.54), ("minmax", 188.5, 19382.6)]
)
def test_one_huge_house_slows_min_max_but_not_z_score(houses, scaler, condition, cost):
    x, y = np.vstack([houses[0], [20000, 3, 1, 40]]), np.append(houses[1], 5364.225218688376)
    model = descend(x, y, scaler=scaler, learning_rate=0.1, max_iter=1000, tol=0)
    assert model.descent_.condition_number == pytest.approx(condition, rel=3e-4)
    assert model.cost_ == pytest.approx(cost, rel=3e-5)


@pytest.mark.parametrize("excess", [1.0001, 1.1, 1e300])
def test_above_the_critical_rate_it_diverges_and_says_so(houses, excess):
    with pytest.warns(NotVerifiedWarning, match="diverged"):
        model = LinearRegressor(scaler="minmax", learning_rate=excess * 1.1124278, max_iter=1000).fit(*houses)
    assert "1.11243" in remedy(model)
    assert not model.check_.verified
    assert np.isfinite([*model.coef_, *model.cost_history_]).all()


@pytest.mark.parametrize("tol", [None, 1e-7])
def test_the_promised_updates_are_the_ones_needed(tol):
    x, y = correlated(np.random.default_rng(1), 50, 4)
    short, full = (descend(x, y, scaler="minmax", tol=tol, max_iter=limit) for limit in (100, None))
    assert 100 + updates_promised(short) == pytest.approx(full.n_iter_, abs=1)


@pytest.mark.parametrize(
    "options", [{}, {"scale_target": True}, {"fit_intercept": False}, {"penalty": "ridge"}]
)
def test_by_default_it_stops_when_verified(options):
    rng = np.random.default_rng(2)
    (x, y), weights = correlated(rng, 80, 5), rng.random(80)
    model, exact = descend(x, y, weights, **options), LinearRegressor(**options).fit(x, y, weights)
    distance = np.linalg.norm(model.scaled_coef_ - exact.scaled_coef_) / np.linalg.norm(exact.scaled_coef_)
    assert model.descent_.distance_from_exact == pytest.approx(distance, rel=1e-3)
    assert distance <= model.check_.error_bound <= 1e-6
    assert model.check_.error_bound > 1e-7


def test_a_loose_tol_is_flagged():
    model = descend(*correlated(np.random.default_rng(3), 30, 3), tol=0.1)
    assert not model.check_.verified
    assert "Lower tol" in remedy(model)


def test_raw_descent_is_right_or_flagged():
    x = np.column_stack([900 + 110 * saw(40, 7, 17), 1 + saw(40, 3, 5)])
    y = 0.2 * x[:, 0] + 15 * x[:, 1] + saw(40, 2, 3)
    assert descend(x, y).coef_ == pytest.approx([0.19996784105, 14.9916123258], rel=1e-5)
    assert codes(descend(x, y, scaler="none").findings_) == {"not-converged", "unscaled"}
