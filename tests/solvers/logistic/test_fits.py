"""Answers against the optimality conditions and peers, for each penalty, scaler and shape."""

import subprocess
import sys

import numpy as np
import pytest
from oracles import codes, saw, scaled
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold
from solvers.logistic.answers import labelled, precise_error, quietly, unrest
from threadpoolctl import threadpool_limits

from plumbfit import InputError, LinearClassifier, NotVerifiedWarning, fit
from plumbfit.rows import Rows
from plumbfit.solvers import logistic
from plumbfit.solvers.classes import probabilities
from plumbfit.solvers.logistic import design, proximal
from plumbfit.solvers.settings import Settings
from plumbfit.summary import Sample

PENALTIES = ["ridge", "elasticnet", "lasso"]


def test_logistic_units():
    x = np.column_stack([2e5 + 5e4 * saw(40, 5, 13), 0.02 + 0.005 * saw(40, 3, 7)])
    y = saw(40, 3, 7) + 0.3 * saw(40, 5, 13) + saw(40, 7, 9) > 8.5
    model = LinearClassifier(None).fit(x, y)
    assert model.coef_[0] == pytest.approx([3.74362206907e-6, 55.6393349528], rel=1e-11, abs=0)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("scaler", ["zscore", "minmax", "robust", "none"])
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("penalty", [None, *PENALTIES])
def test_answers_are_optimal(penalty, classes, scaler, intercept):
    rng = np.random.default_rng(1)
    x, y = labelled(rng, 200, 6, classes)
    weights = None if scaler == "robust" else rng.random(len(y))
    model = LinearClassifier(penalty, 0.01, scaler=scaler, fit_intercept=intercept).fit(x, y, weights)
    assert unrest(model, x, y, weights) < 1e-10
    if classes > 2:
        assert model.intercept_.sum() == pytest.approx(0, abs=1e-10)
    if classes > 2 and penalty in (None, "ridge"):
        assert model.scaled_coef_.sum(axis=0) == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("penalty", PENALTIES)
def test_wide_rows_dense_or_sparse(penalty, classes, monkeypatch):
    monkeypatch.setattr(proximal, "_WORTH_SWEEPS", 40)
    rng = np.random.default_rng(2)
    x = sparse.random_array((120, 600), density=0.1, rng=rng).toarray()
    x[:, 0] = 1.7e9 + rng.normal(size=len(x))
    y, weights = (x[:, 1 : 1 + classes] + 0.2 * rng.random((120, classes))).argmax(axis=1), rng.random(120)
    dense, thin = (LinearClassifier(penalty, 0.03).fit(rows, y, weights) for rows in (x, sparse.csr_array(x)))
    assert thin.scaled_coef_ == pytest.approx(dense.scaled_coef_, abs=1e-9)
    x[:, 0] -= 1.7e9
    moved = LinearClassifier(penalty, 0.03).fit(x, y, weights)
    assert unrest(moved, x, y, weights) < 1e-10
    assert moved.scaled_coef_ == pytest.approx(dense.scaled_coef_, abs=1e-9)


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("classes", [2, 3])
def test_a_subsample_that_misses_a_rare_column_only_costs_time(classes, order, monkeypatch):
    monkeypatch.setattr(design, "_WORTH_COMPILING", 0)
    monkeypatch.setattr(design, "MOST_HELD", 2**14)
    x, y = labelled(np.random.default_rng(3), 60_001, 5, classes)
    x[:, -1] = np.isin(np.arange(len(y)), [0, 1, 2, 30_001, 30_002])
    model = LinearClassifier(None).fit(np.asarray(x, order=order), y)
    assert unrest(model, x, y) < 1e-8


def test_the_number_of_threads_changes_nothing(monkeypatch):
    monkeypatch.setattr(design, "MOST_HELD", 0)
    monkeypatch.setattr(design, "_CELLS_IN_PIECE", 0)
    x, y = labelled(np.random.default_rng(4), 70_000, 4)
    model = LinearClassifier(alphas=[1e-2, 1e-4], cv=3)
    many = model.fit(x, y).cv_loss_, model.coef_
    with threadpool_limits(1):
        model.fit(x, y)
    assert np.array_equal(many[0], model.cv_loss_)
    assert np.array_equal(many[1], model.coef_)


def test_powers_of_a_year_are_verified():
    rng = np.random.default_rng(5)
    t = rng.uniform(2000, 2020, 60)
    x, y = np.column_stack([t, t**2, t**3]), np.sin(t / 3) + rng.logistic(size=60) > 0
    model = LinearClassifier(None).fit(x, y)
    assert precise_error(model, x, y) <= model.check_.error_bound


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("penalty", [None, "lasso"])
def test_redundant_columns_share_their_effect(penalty, classes):
    x, y = labelled(np.random.default_rng(6), 200, 3, classes, strength=2)
    plain = LinearClassifier(penalty, 1e-3).fit(x, y)
    more = np.column_stack([x, 32 - 1.8 * x[:, 0]])
    model = LinearClassifier(penalty, 1e-3).fit(more, y)
    assert [(found.code, found.columns) for found in model.findings_] == [("collinear", ("x0", "x3"))]
    assert model.check_.of == "fitted values"
    assert model.scaled_coef_[:, 0] == pytest.approx(-model.scaled_coef_[:, 3])
    assert model.predict_proba(more) == pytest.approx(plain.predict_proba(x), abs=1e-10)


def test_the_weakest_ridge_is_verified_on_every_level_of_a_category():
    rng = np.random.default_rng(7)
    x = np.hstack([np.eye(3)[rng.integers(3, size=20_000)] for _ in range(5)])
    model = LinearClassifier(alpha=1e-7).fit(x, x @ rng.normal(size=15) + rng.logistic(size=len(x)) > 0)
    assert (model.check_.of, codes(model.findings_)) == ("coefficients", {"collinear"})


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("penalty", [None, *PENALTIES])
def test_nothing_to_learn(penalty, intercept):
    model = LinearClassifier(penalty, fit_intercept=intercept).fit(
        np.full((12, 2), 7.7e22), np.arange(12) % 4 > 0
    )
    assert not model.coef_.any()
    assert model.intercept_ == pytest.approx([np.log(3) * intercept])
    x = np.array([[0, 0], [0, 1], [1, 0], [1, 1]] * 3)
    assert LinearClassifier(penalty, 0.1).fit(x, x[:, 0] ^ x[:, 1]).coef_ == pytest.approx(0, abs=1e-15)


@pytest.mark.parametrize("rows", [300, 12_000])
@pytest.mark.parametrize("classes", [2, 3])
def test_held_out_losses_match_refits_with_each_folds_own_scaler(classes, rows):
    x, y = labelled(np.random.default_rng(8), rows, 4, classes)
    alphas, folds = [1e-4, 1.0, 1e-2], list(StratifiedKFold(4).split(x, y))
    model, expected = LinearClassifier(alphas=alphas, cv=folds).fit(x, y), np.zeros(3)
    for train, test in folds:
        scale = scaled(x[train])
        for position, alpha in enumerate(alphas):
            peer = LogisticRegression(C=1 / (alpha * len(train)), solver="newton-cholesky", tol=1e-12)
            chances = peer.fit(scale(x[train]), y[train]).predict_proba(scale(x[test]))
            expected[position] += log_loss(y[test], chances) * len(test) / rows
    assert model.cv_loss_ == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize("width", [8, 300])
@pytest.mark.parametrize("penalty", PENALTIES)
def test_a_path_holds_the_answer_for_each_alpha(penalty, width):
    x, y = labelled(np.random.default_rng(9), 80, width, 3, strength=3)
    rows, settings = Rows.of(x, y.astype(float), None, range(width)), Settings(penalty, classes=3)
    solver = logistic.choose(settings, rows)
    problem = solver.pose(Sample(rows), settings)
    alphas = solver.grid(problem)
    slopes = np.hstack([batch.slopes for batch in solver.path(problem, alphas)]).T.reshape(len(alphas), 3, -1)
    if penalty != "ridge":
        assert np.abs(slopes[0] * x.std(axis=0)).max() < 1e-12 < np.abs(slopes[1] * x.std(axis=0)).max()
    for position in (len(alphas) // 3, -1):
        expected = LinearClassifier(penalty, alphas[position]).fit(x, y).scaled_coef_
        assert np.linalg.norm(slopes[position] * x.std(axis=0) - expected) <= 1e-5 * np.linalg.norm(expected)


@pytest.mark.parametrize("penalty", ["none", "ridge", "lasso"])
@pytest.mark.parametrize(("classes", "present"), [(2, [0]), (2, [1]), (3, [1]), (3, [0, 2]), (4, [0, 1, 3])])
def test_a_class_that_a_fold_lacks_gets_a_small_chance(classes, present, penalty):
    x, y = labelled(np.random.default_rng(10), 200, 3, classes)
    rows, settings = Rows.of(x, y.astype(float), None, "abc"), Settings(penalty, 0.01, classes=classes)
    solver, fold = logistic.choose(settings, rows), rows.select(np.flatnonzero(np.isin(y, present)))
    predictor = solver.estimate(solver.pose(Sample(fold), settings), settings.fixed_alpha)
    absent = np.setdiff1d(np.arange(classes), present)
    assert not (predictor.slopes if classes == 2 else predictor.slopes[:, absent]).any()
    chances = probabilities(predictor(x).reshape(len(x), -1))[:, absent]
    assert (chances > 0).all()
    assert (chances < 1 / len(fold)).all()


@pytest.mark.parametrize("penalty", PENALTIES)
def test_a_class_rarer_than_the_folds_can_be_tuned(penalty):
    x = np.random.default_rng(11).normal(size=(30, 2))
    for y in (np.arange(30) == 7, np.where(np.arange(30) == 7, 2, np.arange(30) % 2)):
        assert np.isfinite(LinearClassifier(penalty).fit(x, y).cv_loss_).all()


def test_too_few_and_too_many_classes_are_refused():
    x = np.arange(202.0)[:, None]
    with pytest.raises(InputError, match="only one class"):
        LinearClassifier().fit(x, np.ones(202))
    with pytest.raises(InputError, match="more than the limit of 100 classes"):
        LinearClassifier().fit(x, np.arange(202) // 2)


@pytest.mark.parametrize("width", [5, 300])
@pytest.mark.parametrize("penalty", PENALTIES)
def test_the_iteration_limit_is_not_reached_in_silence(penalty, width):
    x, y = labelled(np.random.default_rng(12), 100, width, strength=3)
    with pytest.warns(NotVerifiedWarning, match="all 2 iterations"):
        assert LinearClassifier(penalty, 1e-3, max_iter=2).fit(x, y).n_iter_ == 2


def test_a_small_fit_needs_no_compiler():
    script = """
import sys
import numpy as np
from plumbfit.rows import Rows
from plumbfit.solvers.settings import Settings
from plumbfit.validation.schemes import AtRandom
from plumbfit.validation.training import train
rows = Rows.of(np.random.default_rng(0).normal(size=(50, 2)), np.arange(50.0) % 3, None, "ab")
folds = AtRandom(0, 3).folds(rows, 5)
for settings in Settings("ridge", classes=3), Settings("lasso"), Settings("elasticnet", 0.01, classes=3):
    assert train(folds.sample, settings, folds).solution.check.verified
assert not {"numba", "scipy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_path_that_runs_out_of_updates_says_so():
    x, y = labelled(np.random.default_rng(13), 100, 5, strength=3)
    model = quietly(x, y, alphas=[1e-4], max_iter=2)
    assert any("While tuning" in found.message for found in model.findings_)


@pytest.mark.parametrize("width", [4, 300])
@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_held_out_rows_cannot_reach_a_folds_model(penalty, width):
    x, y = labelled(np.random.default_rng(14), 60, width, 3, strength=3)
    changed, settings, models = x.copy(), Settings(penalty, 0.02, classes=3), []
    changed[40:] *= 1e6
    for table in (x, changed):
        rows = Rows.of(table, y.astype(float), None, range(width))
        solver = logistic.choose(settings, rows)
        models.append(solver.estimate(solver.pose(Sample(rows.select(range(40))), settings), 0.02))
    assert np.array_equal(models[0].slopes, models[1].slopes)
    assert np.array_equal(models[0].level, models[1].level)


def test_a_score_that_rests_on_a_separated_fold_says_so():
    x, y = np.arange(20.0), np.arange(20) > 9
    y[3] = True
    found = fit({"x": x, "y": y}, target="y", penalty="none").findings
    assert [each.severity for each in found if "In 1 fold " in each.message] == ["warning"]


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("classes", [2, 3])
def test_products_give_way_to_hessians_when_they_are_slow(classes, form, monkeypatch):
    rng = np.random.default_rng(15)
    x, y = labelled(rng, 300, 30, classes)
    x = x @ np.linalg.qr(rng.normal(size=(30, 30)))[0]
    expected = LinearClassifier(alpha=1e-6).fit(x, y)
    monkeypatch.setattr(logistic, "is_wide", lambda *_: True)
    model = LinearClassifier(alpha=1e-6).fit(form(x), y)
    assert (model.solver_, expected.solver_) == ("newton cg", "newton")
    assert model.scaled_coef_ == pytest.approx(expected.scaled_coef_, rel=1e-8)


@pytest.mark.parametrize("share", [0.5, 0.9])
@pytest.mark.parametrize("seed", range(4))
def test_a_sparse_lasso_shares_the_effect_of_two_opposite_levels(seed, share):
    rng, rows = np.random.default_rng(seed), 20_000
    member, town = (rng.random(rows) < share).astype(int), rng.integers(60, size=rows)
    x = np.column_stack([np.eye(2)[member], np.eye(60)[town]])
    y = rng.logistic(size=rows) < member - share + rng.normal(size=60)[town] / 10
    thin, dense = (LinearClassifier("lasso", 0.01).fit(each, y) for each in (sparse.csr_array(x), x))
    assert thin.check_.verified
    assert thin.coef_[0, 1] == pytest.approx(-thin.coef_[0, 0], rel=1e-6)
    np.testing.assert_allclose(thin.coef_, dense.coef_, atol=1e-6)
