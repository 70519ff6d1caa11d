import io

import numpy as np
import polars as pl
import pytest
from oracles import codes, correlated, fold_labels, held_out
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, log_loss, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import plumbfit
from plumbfit import InputError, NotVerifiedWarning


def labelled(classes, rows=150):
    x, y = correlated(np.random.default_rng(classes), rows, 3)
    return x, np.digitize(y, np.quantile(y, [0.3, 0.55, 0.8][: classes - 1]))


def frame(x, y, **more):
    return pl.DataFrame({**{f"x{j}": column for j, column in enumerate(x.T)}, "y": y, **more})


@pytest.mark.parametrize("classes", [2, 3])
def test_scores_are_those_of_scikit_learn_refits(classes):
    (x, y), weights = labelled(classes), np.random.default_rng(0).random(150)
    labels, chances = fold_labels(y, 5, 0), np.empty((150, classes))
    for fold in range(5):
        train, w = labels != fold, weights[labels != fold]
        peer = make_pipeline(
            StandardScaler(), LogisticRegression(C=1 / (0.02 * w.sum()), solver="newton-cg", tol=1e-12)
        )
        peer.fit(x[train], y[train], standardscaler__sample_weight=w, logisticregression__sample_weight=w)
        chances[~train] = peer.predict_proba(x[~train])
    areas = [roc_auc_score(y == k, chances[:, k], sample_weight=weights) for k in range(classes)]
    expected = {
        "log_loss": log_loss(y, chances, sample_weight=weights),
        "accuracy": accuracy_score(y, chances.argmax(axis=1), sample_weight=weights),
        "auc": np.mean(areas),
    }
    model = plumbfit.fit(frame(x, y, w=weights), "y", task="classification", weights="w", alpha=0.02)
    assert model.cv.scores == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize(
    "labels", [("no", "yes"), (False, True), (0, 1), (-1.5, 2.5), ("a", "b", "c")], ids=str
)
def test_any_labels_survive_the_file_and_name_the_probabilities(labels, tmp_path):
    x, y = labelled(len(labels))
    table = frame(x, np.array(labels)[y])
    fitted = plumbfit.fit(table, "y", output=tmp_path / "model.json")
    model = plumbfit.load(tmp_path / "model.json")
    assert (model.settings.penalty, model.settings.alpha, model.to_dict()) == (
        "ridge",
        "cv",
        fitted.to_dict(),
    )
    assert [(label, type(label)) for label in model.target.classes] == [
        (label, type(label)) for label in labels
    ]
    assert np.mean(model.predict(table) == np.array(labels)[y]) > 0.6
    written = pl.read_csv(
        io.StringIO(next(iter(model.forecasts(table, lambda each: each.frame()))).write_csv())
    )
    names = [f"probability_{str(label).lower()}" for label in labels]
    assert (written.select(names).to_numpy() == fitted.predict_proba(table)).all()
    assert written.select(names).sum_horizontal().to_numpy() == pytest.approx(1)
    assert "odds ratio" in repr(model)


def test_an_odds_ratio_is_per_original_unit():
    table = {"dose": [0] * 10 + [50] * 10, "cured": [1] * 2 + [0] * 8 + [1] * 6 + [0] * 4}
    found = plumbfit.fit(table, "cured", penalty="none").to_dict()
    assert found["odds_ratios"]["dose"] == pytest.approx(6 ** (1 / 50))
    assert found["std_errors"]["dose"] == pytest.approx((1 / 2 + 1 / 8 + 1 / 6 + 1 / 4) ** 0.5 / 50)


def test_separation_is_flagged_and_gets_no_p_values():
    with pytest.warns(NotVerifiedWarning):
        model = plumbfit.fit({"x": np.arange(8), "y": np.arange(8) > 3}, "y", penalty="none")
    assert "separation" in codes(model.findings)
    assert model.std_errors is None


def test_a_class_rarer_than_the_folds_is_handled():
    x, y = labelled(2, 40)
    y[0] = 2
    model = plumbfit.fit(frame(x, y), "y", task="classification")
    assert model.check.verified
    assert "rare-class" in codes(model.findings)
    assert 0 < model.cv.scores["log_loss"] < 2


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        (["a"] * 300, {}, "one class, 'a'"),
        ([f"n{k}" for k in range(300)], {}, "limit of 100 classes"),
        (["a", "b"] * 150, {"task": "regression"}, "holds text"),
        ([1, 2] * 150, {"log_target": True}, "for regression"),
        (["a", "b"] * 150, {"penalty": "lasso", "solver": "gd"}, "cannot take the lasso"),
    ],
)
def test_what_cannot_work_is_refused(y, options, message):
    with pytest.raises(InputError, match=message):
        plumbfit.fit({"x": np.arange(300.0), "y": y}, "y", **options)


@pytest.mark.parametrize("seed", range(5))
def test_stratified_splits_share_out_every_class(seed):
    classes = np.random.default_rng(seed).choice(4, 203, p=[0.7, 0.2, 0.08, 0.02])
    folds, test = fold_labels(classes, 5, seed), held_out(classes, 50, seed)
    assert np.ptp(np.bincount(folds)) <= 1
    assert test.sum() == 50
    for label in np.unique(classes):
        assert np.ptp(np.bincount(folds[classes == label], minlength=5)) <= 1
        assert abs(test[classes == label].sum() - np.sum(classes == label) * 50 / 203) <= 1
