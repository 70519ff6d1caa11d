from pathlib import Path

import numpy as np
import polars as pl
import pytest
from oracles import scaled

from plumbfit.tables import read_table

TRAIN = "id,size,town,same,price\n1,10,=cmd(),7.1,100\n2,,b,7.1,200\n3,30,b,7.1,300\n4,80,a,7.1,350\n"
TEST = "Size;same;town;id\n1000,5;8,1;a;5\n"


@pytest.fixture(autouse=True)
def _files(run):
    Path("train.csv").write_text(TRAIN)
    Path("test.csv").write_text(TEST)


@pytest.mark.parametrize("scaler", ["zscore", "minmax", "robust"])
def test_only_the_first_file_teaches(run, scaler):
    run(f"scale train.csv test.csv -o out --drop price --scaler {scaler}")
    train, test, scale = (
        pl.read_csv("out/train.csv"),
        pl.read_csv("out/test.csv"),
        scaled(np.array([10.0, 30, 80]), scaler),
    )
    assert train["size"].to_list() == pytest.approx([scale(10), None, scale(30), scale(80)])
    assert test.row(0) == pytest.approx((scale(1000.5), 1.0, "a", 5))
    assert train.drop("size").row(0) == (1, "'=cmd()", 0.0, 100)


def test_the_saved_scaling_can_be_reused_and_undone(run):
    table = pl.read_csv("houses.csv")
    table.write_parquet("later.parquet")
    run("scale houses.csv -o out --derive 'root = sqrt(size)'")
    run("scale later.parquet --using out/scaling.json -o more")
    assert pl.read_parquet("more/later.parquet").equals(pl.read_csv("out/houses.csv"))
    run("scale out/houses.csv --undo out/scaling.json -o back")
    expected = table.with_columns(root=pl.col("size").sqrt()).to_numpy()
    assert pl.read_csv("back/houses.csv").to_numpy() == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train.csv -o .", "also an input"),
        (". -o .", "rows twice"),
        ("train.csv ./train.csv -o out", "both be written"),
        ("train.csv test.csv -o out", "no column 'price' in test.csv"),
        ("train.csv -o houses.csv", "takes a folder"),
        ("train.csv --features town -o out", "no column of numbers"),
        ("train.csv --undo houses.csv -o out", "not a plumbfit scaling"),
    ],
)
def test_bad_input_writes_nothing(run, arguments, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in run(f"scale {arguments}", status=2).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_parquet_parts_of_different_types_keep_their_values(run):
    Path("parts").mkdir()
    first = {"x": [1, 2, 4], "y": [1, 2, 2**53 + 1], "price": [1, 2, 3], "note": [None] * 3}
    second = first | {"price": [129.22, 1, 2], "note": ["a", None, "b"]}
    pl.DataFrame(first).write_parquet("parts/1.parquet")
    pl.DataFrame(second, strict=False).write_parquet("parts/2.parquet")
    run("scale parts/*.parquet -o out --features x")
    written = pl.read_parquet("out/parts.parquet").drop("x").to_dict(as_series=False)
    assert written == {name: first[name] + second[name] for name in written}
    pl.DataFrame(first | {"y": [0.5] * 3}).write_parquet("parts/3.parquet")
    assert "'y' is of type Int64" in run("scale parts/*.parquet -o more --features x", status=2).stderr


def test_copied_numbers_read_back_the_same(run):
    Path("comma.csv").write_text("x;y;z;note\n1,5;1,234;1.234 €;a,1\n2,5;2,345;2.000,5 €;b\n4;3,456;-;c\n")
    run("scale comma.csv -o out --target y --drop z")
    before, after = read_table("comma.csv"), read_table("out/comma.csv")
    for name in "yz":
        np.testing.assert_array_equal(after.column(name).values, before.column(name).values)
    assert after.frame["note"][0] == "a,1"


def test_categories_are_copied_as_they_are_spelled(run):
    Path("codes.csv").write_text("x;code\n1,5;1,2\n2,5;3,10\n4;1,2\n")
    run("scale codes.csv -o out --categorical code")
    run("scale codes.csv --using out/scaling.json -o more")
    run("scale out/codes.csv --undo out/scaling.json -o back")
    for folder in ("out", "more", "back"):
        assert pl.read_csv(f"{folder}/codes.csv")["code"].to_list() == ["1,2", "3,10", "1,2"]


def test_a_value_that_would_overflow_is_refused(run):
    Path("small.csv").write_text("x\n1e-9\n2.5e-9\n4e-9\n")
    Path("huge.csv").write_text("x\n1e308\n")
    assert "too large to scale on line 2" in run("scale small.csv huge.csv -o out", status=2).stderr


def test_undoing_takes_off_the_spreadsheet_guard(run):
    Path("signs.csv").write_text("+x,@test\n1,+ve\n2,'quoted\n3,\n")
    run("scale signs.csv -o out")
    run("scale out/signs.csv --undo out/scaling.json -o back")
    assert pl.read_csv("back/signs.csv").equals(pl.read_csv("signs.csv").cast({"+x": pl.Float64}))


def test_undo_finds_a_column_whose_control_characters_were_spelled_out(run):
    Path("odd.csv").write_text("a\x1b[0m,b\n1,2\n3,5\n")
    run("scale odd.csv -o out")
    run("scale out/odd.csv --undo out/scaling.json -o back")
    assert pl.read_csv("back/odd.csv").rows() == [(1, 2), (3, 5)]
