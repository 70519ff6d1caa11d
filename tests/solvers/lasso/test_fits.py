"""The lasso and the elastic net as a user meets them."""

import numpy as np
import pytest
from oracles import codes, correlated, saw, scaled
from scipy import sparse
from scipy.optimize import linprog
from sklearn.linear_model import ElasticNet
from sklearn.model_selection import KFold
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_limits

from plumbfit import LinearRegressor, NotVerifiedWarning
from plumbfit.solvers.lasso import wide, working_sets

SHAPES = {"tall": (60, 8), "wide": (40, 300)}


def table(shape, seed=0):
    """Columns in mixed units that are mostly 0, of which a few make the target."""
    rng = np.random.default_rng(seed)
    x, _ = correlated(rng, *SHAPES[shape])
    x *= rng.random(x.shape) < 0.6
    y = 7 + (x / x.std(axis=0))[:, :5] @ rng.normal(size=5) + 0.5 * rng.normal(size=len(x))
    return x, y, rng.uniform(0.2, 3, len(y))


def peer(z, y, alpha, l1_ratio, weights=None, intercept=True):
    model = ElasticNet(alpha, l1_ratio=l1_ratio, fit_intercept=intercept, tol=1e-14, max_iter=10**6)
    return model.fit(z, y, weights)


def categories(rng, n, sizes):
    """A column for every level, and a target with an effect for each."""
    x = np.hstack([np.eye(size)[rng.permutation(np.arange(n) % size)] for size in sizes])
    return x, x @ rng.normal(size=x.shape[1]) + 0.3 * rng.normal(size=n)


def test_coefficients_are_accurate_where_the_objective_is_flat():
    a = saw(24, 5, 13)
    x = np.column_stack([a, a + 0.05 * saw(24, 3, 7), saw(24, 2, 5)])
    z = scaled(x)(x)
    model = LinearRegressor("lasso", 0.01).fit(z, z @ [1, 3, 1] + 0.01 * saw(24, 2, 3))
    assert model.coef_ == pytest.approx([0.97621122379, 3.01377714264, 0.991605061272], abs=1e-11)
    assert (model.check_.verified, model.solver_) == (True, "active set")


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("scaler", ["zscore", "minmax", "robust", "none"])
@pytest.mark.parametrize(("l1_ratio", "intercept"), [(1, True), (0.3, True), (1, False)])
def test_it_agrees_with_a_peer_run_to_its_limit(shape, form, scaler, l1_ratio, intercept):
    x, y, weights = table(shape)
    weights = None if scaler == "robust" else weights
    x = x / x.std(axis=0) ** 0.8 if scaler == "none" else x
    scale = scaled(x, scaler, weights)
    scales = 1 / (scale(np.ones(x.shape[1])) - scale(np.zeros(x.shape[1])))
    expected = peer(x / scales, y, 0.05, l1_ratio, weights, intercept)
    model = LinearRegressor("elasticnet", 0.05, l1_ratio=l1_ratio, scaler=scaler, fit_intercept=intercept)
    model.fit(form(x), y, weights)
    assert (model.check_.verified, model.check_.of) == (True, "coefficients")
    assert model.scaled_coef_ == pytest.approx(expected.coef_, abs=1e-8)
    assert np.array_equal(model.coef_ == 0, expected.coef_ == 0)
    assert model.intercept_ == pytest.approx(expected.intercept_, abs=1e-8)
    assert model.cost_ == pytest.approx(np.average((model.predict(x) - y) ** 2, weights=weights) / 2)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("l1_ratio", [1, 0.5])
def test_tuning_scales_each_fold_by_itself(monkeypatch, shape, form, l1_ratio):
    monkeypatch.setattr(working_sets, "_DENSE_ROOM", 8)
    monkeypatch.setattr(working_sets, "_SPARSE_ROOM", 8)
    (x, y, _), folds = table(shape), KFold(3)
    model = LinearRegressor("elasticnet", l1_ratio=l1_ratio, cv=folds).fit(form(x), y)
    assert len(model.alphas_) == 100
    for position in (0, 17, 55, 84):
        squares = 0
        for train, test in folds.split(x):
            scale = scaled(x[train])
            fold = peer(scale(x[train]), y[train], model.alphas_[position], l1_ratio)
            squares += ((fold.predict(scale(x[test])) - y[test]) ** 2).sum()
        assert model.cv_loss_[position] == pytest.approx(squares / len(y), rel=1e-7)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_the_grid_starts_where_the_last_coefficient_vanishes(shape, form):
    x, y, _ = table(shape)
    x = form(np.column_stack([x, -x]))
    top = LinearRegressor("lasso", cv=2).fit(x, y).alphas_[0]
    for alpha in (top, 1e300):
        model = LinearRegressor("lasso", alpha).fit(x, y)
        assert not model.coef_.any()
        assert model.intercept_ == pytest.approx(y.mean())
    assert np.count_nonzero(LinearRegressor("lasso", 0.999 * top).fit(x, y).coef_) == 2


@pytest.mark.parametrize("shape", SHAPES)
def test_the_ends_of_the_range_are_least_squares_and_ridge(shape):
    x, y, _ = table(shape)
    assert LinearRegressor("lasso", 0).fit(x, y).coef_ == pytest.approx(LinearRegressor().fit(x, y).coef_)
    ridge = LinearRegressor("ridge", 0.1).fit(x, y)
    assert np.array_equal(LinearRegressor("elasticnet", 0.1, l1_ratio=0).fit(x, y).coef_, ridge.coef_)
    losses = [
        LinearRegressor(penalty, alphas=[0, 0.1]).fit(x, y).cv_loss_[0] for penalty in ("lasso", "ridge")
    ]
    assert losses[0] == pytest.approx(losses[1])


@pytest.mark.parametrize("sizes", [(2, 2, 3, 4, 6), (2,) * 140 + (3, 4)], ids=list(SHAPES))
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("alpha", [0.2, 0.02, 1e-3])
def test_among_equal_answers_it_gives_the_smallest(sizes, form, alpha):
    x, y = categories(np.random.default_rng(2), 120, sizes)
    model = LinearRegressor("lasso", alpha).fit(form(x), y)
    assert (model.check_.verified, model.check_.of) == (True, "fitted values")
    (note,) = model.findings_
    assert (note.code, note.severity) == ("collinear", "note")
    z, beta = scaled(x)(x), model.scaled_coef_
    assert {f"x{j}" for j in np.flatnonzero(beta[:4])} <= set(note.columns)
    assert abs(z.T @ (y - model.predict(x))).max() / len(y) <= alpha + 1e-12
    # The least point of a convex set has no other point of it on the origin's side.
    both = np.hstack([z, -z])
    nearest = linprog(
        np.append(beta, -beta), [np.ones(both.shape[1])], [abs(beta).sum() + 1e-12], both, z @ beta
    )
    assert nearest.fun == pytest.approx(beta @ beta, rel=1e-6)


def test_columns_that_only_held_out_rows_tell_apart_share_their_effect():
    for shape in SHAPES:
        x, y, _ = table(shape)
        x[:30, 1], x[:, 2:5] = x[:30, 0], 0
        splits = [(np.arange(30), np.arange(30, len(y)))]
        losses = [
            LinearRegressor("lasso", alphas=[0.1, 0.03], cv=splits).fit(each, y).cv_loss_
            for each in (x, x[:, ::-1], sparse.csr_array(x))
        ]
        assert losses[1:] == [pytest.approx(losses[0], rel=1e-4)] * 2


@pytest.mark.parametrize(("unit", "l1_ratio"), [(1, 0.02), (1e5, 0.5), (1e-2, 0.5)])
def test_an_elastic_net_may_use_many_more_columns_than_rows(unit, l1_ratio):
    x, y = correlated(np.random.default_rng(6), 30, 900)
    z, y, weights = scaled(x)(x), y * unit, np.tile([1.0, 3.0], 15)
    splits = [(np.arange(24), np.arange(24, 30))]
    model = LinearRegressor("elasticnet", l1_ratio=l1_ratio, scaler="none", cv=splits).fit(z, y, weights)
    assert model.check_.verified
    assert model.alphas_[-1] * (1 - l1_ratio) < 0.011
    # scikit-learn cannot converge at so weak a penalty, so the comparison stops short of it.
    model.set_params(alphas=model.alphas_[0] * np.geomspace(1, 1e-2, 100)).fit(z, y, weights)
    alpha = model.alphas_[-1]
    errors = peer(z[:24], y[:24], alpha, l1_ratio, weights[:24]).predict(z[24:]) - y[24:]
    assert model.cv_loss_[-1] == pytest.approx(np.average(errors**2, weights=weights[24:]), rel=1e-7)
    model.set_params(alpha=alpha).fit(z, y, weights)
    assert model.coef_ == pytest.approx(peer(z, y, alpha, l1_ratio, weights).coef_, abs=1e-8)


@pytest.mark.parametrize("twinned", [False, True])
def test_a_support_too_large_to_factor_is_still_verified(monkeypatch, twinned):
    monkeypatch.setattr(wide, "MOST_FACTORED", 0)
    monkeypatch.setattr(working_sets, "_SPARSE_ROOM", 64)
    rng = np.random.default_rng(4)
    x = sparse.random_array((2000, 5000), density=0.006, format="csc", rng=rng)
    y = x[:, :50] @ rng.uniform(1, 3, 50) + 0.2 * rng.normal(size=2000)
    x = sparse.hstack([x, -3 * x[:, :2] * twinned], format="csr")
    model = LinearRegressor("lasso", 0.012).fit(x, y)
    assert (model.check_.of, model.solver_) == (["coefficients", "fitted values"][twinned], "working sets")
    assert model.scaled_coef_[-2:] == pytest.approx(-model.scaled_coef_[:2] * twinned)
    assert ("collinear" in codes(model.findings_)) == twinned
    assert model.coef_ == pytest.approx(LinearRegressor("lasso", 0.012).fit(x.tocsc(), y).coef_, abs=1e-10)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_fit_that_max_iter_cuts_short_is_flagged(shape, form):
    x, y, _ = table(shape)
    with pytest.warns(NotVerifiedWarning, match="all 1 iteration.*Raise max_iter"):
        model = LinearRegressor("lasso", 0.01, max_iter=1).fit(form(x), y)
    assert model.n_iter_ == 1


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_nothing_to_learn_gives_the_mean(shape, form):
    x, y, _ = table(shape)
    for features, target in (x, np.full(len(y), 3.5)), (np.ones_like(x), y):
        model = LinearRegressor("lasso").fit(form(features), target)
        assert not model.coef_.any()
        assert model.intercept_ == pytest.approx(target.mean())


def test_a_wide_path_does_not_depend_on_the_number_of_threads():
    x, y = correlated(np.random.default_rng(5), 300, 2500)
    results = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            model = LinearRegressor("lasso", alphas=[30, 3, 1], cv=2).fit(x, y)
        results.append(np.append(model.cv_loss_, model.coef_))
    assert np.array_equal(*results)


@parametrize_with_checks([LinearRegressor("lasso"), LinearRegressor("elasticnet")])
def test_scikit_learn_accepts_it(estimator, check):
    check(estimator)
