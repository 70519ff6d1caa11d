import subprocess
import sys
import tracemalloc
import warnings
from dataclasses import replace

import numpy as np
import pytest
from oracles import ExactFit, codes, scaled
from scipy import sparse
from threadpoolctl import threadpool_limits

from plumbfit import InputError, LinearRegressor, NotVerifiedWarning
from plumbfit.rows import Rows
from plumbfit.solvers import deflation, wide
from plumbfit.solvers.auto import choose_solver
from plumbfit.solvers.columns import StandardColumns
from plumbfit.solvers.curvature import factorise
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.wide import certificate, ridge, shape
from plumbfit.summary import Sample
from plumbfit.validation.held_out import fit_split
from plumbfit.validation.schemes import AtRandom

FORMS = [np.asarray, sparse.csr_array]


@pytest.fixture
def always_wide(monkeypatch):
    """Tables small enough for exact fractions take the wide route, with nothing to fall back on."""
    monkeypatch.setattr(wide, "_goes_without_products", lambda *_: True)
    monkeypatch.setattr(wide, "fits_in_memory", lambda _: False)


@pytest.fixture(params=["dual", "cg"])
def method(request, monkeypatch):
    for name in ("_FEW_DENSE_ROWS", "_FEW_SPARSE_ROWS", "_FEW_UNPENALISED_ROWS"):
        monkeypatch.setattr(ridge, name, 0 if request.param == "cg" else 1000)
    return request.param


def table(seed, n=40, p=300, density=0.1):
    rng = np.random.default_rng(seed)
    x = rng.normal(1, 1, (n, p)) * (rng.random((n, p)) < density)
    x[:, 0], x[:, 1] = 1e3 + rng.normal(size=n), 5
    return x * 10.0 ** rng.uniform(-1, 1, p), 3 + x[:, 2:] @ rng.normal(size=p - 2) + 3 * rng.normal(size=n)


def quietly(x, y, weights=None, **options):
    with warnings.catch_warnings(action="ignore", category=NotVerifiedWarning):
        return LinearRegressor(**options).fit(x, y, weights)


def hard_problem(seed):
    rng = np.random.default_rng(seed)
    n, p = rng.integers(4, 9), rng.integers(3, 11)
    z = rng.normal(size=(n, p)) * (rng.random((n, p)) < 0.7)
    z[0] = rng.normal(size=p)
    z[-1] = z[-2] + 10.0 ** -rng.choice([0, 0, 4, 8, 20]) * z[-1]
    scaler = str(rng.choice(["zscore", "zscore", "minmax", "none"]))
    reach = 2 if scaler == "none" else rng.choice([0, 8, 140])
    x = (z + rng.choice([0, 0, 10, 1e6], p)) * 10.0 ** rng.uniform(-reach, reach, p)
    y = (rng.normal(size=n) + rng.choice([0, 1e4, 1e9])) * 10.0 ** rng.uniform(-reach, reach)
    weights = [None, rng.random(n), 10.0 ** rng.uniform(-3, 3, n)][rng.integers(3)]
    return x, y, weights, rng.choice([1e-9, 1e-3, 1, 1e4]), bool(rng.random() < 0.8), scaler


@pytest.mark.usefixtures("always_wide", "method")
@pytest.mark.parametrize("options", [{}, {"max_iter": 2}, {"solver": "gd", "max_iter": 40}])
def test_the_bound_holds_wherever_the_solver_stops(options):
    verified = 0
    for seed in range(40):
        x, y, weights, alpha, intercept, scaler = hard_problem(seed)
        terms = {"penalty": "ridge", "alpha": alpha, "fit_intercept": intercept, "scaler": scaler}
        model = quietly(FORMS[seed % 2](x), y, weights, **terms, **options)
        error = ExactFit(x, y, weights, alpha, intercept, scaler).scaled_error(model.scaled_coef_)
        assert error <= model.check_.error_bound, seed
        assert model.check_.verified or "not-converged" in codes(model.findings_)
        verified += model.check_.verified
    assert options or verified >= 30


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("scaler", ["zscore", "minmax", "robust", "none"])
@pytest.mark.parametrize("intercept", [True, False])
def test_it_agrees_with_the_exact_solver(method, monkeypatch, form, scaler, intercept):
    x, y = table(0)
    x[:, 0] -= x[:, 0].mean() * (not intercept)
    weights = np.random.default_rng(0).integers(0, 4, len(y))
    terms = {"penalty": "ridge", "alphas": [100, 1, 0.01], "scaler": scaler, "fit_intercept": intercept}
    model = LinearRegressor(**terms).fit(form(x), y, weights)
    monkeypatch.setattr(wide, "choose", lambda *_: None)
    exact = LinearRegressor(**terms).fit(x, y, weights)
    assert (model.solver_, exact.solver_) == (method, "exact")
    assert model.cv_loss_ == pytest.approx(exact.cv_loss_, rel=1e-6)
    assert np.linalg.norm(model.scaled_coef_ - exact.scaled_coef_) < 1e-7 * np.linalg.norm(exact.scaled_coef_)
    assert model.predict(form(x)) == pytest.approx(exact.predict(x), abs=1e-5)
    assert model.cost_ == pytest.approx(exact.cost_, rel=1e-5)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("scaler", ["zscore", "minmax"])
def test_with_no_penalty_it_gives_the_smallest_standardised_answer(method, form, scaler):
    x, y = table(1)
    model = LinearRegressor(scaler=scaler).fit(form(x), y)
    varies = np.ptp(x, axis=0) > 0
    expected = np.linalg.lstsq(scaled(x[:, varies])(x[:, varies]), y - y.mean(), rcond=1e-9)[0]
    assert (model.coef_ * x.std(axis=0))[varies] == pytest.approx(expected, abs=1e-9)
    assert (model.solver_, model.check_.of) == (method, "fitted values")
    assert codes(model.findings_) == {"collinear", "constant"}


@pytest.mark.usefixtures("always_wide")
@pytest.mark.parametrize("form", FORMS)
def test_repeated_rows_are_verified_by_the_kernel_and_otherwise_flagged(method, form):
    x, y = table(2)
    x[1] = x[2] = x[0]
    model = quietly(form(x), y)
    y[:3] = y[:3].mean()
    assert model.predict(x) == pytest.approx(y, abs=1e-7)
    assert model.check_.verified == (method == "dual")
    assert model.check_.verified or "ridge" in model.findings_[1].remedy


@pytest.mark.usefixtures("always_wide")
@pytest.mark.parametrize("gap", [1e-3, 1e-6, 1e-8, 1e-10])
def test_nearly_repeated_rows_are_not_taken_for_repeats(method, gap):
    x, y = table(3, 6, 9, 1.0)
    x[1] = x[0] * (1 + gap * np.arange(9) * (np.arange(9) > 1))
    model = quietly(x, y)
    assert ExactFit(x, y).fitted_error(model.coef_) <= model.check_.error_bound


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("alpha", [0.0, 0.1])
def test_a_corrupted_answer_fails(form, alpha):
    x, y = table(4)
    rows, settings = Rows.of(form(x), y, None, ["x"] * 300), Settings("ridge", alpha)
    right = ridge.refine(
        StandardColumns(choose_solver(settings, rows).pose(Sample(rows), settings)), alpha, 100
    )
    system, slopes = right.ball.system, right.predictor.slopes.copy()
    slopes[7] += 1e-4 * y.std() / x[:, 7].std()
    for damage in ({"slopes": slopes}, {"level": right.predictor.level + 1e-4 * y.std()}):
        wrong = certificate.measure(system, replace(right.predictor, **damage))
        if alpha:
            own = certificate.around_ridge(system, wrong, alpha, None)
        else:
            own = certificate.around_fitted_values(system, wrong, np.empty((len(y), 0)))
        assert right.check.verified
        assert not own.check(wrong).verified
        assert not right.ball.check(wrong).verified


@pytest.mark.usefixtures("method")
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("options", [{}, {"penalty": "ridge"}, {"solver": "gd"}])
def test_nothing_to_learn_is_verified(form, options):
    x, y = table(5)
    for features, target in [(x, np.full(len(y), 0.3)), (0 * x, y), (x[:1], y[:1])][: 2 if options else 3]:
        model = LinearRegressor(**options).fit(form(features), target)
        assert model.coef_ == pytest.approx(0, abs=1e-12)
        assert model.intercept_ == pytest.approx(target.mean(), rel=1e-6)


def test_a_limit_on_iterations_is_never_reached_in_silence():
    x, y = table(6, 700, 800, 0.02)
    with pytest.warns(NotVerifiedWarning, match="all 3 iterations"):
        assert LinearRegressor("ridge", 0.01, max_iter=3).fit(sparse.csr_array(x), y).n_iter_ == 3
    tuned = quietly(sparse.csr_array(x), y, penalty="ridge", alphas=[1e9, 1e-3], max_iter=3)
    assert any("alpha=0.001 and below" in found.message for found in tuned.findings_)


def test_alphas_may_include_zero(method):
    model = LinearRegressor("ridge", alphas=[1e-6, 0, 1]).fit(*table(15))
    assert model.solver_ == method
    assert model.cv_loss_[0] == pytest.approx(model.cv_loss_[1], rel=1e-4)


def test_what_cannot_be_proved_goes_to_the_exact_solver_if_that_is_affordable():
    x, y = table(7)
    x[1] = x[0]
    assert LinearRegressor("ridge", 1e-15).fit(x, y).solver_ == "exact"


def test_an_exact_solve_that_cannot_fit_is_refused_before_any_work(monkeypatch):
    x = sparse.eye_array(300_000, 1_000_000, format="csr") * np.nan
    with pytest.raises(InputError, match="GB"):
        LinearRegressor("ridge", 1.0, solver="exact").fit(x, np.zeros(300_000))
    monkeypatch.setattr(shape, "_memory", lambda: 10**6)
    assert LinearRegressor("ridge", 1.0, solver="exact").fit(*table(8)).solver_ == "dual"


@pytest.mark.usefixtures("method")
@pytest.mark.parametrize("form", FORMS)
def test_held_out_rows_change_no_bit_of_a_fold(form):
    (x, y), settings = table(9), Settings("ridge", alphas=(10.0, 0.1))

    def first_fold():
        rows = Rows.of(form(x), y, None, [])
        split = AtRandom(0).folds(rows, 4).split(0)
        return split.test.rows.index, fit_split(choose_solver(settings, rows), split, settings)[1]

    held_out, before = first_fold()
    x[held_out], y[held_out] = 1e6, -1e6
    after = first_fold()[1]
    assert (before.slopes == after.slopes).all()
    assert before.level == after.level


@pytest.fixture(scope="module")
def large():
    rng = np.random.default_rng(10)
    cells = rng.integers(20_000, size=10**6, dtype=np.int32), rng.integers(10**5, size=10**6, dtype=np.int32)
    return sparse.csr_array((rng.normal(size=10**6), cells)), rng.normal(size=20_000)


def test_the_number_of_threads_changes_no_bit(large):
    for x, y in [large, (large[0].T, np.arange(10.0**5)), table(11, 300, 15_000, 1.0)]:
        with threadpool_limits(1):
            alone = LinearRegressor("ridge", 1.0).fit(x, y)
        assert (LinearRegressor("ridge", 1.0).fit(x, y).coef_ == alone.coef_).all()


def test_a_sparse_fit_needs_under_three_times_the_matrix(large):
    x, y = large
    model = LinearRegressor("ridge", 1.0).fit(x, y)
    tracemalloc.start()
    with threadpool_limits(2):
        model.fit(x, y).predict(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * (x.data.nbytes + x.indices.nbytes)


def test_a_small_dense_fit_imports_neither_numba_nor_scipy():
    script = """
import sys, numpy as np
from plumbfit.rows import Rows
from plumbfit.solvers.curvature import factorise
from plumbfit.solvers.settings import Settings
from plumbfit.summary import Sample
from plumbfit.validation.training import train
for width in 5, 400:
    x = np.random.default_rng(0).normal(size=(20, width))
    train(Sample(Rows.of(x, x[:, 0], None, ["x"] * width)), Settings(), None)
assert not {"numba", "scipy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("scaler", "alpha"), [("zscore", 0.0), ("zscore", 0.3), ("minmax", 0.3)])
@pytest.mark.parametrize("scale_target", [False, True])
def test_each_step_of_descent_is_that_of_a_plain_loop(form, scaler, alpha, scale_target):
    x, y = table(12)
    x = x[:, np.ptp(x, axis=0) > 0]
    design = np.column_stack([scaled(x, scaler)(x), np.ones(40)])
    penalty = alpha * np.append(np.ones(x.shape[1]), 0)
    values = np.linalg.eigvalsh(design.T @ design / 40 + np.diag(penalty))
    centre, unit = (y.mean(), y.std()) if scale_target else (0.0, 1.0)
    theta, costs = np.zeros(len(penalty)), []
    while True:
        errors = design @ theta - (y - centre) / unit
        costs.append(np.mean(errors**2) / 2 * unit**2)
        gradient = design.T @ errors / 40 + penalty * theta
        if np.abs(gradient).max() < 1e-3:
            break
        theta -= 0.05 * gradient
    terms = {"penalty": "ridge", "alpha": alpha, "scaler": scaler, "scale_target": scale_target}
    model = quietly(form(x), y, learning_rate=0.05, tol=1e-3, **terms)
    assert model.cost_history_ == pytest.approx(costs, rel=1e-7)
    assert model.predict(x) == pytest.approx(design @ theta * unit + centre, abs=1e-9)
    assert model.descent_.critical_learning_rate == pytest.approx(2 / values[-1], rel=1e-9)
    assert model.descent_.condition_number == pytest.approx(values[-1] / values[values > 1e-9][0], rel=0.05)
    assert "Lower tol" in next(found.remedy for found in model.findings_ if found.severity == "error")


@pytest.mark.parametrize("options", [{}, {"penalty": "ridge"}, {"penalty": "ridge", "alpha": 1e-6}])
def test_descent_stops_when_verified_and_says_what_it_lacks_if_cut_short(options):
    x, y = table(13)
    weights = np.random.default_rng(13).uniform(0.5, 2, 40)
    full = LinearRegressor(solver="gd", **options).fit(x, y, weights)
    assert full.solver_ == "gd"
    assert 1e-7 < full.check_.error_bound <= 1e-6
    with pytest.warns(NotVerifiedWarning, match="more updates"):
        LinearRegressor(solver="gd", max_iter=3, **options).fit(x, y, weights)
    with pytest.warns(NotVerifiedWarning, match="diverged"):
        LinearRegressor(learning_rate=1.1 * full.descent_.critical_learning_rate, **options).fit(
            x, y, weights
        )


@pytest.mark.parametrize("blur", [0.0, 1e-7])
def test_sparse_categories_need_no_qr_pass_unless_they_are_only_nearly_redundant(monkeypatch, blur):
    monkeypatch.setattr(deflation, "_WORTH_AVOIDING", 0)
    rng = np.random.default_rng(14)
    x = np.hstack([np.eye(20)[rng.integers(20, size=600)] for _ in range(2)])
    x[:, 0] *= 1 + blur * rng.normal(size=600)
    y, weights = x @ rng.normal(size=40) + rng.normal(size=600), rng.random(600)
    rows = Rows.of(sparse.csr_array(x), y, weights, [])
    problem = choose_solver(Settings(), rows).pose(Sample(rows), Settings())
    assert factorise(problem, problem.ridge(0.0)).from_products == (not blur)
    found, filled = (LinearRegressor().fit(form(x), y, weights) for form in (sparse.csr_array, np.asarray))
    assert found.predict(x) == pytest.approx(filled.predict(x), abs=1e-6)
    assert blur or found.coef_ == pytest.approx(filled.coef_, abs=1e-10)
    assert found.findings_ == filled.findings_


def test_one_huge_column_does_not_end_the_tuning_of_the_others():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2000, 520)) * (rng.random((2000, 520)) < 0.05)
    y = x.sum(axis=1) + rng.normal(size=2000) + 20
    x[:, 0] = 1e9 + rng.normal(size=2000)
    settings = {"penalty": "ridge", "fit_intercept": False, "alphas": [1e-3, 1.0, 1e3], "cv": 3}
    iterated, direct = (LinearRegressor(**settings).fit(form(x), y) for form in reversed(FORMS))
    assert iterated.alpha_ == direct.alpha_
    np.testing.assert_allclose(iterated.cv_loss_, direct.cv_loss_, rtol=1e-5)
