"""Missing values, categories, derived columns and the logarithm of the target."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from oracles import codes, findings_on, fold_labels, plain_refit, saw

import plumbfit
from plumbfit import DataWarning, InputError
from plumbfit.design.matrix import Features


def messy(seed, rows=120):
    rng = np.random.default_rng(seed)
    size, stamp = rng.normal(100, 20, rows), 1.7e9 + rng.normal(size=rows)
    town = rng.choice(list("abcdefghij"), rows, p=[0.4, 0.3, 0.2, 0.03, 0.02] + [0.01] * 5).astype(object)
    y = size / 10 + (stamp - 1.7e9) + 3 * (town == "b") + rng.normal(size=rows)
    size[rng.random(rows) < 0.2], stamp[rng.random(rows) < 0.1], town[rng.random(rows) < 0.1] = (
        np.nan,
        np.nan,
        None,
    )
    return pd.DataFrame({"size": size, "stamp": stamp, "town": town, "w": rng.random(rows) + 0.1, "y": y})


def encoder(train):
    """The documented rules, in pandas: mean fills, every level a column, and singletons pooled."""
    counts = train["town"].value_counts()
    rare = list(counts.index[counts < 2]) if (counts < 2).sum() > 1 else []
    groups = [[level] for level in counts.index if level not in rare] + [rare] * bool(rare)

    def raw(table):
        levels = np.column_stack([table["town"].isin(group) for group in groups]).astype(float)
        levels[~table["town"].isin(counts.index)] = np.nan
        return np.column_stack([table["size"], table["stamp"] - 1.7e9, levels])

    means = np.ma.average(np.ma.masked_invalid(raw(train)), axis=0, weights=train["w"]).data
    return lambda table: np.where(np.isnan(raw(table)), means, raw(table))


@pytest.mark.parametrize("alpha", [0, 0.05])
@pytest.mark.parametrize("seed", range(4))
def test_each_fold_scores_like_a_plain_refit_on_its_training_rows(seed, alpha):
    table, labels, predicted = messy(seed), fold_labels(120, 5, 0), np.empty(120)
    for fold in range(5):
        train, test = table[labels != fold], table[labels == fold]
        encode = encoder(train)
        refit = plain_refit(encode(train), train["y"].to_numpy(), alpha, weights=train["w"].to_numpy())
        predicted[labels == fold] = refit(encode(test))
    model = plumbfit.fit(table, "y", weights="w", penalty="ridge", alpha=alpha)
    # A fill value near 1.7e9 is itself good to only 1e-7 of the column's spread.
    expected = np.average((predicted - table["y"]) ** 2, weights=table["w"]) ** 0.5
    assert model.cv.scores["rmse"] == pytest.approx(expected, rel=1e-7)
    assert "collinear" not in codes(model.findings)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"penalty": "ridge", "alpha": 0.1, "scaler": "robust"},
        {"penalty": "lasso", "alpha": 0.02},
        {"log_target": True},
    ],
    ids=str,
)
def test_the_pooled_score_is_that_of_separate_fits_of_each_fold(options):
    table, labels = messy(5), fold_labels(120, 4, 0)
    tests = [
        plumbfit.fit(table[labels != k], "y", drop="w", test=table[labels == k], **options).test
        for k in range(4)
    ]
    pooled = plumbfit.fit(table, "y", drop="w", folds=4, **options).cv.scores["rmse"]
    assert pooled**2 == pytest.approx(np.mean([test.scores["rmse"] ** 2 for test in tests]), rel=1e-9)


def test_nested_tuning_relearns_the_columns_in_the_inner_folds_too():
    table, labels, squares = messy(6), fold_labels(120, 5, 0), []
    for fold in range(5):
        train = table[labels != fold].assign(fold=labels[labels != fold])
        options = {"groups": "fold", "folds": 4, "test": table[labels == fold]}
        squares.append(
            plumbfit.fit(train, "y", penalty="ridge", drop="w", **options).test.scores["rmse"] ** 2
        )
    nested = plumbfit.fit(table, "y", penalty="ridge", drop="w").cv.scores["rmse"]
    assert nested**2 == pytest.approx(np.mean(squares), rel=1e-9)


def test_test_rows_leave_no_trace_in_the_model():
    table = messy(7).assign(day=np.arange(120))
    changed = table.copy()
    changed.loc[96:, ["size", "town", "y"]] = [1e9, "new", -5.0]
    one, other = (
        plumbfit.fit(each, "y", time="day", test_size=0.2, penalty="ridge") for each in (table, changed)
    )
    assert (one.variables, one.features, one.equations, one.cv) == (
        other.variables,
        other.features,
        other.equations,
        other.cv,
    )
    assert {"unseen-category", "out-of-range"} <= codes(other.findings)


COLOURS = {"colour": ["red"] * 5 + ["blue"] * 3 + ["green"] * 2, "y": [1.0] * 5 + [4.0] * 3 + [9.0] * 2}


def test_levels_are_compared_with_the_commonest():
    model = plumbfit.fit(COLOURS, "y")
    assert model.coefficients == {"colour=blue": 3, "colour=green": 8}
    assert model.to_dict()["references"] == {"colour": "red"}
    assert "colour=red" in repr(model)


def test_a_penalty_or_the_lack_of_an_intercept_keeps_every_level():
    assert plumbfit.fit(COLOURS, "y", no_intercept=True).coefficients == {
        "colour=blue": 4,
        "colour=green": 9,
        "colour=red": 1,
    }
    assert len(plumbfit.fit(COLOURS, "y", penalty="ridge").coefficients) == 3


def test_an_unseen_level_predicts_like_a_missing_one_and_is_reported():
    with pytest.warns(DataWarning, match="'pink'"):
        assert plumbfit.fit(COLOURS, "y").predict({"colour": ["pink", None, "blue"]}) == pytest.approx(
            [3.5, 3.5, 4]
        )


def test_a_gap_in_new_data_gets_the_training_mean_though_training_had_none():
    assert plumbfit.fit({"x": [1, 2, 6], "y": [2, 4, 12]}, "y").predict({"x": [None, 1.0]}) == pytest.approx(
        [6, 2]
    )


def test_rows_with_no_target_are_dropped_and_counted():
    model = plumbfit.fit({"x": [1, 2, 900, 6, 7], "y": [2, 4, None, 12, None]}, "y")
    assert (model.rows, model.features[0].centre) == (3, 3)
    assert "Dropped 2 rows" in model.findings[0].message


def test_identifiers_text_and_dates_are_left_out_but_a_count_of_years_is_not():
    steps = np.arange(30)
    table = {
        "customerID": 1000 + saw(30, 7, 30),
        "Order": steps + 1,
        "year": 1990 + steps,
        "paid": saw(30, 11, 30),
        "name": [f"row {step}" for step in steps],
        "day": np.datetime64("2024-01-01") + steps,
        "blank": np.full(30, np.nan),
        "y": saw(30, 3, 7),
    }
    model = plumbfit.fit(table, "y")
    assert list(model.coefficients) == ["year", "paid"]
    left_out = {name for found in model.findings if found.code == "left-out" for name in found.columns}
    assert left_out == {"customerID", "Order", "name", "day", "blank"}
    assert list(plumbfit.fit(table, "y", features="customerID").coefficients) == ["customerID"]


def test_numbers_and_derived_columns_can_be_categories(tmp_path):
    days = np.datetime64("2024-01-01") + np.arange(90)
    table = {"zip": 10 + saw(90, 1, 2), "day": days, "y": 5 * (np.arange(90) >= 60) + saw(90, 1, 2)}
    plumbfit.fit(
        table, "y", derive="month = month(day)", categorical="zip,month", output=tmp_path / "model.json"
    )
    model = plumbfit.load(tmp_path / "model.json")
    assert model.coefficients == pytest.approx({"zip=11": 1, "month=2": 0, "month=3": 5})
    assert model.predict({"zip": [11], "day": ["2025-03-09"]}) == pytest.approx([6])


def test_a_derived_column_is_replayed_and_judged(reference):
    table = pl.read_csv(reference / "tables" / "houses.txt", has_header=False, new_columns=list("sbfay"))
    model = plumbfit.fit(table.filter(pl.col("b") > 0), "y", derive="per_room = s / b", folds="loo")
    assert (model.derived.without, model.derived.with_them) == pytest.approx((22.3236648912, 21.8548939182))
    assert 0.05 < model.derived.p_value < 1
    whole = plumbfit.fit(
        reference / "tables" / "houses.txt", "column_5", derive="per_room = column_1 / column_2"
    )
    assert [found.line for found in whole.findings if found.code == "nonfinite"] == [24]


def test_a_useless_derived_column_seldom_seems_to_help_and_a_useful_one_does():
    helped = 0
    for seed in range(30):
        a, b, noise = np.random.default_rng(seed).normal(size=(3, 150))
        useless = plumbfit.fit({"a": a, "b": b, "y": a + noise}, "y", derive="ab = a * b").derived
        helped += useless.p_value < 0.05 and useless.with_them < useless.without
    assert helped <= 2
    assert "'ab' helped" in repr(
        plumbfit.fit({"a": a, "b": b, "y": 2 * a * b + noise}, "y", derive="ab = a * b")
    )


@pytest.mark.parametrize(
    ("derive", "message"),
    [
        (["r = y / x"], "derived from the target"),
        (["a = y + 1", "b = a * 2"], "derived from the target"),
        (["x = x + 1"], "give it a new name"),
        (["x = 1 + 1"], "already has a column"),
        (["b = a", "a = x"], "derive 'a' first"),
        (["r = x - mean(x)"], "mean"),
        (["r = xx * 2"], "Did you mean 'x'"),
    ],
)
def test_a_derivation_that_would_leak_or_mislead_is_refused(derive, message):
    with pytest.raises(InputError, match=message):
        plumbfit.fit({"x": [1, 2, 4], "y": [1, 3, 4]}, "y", derive=derive)


def test_a_log_target_predicts_means_in_the_targets_units():
    model = plumbfit.fit({"x": [0, 0, 1, 1], "y": [1, 9, 2, 18]}, "y", log_target=True)
    assert model.predict({"x": [0, 1]}) == pytest.approx([5, 10])
    with pytest.raises(InputError, match="0 or less on row 2"):
        plumbfit.fit({"x": [0, 1, 2], "y": [1, 0, 2]}, "y", log_target=True)


def test_rows_far_out_of_range_are_reported():
    model = plumbfit.fit({"x": [10, 20, 30], "y": [1, 2, 4]}, "y")
    assert not findings_on(model, {"x": [1, 39]})
    (finding,) = findings_on(model, {"x": [20, 300, -50]})
    assert (finding.code, finding.line, finding.columns) == ("out-of-range", 2, ("x",))


@pytest.mark.parametrize("options", [{}, {"penalty": "ridge", "scaler": "minmax"}], ids=str)
def test_many_levels_give_the_same_model_when_they_are_kept_sparse(options, monkeypatch):
    rng = np.random.default_rng(8)
    table = messy(8, 3000).assign(shop=[f"s{k}" if k else None for k in rng.integers(0, 200, 3000)])
    dense = plumbfit.fit(table, "y", weights="w", **options)
    monkeypatch.setattr("plumbfit.design.sparsity._WORTH_SPARSE", 0)
    built, sparse = [], Features.sparse
    monkeypatch.setattr(Features, "sparse", lambda self: built.append(self) or sparse(self))
    found = plumbfit.fit(table, "y", weights="w", **options)
    assert built
    assert found.scaled_coefficients == pytest.approx(dense.scaled_coefficients, abs=1e-10)
    assert found.cv.scores == pytest.approx(dense.cv.scores, rel=1e-9)


@pytest.mark.parametrize("penalty", ["none", "ridge"])
@pytest.mark.parametrize("constant", [[], ["same"]])
def test_a_category_of_only_rare_levels_is_explained_as_such(penalty, constant):
    table = messy(0, rows=600)[["size", "y"]].assign(pool=[*"aaabbbccc", *[None] * 591], same=1.0)
    model = plumbfit.fit(table[["size", "y", "pool", *constant]], target="y", penalty=penalty)
    (rare,) = (found for found in model.findings if found.code == "rare-levels")
    assert rare.message.startswith("Every level of 'pool' has fewer than 5 training rows")
    assert [
        name for found in model.findings if found.code == "constant" for name in found.columns
    ] == constant
    assert not any("more" in found.message for found in model.findings)


@pytest.mark.parametrize("junk", [-1.0, np.nan])
@pytest.mark.parametrize("log", [True, False])
def test_the_target_of_a_row_of_weight_0_raises_no_error_and_no_finding(junk, log):
    table = messy(1).assign(y=lambda own: np.exp(own.y / 9) if log else (own.y > 10) * 1.0)
    padded = pd.concat([table, table.dropna()[:3].assign(w=0.0, y=junk)])
    models = [plumbfit.fit(each, target="y", weights="w", log_target=log) for each in (table, padded)]
    assert models[1].findings == models[0].findings
    assert models[1].cv.scores == pytest.approx(models[0].cv.scores, rel=1e-9)
