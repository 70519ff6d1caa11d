import numpy as np
import pytest
from oracles import correlated, plain_refit, saw
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneOut,
    RepeatedKFold,
    ShuffleSplit,
    TimeSeriesSplit,
)

from plumbfit import InputError, LinearRegressor

ALPHAS = np.geomspace(1e-4, 10, 11)


def refit_losses(x, y, splits, scaler="zscore", weights=None):
    """Each fold's weight, and its mean squared error at each alpha."""
    weights = np.ones(len(y)) if weights is None else weights
    losses = [
        [
            np.average(
                (plain_refit(x[train], y[train], alpha, scaler, weights[train])(x[test]) - y[test]) ** 2,
                weights=weights[test],
            )
            for alpha in ALPHAS
        ]
        for train, test in splits
    ]
    return np.array([weights[test].sum() for _, test in splits]), np.array(losses)


def test_each_fold_has_its_own_scaler():
    x = np.column_stack([saw(20, 3, 7), saw(20, 5, 11)])
    y = 2 * x[:, 0] + x[:, 1] + saw(20, 2, 3)
    x[0, 0] = 60
    model = LinearRegressor("ridge", alphas=10.0 ** np.arange(-2, 4) / 15, cv=KFold(4)).fit(x, y)
    assert model.cv_loss_.min() == pytest.approx(35.3875163266, rel=1e-11)


@pytest.mark.parametrize("scaler", ["zscore", "minmax", "robust", "none"])
@pytest.mark.parametrize(
    "cv",
    [
        KFold(4),
        LeaveOneOut(),
        ShuffleSplit(3, random_state=0),
        TimeSeriesSplit(3),
        RepeatedKFold(n_splits=2, n_repeats=2, random_state=0),
    ],
    ids=lambda cv: type(cv).__name__,
)
def test_the_losses_are_those_of_plain_refits(scaler, cv):
    rng = np.random.default_rng(0)
    (x, y), weights = correlated(rng, 42, 4), None if scaler == "robust" else rng.random(42)
    model = LinearRegressor("ridge", alphas=ALPHAS, scaler=scaler, cv=cv).fit(x, y, weights)
    sizes, losses = refit_losses(x, y, list(cv.split(x)), scaler, weights)
    expected = np.average(losses, axis=0, weights=sizes)
    assert model.cv_loss_ == pytest.approx(expected, rel=1e-9)
    assert model.alpha_ == ALPHAS[expected.argmin()]


def test_a_near_perfect_fit_still_has_accurate_losses():
    x, y = correlated(np.random.default_rng(1), 60, 3, noise=1e-8)
    model = LinearRegressor("ridge", alphas=[0.0], cv=KFold(3)).fit(x, y)
    errors = [plain_refit(x[train], y[train])(x[test]) - y[test] for train, test in KFold(3).split(x)]
    assert model.cv_loss_[0] == pytest.approx(np.mean(np.square(errors)), rel=1e-5, abs=0)


def test_the_one_standard_error_rule():
    x, y = correlated(np.random.default_rng(2), 50, 6, noise=3)
    _, losses = refit_losses(x, y, list(KFold(5).split(x)))
    mean, best = losses.mean(axis=0), losses.mean(axis=0).argmin()
    expected = ALPHAS[mean <= mean[best] + losses[:, best].std(ddof=1) / 5**0.5].max()
    assert LinearRegressor("ridge", "1se", ALPHAS, cv=KFold(5)).fit(x, y).alpha_ == expected > ALPHAS[best]


def test_groups_reach_the_splitter_and_are_never_ignored():
    (x, y), groups = correlated(np.random.default_rng(3), 40, 3), np.arange(40) // 10
    model = LinearRegressor("ridge", alphas=ALPHAS, cv=GroupKFold(4)).fit(x, y, groups=groups)
    assert model.cv_loss_ == pytest.approx(refit_losses(x, y, list(KFold(4).split(x)))[1].mean(axis=0))
    with pytest.raises(InputError, match="GroupKFold"):
        LinearRegressor("ridge").fit(x, y, groups=groups)


def test_the_one_standard_error_rule_holds_where_a_squared_loss_would_overflow():
    x, y = correlated(np.random.default_rng(2), 50, 2)
    x[3, 0] = 1e100
    losses = refit_losses(x, y, list(KFold(5).split(x)))[1] / 1e200
    alphas, mean = ALPHAS[:-1], losses.mean(axis=0)[:-1]
    model = LinearRegressor("ridge", alpha="1se", alphas=alphas, cv=KFold(5)).fit(x, y)
    assert model.alpha_ == alphas[mean <= mean.min() + losses[:, mean.argmin()].std(ddof=1) / 5**0.5].max()
