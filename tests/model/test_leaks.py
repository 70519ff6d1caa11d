"""Groups, time, twins and copies of the target."""

import numpy as np
import polars as pl
import pytest
from oracles import codes, correlated, plain_refit

import plumbfit
from plumbfit import InputError
from plumbfit.rows import Rows
from plumbfit.validation.schemes import ByGroup, ByTime


def table_of(seed, rows=60):
    x, y = correlated(np.random.default_rng(seed), rows, 2)
    return pl.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": y}), x, y


def rows_with(groups=None, times=None):
    count = len(times if groups is None else groups)
    groups = None if groups is None else groups.astype(np.uint64)
    return Rows(np.zeros((count, 1)), np.zeros(count), None, [], range(count), groups=groups, times=times)


def splits_and_inner_splits(scheme, rows, folds):
    for split in scheme.folds(rows, folds):
        yield split.train.rows.index, split.test.rows.index, True
        for inner in split.inner():
            assert set(inner.test.rows.index) | set(inner.train.rows.index) <= set(split.train.rows.index)
            yield inner.train.rows.index, inner.test.rows.index, False


@pytest.mark.parametrize("folds", [2, 3, 5, 20])
@pytest.mark.parametrize("seed", range(3))
def test_no_group_and_no_future_row_crosses_a_split(folds, seed):
    rng = np.random.default_rng(seed)
    groups, times = rng.integers(0, 40, 400), rng.integers(0, 150, 400).astype(float) ** 2
    for train, test, _ in splits_and_inner_splits(ByGroup(seed), rows_with(groups), folds):
        assert not set(groups[train]) & set(groups[test])
    for train, test, _ in splits_and_inner_splits(ByTime(seed), rows_with(times=times), folds):
        assert times[train].max() < times[test].min()


def test_grouped_folds_are_close_to_equal():
    groups = np.repeat(np.arange(30), np.arange(1, 31))
    sizes = [
        len(test) for _, test, outer in splits_and_inner_splits(ByGroup(0), rows_with(groups), 5) if outer
    ]
    assert np.ptp(sizes) <= 4


def test_with_as_many_folds_as_groups_each_group_is_one():
    (table, x, y), groups = table_of(0), np.arange(60) % 4
    errors = [plain_refit(x[groups != k], y[groups != k])(x[groups == k]) - y[groups == k] for k in range(4)]
    model = plumbfit.fit(table.with_columns(site=pl.Series([f"s{k}" for k in groups])), "y", groups="site")
    assert model.cv.scores["rmse"] == pytest.approx(np.mean(np.square(errors)) ** 0.5, rel=1e-10)
    assert list(model.coefficients) == ["a", "b"]


def test_time_folds_train_on_the_past_whatever_the_row_order():
    table, x, y = table_of(1)
    errors = [
        plain_refit(x[:end], y[:end])(x[end : end + 10]) - y[end : end + 10] for end in range(10, 60, 10)
    ]
    shuffled = table.with_columns(day=np.datetime64("2024-01-01") + np.arange(60)).sample(
        60, shuffle=True, seed=0
    )
    model = plumbfit.fit(shuffled, "y", time="day")
    assert (model.cv.rows, model.rows) == (50, 60)
    assert model.cv.scores["rmse"] == pytest.approx(np.mean(np.square(errors)) ** 0.5, rel=1e-10)


def test_a_test_share_keeps_groups_whole_and_comes_last_in_time():
    groups = np.arange(100) // 5
    rows = rows_with(groups, np.arange(100.0))
    train, test = ByGroup(0).split_off(rows, 0.2)
    assert (len(test), set(groups[train.index]) & set(groups[test.index])) == (20, set())
    train, test = ByTime(0, grouped=True).split_off(rows, 0.22)
    assert (list(test.index), list(train.index)) == (list(range(78, 100)), list(range(75)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": "g", "folds": 3}, "2 groups cannot fill 3 folds"),
        ({"groups": "gap"}, "missing on row 2"),
        ({"time": "g"}, "holds text"),
    ],
)
def test_folds_that_cannot_be_made_are_refused(options, message):
    table = {"x": [1, 2, 3, 5], "g": list("aabb"), "gap": [1, None, 2, 2], "y": [1, 2, 4, 5]}
    with pytest.raises(InputError, match=message):
        plumbfit.fit(table, "y", features="x", **options)


def test_twins_are_reported_only_across_a_split():
    table = table_of(2)[0].with_columns(kind=pl.Series(["p", "q", None] * 20))
    assert "duplicates" not in codes(plumbfit.fit(table, "y").findings)
    doubled = pl.concat([table.with_row_index("house"), table.with_row_index("house")[:20]])
    assert "duplicates" in codes(plumbfit.fit(doubled, "y", drop="house").findings)
    assert "duplicates" not in codes(plumbfit.fit(doubled, "y", groups="house").findings)
    (finding,) = (
        found
        for found in plumbfit.fit(table[:50], "y", test=table[47:]).findings
        if found.code == "duplicates"
    )
    assert finding.message.startswith("3 test rows")


@pytest.mark.parametrize(
    "copy",
    [lambda y, noise: 1.2 * y + 0.01 * noise, lambda y, noise: np.exp(y), lambda y, noise: -1e200 * y],
)
def test_a_near_copy_of_the_target_is_named(copy):
    table, _, y = table_of(3)
    assert "target-copy" not in codes(plumbfit.fit(table, "y").findings)
    model = plumbfit.fit(table.with_columns(leak=copy(y, np.random.default_rng(0).normal(size=60))), "y")
    assert [found.columns for found in model.findings if found.code == "target-copy"] == [("leak",)]


def test_a_total_that_contains_the_target_is_named():
    rng = np.random.default_rng(4)
    rent, fees, rooms = rng.normal(1000, 100, 200), rng.normal(500, 300, 200), rng.normal(size=200)
    for rounding in (0, 5):
        table = {
            "rooms": rooms,
            "fees": fees,
            "total": rent + fees + rounding * rng.normal(size=200),
            "rent": rent,
        }
        (finding,) = plumbfit.fit(table, "rent").findings
        assert (finding.code, set(finding.columns)) == ("target-copy", {"total", "fees"})


@pytest.mark.parametrize("rule", ["groups", "time"])
def test_a_test_file_that_breaks_the_rule_is_reported(rule):
    table = table_of(5)[0].with_columns(k=np.arange(60) // 5)
    assert "overlap" not in codes(plumbfit.fit(table[:40], "y", test=table[40:], **{rule: "k"}).findings)
    assert "overlap" in codes(plumbfit.fit(table[:42], "y", test=table[42:], **{rule: "k"}).findings)
    assert plumbfit.fit(table[:42], "y", test=table[42:].drop("k"), **{rule: "k"}).test.rows == 18


def test_a_column_that_is_filled_for_one_class_only_is_named():
    table, x, y = table_of(6)
    table = table.with_columns(y=y > 5, refund=np.where(y > 5, x[:, 0], np.nan))
    assert ("refund",) in [
        found.columns for found in plumbfit.fit(table, "y").findings if found.code == "target-copy"
    ]


def test_what_the_target_is_derived_from_is_left_out_unless_asked_for():
    table = table_of(7)[0]
    assert list(plumbfit.fit(table, "z", derive="z = y * a").coefficients) == ["b"]
    assert list(plumbfit.fit(table, "z", derive="z = y * a", features="a,b").coefficients) == ["a", "b"]
