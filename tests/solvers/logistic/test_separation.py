import numpy as np
import pytest
from oracles import codes
from scipy import sparse
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from solvers.logistic.answers import labelled, quietly, unrest

from plumbfit import LinearClassifier, NotVerifiedWarning, fit


def separation(x, y, **options):
    with pytest.warns(NotVerifiedWarning, match="ridge"):
        model = LinearClassifier(None, **options).fit(x, y)
    (found,) = (found for found in model.findings_ if found.severity == "error")
    assert found.code == "separation"
    assert np.isfinite(model.coef_).all()
    assert options or model.n_iter_ < 60
    return found


@pytest.mark.parametrize("options", [{}, {"solver": "gd"}])
def test_the_plain_case(options):
    x = np.arange(8.0)[:, None]
    found = separation(x, x[:, 0] > 3, **options)
    assert found.columns == ("x0",)
    assert "completely" in found.message
    assert LinearClassifier(alpha=1e-7).fit(x, x[:, 0] > 3).check_.verified


@pytest.mark.parametrize("rows", [200, 30_000])
def test_only_the_columns_to_blame_are_named(rows):
    x, _ = labelled(np.random.default_rng(0), rows, 12)
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    assert separation(x, z[:, 3] > 0.3).columns == ("x3",)
    assert separation(x, z[:, 2] > z[:, 9]).columns == ("x2", "x9")


@pytest.mark.parametrize("rows", [300, 30_000])
@pytest.mark.parametrize("classes", [2, 3])
def test_rare_levels_that_hold_one_class(classes, rows):
    x, y = labelled(np.random.default_rng(1), rows, 6, classes)
    x[:, 1], x[:, 4] = (np.isin(np.arange(rows), np.flatnonzero(y == k)[:3]) for k in (0, 1))
    found = separation(x, y)
    assert found.columns == ("x1", "x4")
    assert "6 rows" in found.message


def test_one_level_among_all_the_levels_of_a_category():
    rng = np.random.default_rng(2)
    level = rng.integers(5, size=400)
    assert separation(np.eye(5)[level], (level == 2) | (rng.random(400) < 0.5)).columns == ("x2",)


def test_classes_that_meet_at_one_value():
    rng = np.random.default_rng(3)
    x = np.column_stack([rng.normal(size=300), 0.1 * rng.integers(9, size=300) + 1e3])
    found = separation(x, np.where(x[:, 1] == 1000.4, rng.random(300) < 0.5, x[:, 1] > 1000.4))
    assert found.columns == ("x1",)
    assert "completely" not in found.message


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_more_columns_than_rows(form):
    x, y = labelled(np.random.default_rng(4), 40, 400)
    assert "completely" in separation(form(x), y).message


def test_a_strong_effect_is_no_separation():
    x = np.linspace(-1, 1, 2000)[:, None]
    y = x[:, 0] > 0
    y[[999, 1000]] = y[[1000, 999]]
    model = LinearClassifier(None).fit(x, y)
    assert model.scaled_coef_ > 500
    assert not model.findings_


def test_rows_that_run_far_ahead_of_the_steps():
    rng = np.random.default_rng(1280)
    n, p, classes = rng.integers(5, 80), rng.integers(1, 8), rng.choice([2, 2, 3, 4])
    x = rng.integers(3, size=(n, p)).astype(float)
    y = (x @ rng.normal(size=(p, classes)) * rng.choice([1, 3]) + rng.gumbel(size=(n, classes))).argmax(
        axis=1
    )
    y[:classes] = np.arange(classes)
    assert is_separated(x, y)
    separation(x, y)


def is_separated(x, y):
    """By a linear program: the most that the margins can gain in all, while none loses."""
    z, classes = np.column_stack([x, np.ones(len(y))]), np.eye(y.max() + 1)
    gains = np.array(
        [
            np.outer(classes[own] - other, row).ravel()
            for row, own in zip(z, y, strict=True)
            for other in classes
        ]
    )
    return linprog(-gains.sum(axis=0), -gains, np.zeros(len(gains)), bounds=(-1, 1)).fun < -1e-6


def test_it_agrees_with_a_linear_program():
    separated = 0
    for seed in range(150):
        rng = np.random.default_rng(seed)
        n, p, classes = rng.integers(8, 40), rng.integers(1, 5), rng.choice([2, 2, 3])
        x = (
            rng.normal(size=(n, p))
            if seed % 3 == 0
            else rng.integers(1 + seed % 3, size=(n, p)).astype(float)
        )
        y = (x @ rng.normal(size=(p, classes)) + rng.gumbel(size=(n, classes))).argmax(axis=1)
        y[:classes] = np.arange(classes)
        model = quietly(x, y, rng.random(n) if seed % 2 else None, penalty=None)
        assert ("separation" in codes(model.findings_)) == is_separated(x, y) != model.check_.verified, seed
        separated += not model.check_.verified
    assert 30 < separated < 120


def with_far_rows(far, classes):
    """The first rows lie far out in the first column, in the direction that their class has anyway."""
    rng = np.random.default_rng(6)
    x = rng.normal(size=(60, 2))
    y = (np.outer(x.sum(axis=1), np.arange(classes)) + rng.gumbel(size=(60, classes))).argmax(axis=1)
    x[: len(far), 0], y[: len(far)] = far, classes - 1
    return x, y


@pytest.mark.parametrize("far", [[1e8], [1e100], [1e10, 1e9], [1e30, 1e12]])
@pytest.mark.parametrize(("penalty", "classes"), [(None, 2), (None, 3), ("ridge", 2), ("lasso", 3)])
def test_far_rows_that_fit_leave_the_answer_of_the_others(penalty, classes, far):
    x, y = with_far_rows(far, classes)
    rest = slice(len(far), None)
    model = LinearClassifier(penalty, 0.01, scaler="none").fit(x, y)
    others = LinearClassifier(penalty, 0.01 * len(y) / len(y[rest]), scaler="none").fit(x[rest], y[rest])
    assert model.coef_ == pytest.approx(others.coef_, rel=1e-9)
    assert model.cost_ == pytest.approx(log_loss(y, model.predict_proba(x)))
    assert unrest(model, x, y) < 1e-10


def test_a_far_row_changes_neither_the_errors_nor_the_folds():
    x, y = with_far_rows([1e15], 2)
    tables = ({"a": x[first:, 0], "b": x[first:, 1], "y": y[first:]} for first in (0, 1))
    whole, others = (fit(table, target="y", penalty="none").to_dict() for table in tables)
    assert whole["std_errors"] == pytest.approx(others["std_errors"])
    folds = [(np.arange(40), np.arange(40, 60))]
    tuned = LinearClassifier(alphas=[1e-2], scaler="none", cv=folds).fit(x, y)
    peer = LogisticRegression(C=1 / (1e-2 * 40), tol=1e-12).fit(x[1:40], y[1:40])
    assert tuned.cv_loss_ == pytest.approx([log_loss(y[40:], peer.predict_proba(x[40:]))])


def test_a_far_row_against_the_trend_is_named_and_not_left_out():
    x, y = with_far_rows([-1e30], 2)
    (found,) = quietly(x, y, penalty=None).findings_
    assert (found.code, found.columns) == ("not-converged", ("x0",))
