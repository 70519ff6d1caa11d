import numpy as np
import polars as pl
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVR

import plumbfit

ROWS = 40
RNG = np.random.default_rng(0)
A, B, NOISE = RNG.uniform(10, 20, (3, ROWS))
TIDY = pl.DataFrame({"a": A, "b": B * 1000, "y": A + B + NOISE})
WILD = TIDY.with_columns(a=np.append(A[:-2], [1000, -500]))


def columns(diagnosis):
    return {column.name: column for column in diagnosis.columns}


def codes(diagnosis):
    return {finding.code: finding for finding in diagnosis.findings}


def test_statistics_match_numpy_on_repeated_rows():
    counts = np.arange(ROWS) % 3
    spread = columns(plumbfit.diagnose(TIDY.with_columns(w=counts), "y", weights="w"))["a"].spread
    a = A.repeat(counts)
    found = spread.mean, spread.std, spread.low, spread.median, spread.high, spread.outliers, spread.room
    assert found == pytest.approx((a.mean(), a.std(), a.min(), np.median(a), a.max(), 0, 1))


def test_gaps_constants_copies_and_categories_are_told_apart():
    data = TIDY.with_columns(
        gappy=np.where(np.arange(ROWS) % 4, NOISE**2, np.nan),
        same=pl.lit(1413.71),
        twice=2 * A + 1,
        kind=pl.Series(["p", "q", "r", "p", None] * 8),
    )
    found = columns(plumbfit.diagnose(data, "y"))
    assert {name: each.missing for name, each in found.items() if each.missing} == {
        "gappy": 0.25,
        "kind": 0.2,
    }
    assert [name for name, each in found.items() if each.constant] == ["same"]
    assert [name for name, each in found.items() if each.redundant] == ["a", "twice"]
    assert (found["kind"].levels, found["kind"].spread) == (3, None)


def test_a_value_that_equals_the_mean_is_not_a_gap():
    (column,) = plumbfit.diagnose({"x": [1, 2, 3, None], "y": [1, 5, 4, 3]}, "y").columns
    assert column.missing == 0.25


def test_outliers_and_the_room_that_they_leave():
    diagnosis = plumbfit.diagnose(WILD, "y")
    spread = columns(diagnosis)["a"].spread
    assert (spread.outliers, spread.room) == (2, pytest.approx(np.ptp(A[:-2]) / 1500))
    finding = codes(diagnosis)["outlier"]
    assert (finding.severity, finding.columns) == ("warning", ("a",))
    assert "2 outliers, out to 1000" in finding.message


def test_gaps_neither_make_outliers_nor_count_as_them():
    gappy = np.where(np.arange(ROWS) % 2, np.nan, A)
    assert "outlier" not in codes(plumbfit.diagnose(TIDY.with_columns(a=gappy), "y"))
    gappy[0] = 1e6
    spread = columns(plumbfit.diagnose(TIDY.with_columns(a=gappy), "y"))["a"].spread
    assert (spread.outliers, spread.median) == (1, np.nanmedian(gappy))


def test_a_rare_flag_is_no_outlier():
    data = TIDY.with_columns(flag=np.arange(ROWS) == 3)
    assert "outlier" not in codes(plumbfit.diagnose(data, "y"))


@pytest.mark.parametrize(
    ("data", "kind", "scaler", "unscaled"),
    [
        (TIDY, None, "zscore", True),
        (TIDY, "k-NN", "zscore", True),
        (WILD, "k-NN", "robust", False),
        (TIDY, "ols", "zscore", False),
        (TIDY, "tree", "none", False),
        (TIDY, RandomForestRegressor(), "none", False),
        (TIDY, make_pipeline(SVR()), "zscore", True),
    ],
)
def test_the_recommendation_fits_the_model_and_the_table(data, kind, scaler, unscaled):
    diagnosis = plumbfit.diagnose(data, "y", for_=kind)
    assert (diagnosis.recommendation.scaler, "unscaled" in codes(diagnosis)) == (scaler, unscaled)


def test_the_option_is_also_known_by_its_own_name():
    assert plumbfit.diagnose(TIDY, "y", **{"for": "svm"}).recommendation.kind == "svm"


@pytest.mark.parametrize(
    ("name", "target"), [("AmesHousing.txt", "SalePrice"), ("Telco-Customer-Churn.csv", "Churn")]
)
def test_real_tables(reference, name, target):
    path = reference / "tables" / name
    diagnosis = plumbfit.diagnose(path, target)
    raw = pl.read_csv(path, separator="\t" if name.endswith("txt") else ",", infer_schema=False)
    for column in diagnosis.columns:
        gaps = raw[column.name].fill_null("").str.strip_chars().is_in(["", "NA"])
        assert column.missing == pytest.approx(gaps.mean()), column.name
    assert diagnosis.recommendation.scaler == "zscore"
