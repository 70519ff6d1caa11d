import numpy as np
import pytest
from oracles import correlated, fold_labels, held_out

from plumbfit.rows import Rows
from plumbfit.solvers.auto import choose_solver
from plumbfit.solvers.settings import Settings
from plumbfit.validation.held_out import fit_split
from plumbfit.validation.schemes import AtRandom


@pytest.mark.parametrize(("count", "folds"), [(2, 2), (11, 5), (100, 7), (100_003, 5)])
def test_folds_are_balanced_and_do_not_depend_on_later_rows(count, folds):
    labels = fold_labels(count, folds, 0)
    assert np.ptp(np.bincount(labels, minlength=folds)) <= 1
    whole = count // folds * folds
    assert (fold_labels(count + 5000, folds, 0)[:whole] == labels[:whole]).all()


@pytest.mark.parametrize("period", [5, 7, 1280])
def test_folds_are_shuffled_by_the_seed_and_follow_no_cycle(period):
    one, other = (fold_labels(1_280_000, 5, seed) for seed in (0, 1))
    assert np.mean(one == other) == pytest.approx(0.2, abs=0.03)
    assert np.bincount(one[::period]) / len(one[::period]) == pytest.approx([0.2] * 5, abs=0.08)


def test_the_test_rows_are_as_many_as_asked_and_spread_out():
    marks = held_out(10_000, 2_500, 3)
    assert marks.sum() == 2_500
    assert marks.reshape(4, -1).mean(axis=1) == pytest.approx([0.25] * 4, abs=0.03)


@pytest.mark.parametrize("folds", [2, 3, 5, 12, 90])
def test_every_split_and_inner_split_is_a_partition(folds):
    rows = Rows.of(np.zeros((90, 1)), np.zeros(90), None, [])
    splits = list(AtRandom(0).folds(rows, folds))
    assert sorted(np.concatenate([split.test.rows.index for split in splits])) == list(range(90))
    for split in splits:
        assert sorted([*split.train.rows.index, *split.test.rows.index]) == list(range(90))
        for inner in split.inner():
            assert sorted([*inner.train.rows.index, *inner.test.rows.index]) == list(split.train.rows.index)


SETTINGS = [
    {},
    {"penalty": "ridge"},
    {"penalty": "ridge", "alpha": "1se", "scaler": "minmax"},
    {"penalty": "ridge", "scaler": "robust"},
    {"penalty": "ridge", "scaler": "none", "intercept": False},
    {"solver": "gd", "scale_target": True},
]


@pytest.mark.parametrize("options", SETTINGS, ids=str)
@pytest.mark.parametrize(("count", "folds"), [(40, 2), (40, 5), (60, 12), (100, 100), (30_000, 5)])
def test_changing_the_held_out_rows_changes_no_bit_of_that_folds_model(options, count, folds):
    rng, settings = np.random.default_rng(count + folds), Settings(**options)
    (x, y), weights, fold = correlated(rng, count, 4), rng.random(count), rng.integers(folds)
    x[:, 3] = 2 * x[:, 0] if folds == 2 else 7.0  # Redundant or constant, until the held-out rows change.

    def learned():
        rows = Rows.of(x, y, weights, [])
        split = AtRandom(0).folds(rows, folds).split(fold)
        problem, predictor = fit_split(choose_solver(settings, rows), split, settings)
        numbers = [problem.scaling.centre, problem.scaling.scale, predictor.slopes, predictor.level]
        return np.hstack(numbers).tobytes(), split.test.rows.index, split.train.rows.index

    before, test, train = learned()
    x[test], y[test], weights[test] = rng.normal(size=(len(test), 4)) * 1e150, 1e-30, 1e9
    assert learned()[0] == before
    y[train[0]] += 1
    assert learned()[0] != before
