from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

from plumbfit.findings import InputError
from plumbfit.tables import read_table

COLUMNS = {
    "size": [1.5, None, 3.0],
    "rooms": [1, 2, None],
    "city": ["b", None, "a"],
    "new": [True, None, False],
    "sold": [datetime(2024, 1, 2, 3), None, datetime(2024, 5, 6)],
}


@pytest.mark.parametrize(
    "make", [dict, pl.DataFrame, pl.LazyFrame, pd.DataFrame, lambda data: pd.DataFrame(data).convert_dtypes()]
)
def test_frames(plain, make):
    table = read_table(make(COLUMNS))
    assert plain(table) == COLUMNS
    assert (table.name, table.where(0), table.frame.shape) == ("the table", "row 1", (3, 5))


def test_parquet_without_the_index_of_pandas(tmp_path, plain):
    pd.DataFrame(COLUMNS, index=[5, 3, 9]).to_parquet(tmp_path / "data[1].bin")
    assert plain(read_table(tmp_path / "data[1].bin")) == COLUMNS


@pytest.mark.parametrize("make", [np.asarray, lambda x: pd.DataFrame(x, copy=False)])
def test_floats_are_not_copied(make):
    x = np.arange(12.0).reshape(4, 3)
    table = read_table(make(x))
    assert all(np.shares_memory(column.values, x) for column in table.columns(table.names))


def test_a_polars_column_is_not_copied():
    frame = pl.DataFrame({"x": np.arange(4.0)})
    assert np.shares_memory(read_table(frame).column("x").values, frame["x"].to_numpy())


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (pd.Series([2, None, 1], dtype="category"), ["2", None, "1"]),
        (pd.Series([1.125, "?", 2], dtype=object), [1.125, None, 2]),
        (pd.Series(pd.to_datetime(["2024-01-02 04:00+01:00"])), [datetime(2024, 1, 2, 3)]),
        (pl.Series([datetime(2024, 1, 2, 3, tzinfo=UTC)]), [datetime(2024, 1, 2, 3)]),
        (pl.Series([Decimal("0.1"), Decimal("25.461")]), [0.1, 25.461]),
        (pl.Series([timedelta(minutes=1.5)]), [90]),
        (np.array(["2024-01-02", "NaT"], dtype="datetime64[D]"), [datetime(2024, 1, 2), None]),
        (np.ma.masked_equal([1, 2], 2), [1, None]),
        ([date(2024, 1, 2)], [datetime(2024, 1, 2)]),
        ([np.float32(0.5), 2, None], [0.5, 2, None]),
        ([None, None], [None, None]),
    ],
)
def test_other_types(column, plain, cells, expected):
    assert plain(column(cells)) == expected


def test_names_that_polars_takes_for_patterns(plain):
    table = read_table(pl.DataFrame({"^a.*$": ["1,5", "2"], "*": ["x", "y"]}))
    assert plain(table) == {"^a.*$": [1.5, 2], "*": ["x", "y"]}
    assert table.frame.columns == ["^a.*$", "*"]


def test_a_nested_column_stops_only_itself(plain):
    table = read_table(pl.DataFrame({"x": [1.0], "tags": [["a"]]}))
    assert plain(table.column("x")) == [1]
    with pytest.raises(InputError, match=r"'tags' .*--drop"):
        table.column("tags")


@pytest.mark.parametrize(
    "form",
    [
        dict,
        pd.Series,
        lambda row: [row],
        lambda row: [pd.Series(row)],
        lambda row: row | {"age": pd.NA},
        lambda row: row | {"age": pd.NaT},
        lambda row: next(pd.DataFrame([row]).itertuples(index=False)),
    ],
)
def test_one_row_as_people_write_it(plain, form):
    row = {"size": 1.234, "town": "Natal", "age": None}
    assert plain(read_table(form(row))) == {name: [value] for name, value in row.items()}


@pytest.mark.parametrize(
    ("cells", "dtype"),
    [
        (["b", None, "a"], "string"),
        (["b", None, "a"], object),
        (["b", None, "a"], "category"),
        ([7, None, 2], "Int64"),
    ],
)
def test_a_long_pandas_column_is_read_as_a_short_one(plain, cells, dtype):
    frame = pd.DataFrame({"x": pd.Series(cells * 300, dtype=dtype)})
    assert plain(read_table(frame))["x"] == plain(read_table(frame[:3]))["x"] * 300 == cells * 300


@pytest.mark.parametrize(
    "form",
    [
        pd.DataFrame.to_dict,
        lambda frame: frame.to_records(index=False),
        lambda frame: list(frame.itertuples(index=False)),
        lambda frame: [row for _, row in frame.iterrows()],
        lambda frame: {name: list(cells) for name, cells in frame.convert_dtypes().items()},
    ],
)
def test_what_a_pandas_frame_turns_into(plain, form):
    columns = {"size": [1.234, None, 3.0], "city": ["b", None, "a"]}
    assert plain(read_table(form(pd.DataFrame(columns, index=[7, 2, 5])))) == columns


def test_rows_may_leave_names_out(plain):
    assert plain(read_table([{"a": 1}, {"b": "x", "a": 2}])) == {"a": [1, 2], "b": [None, "x"]}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"a": [1, 2], "b": [1]}, "'b' has 1 value"),
        ({"a": 1, "b": [2]}, "must be a list"),
        ({}, "no rows"),
        ([], "no rows"),
        ([{"a": 1}, 2], "a list of dicts"),
        (np.zeros(3), "2-D array"),
        (None, "Pass a path"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "both named"),
    ],
)
def test_bad_sources(source, message):
    with pytest.raises(InputError, match=message):
        read_table(source)
