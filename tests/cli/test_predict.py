import io
from pathlib import Path

import polars as pl
import pytest

import plumbfit


@pytest.fixture(autouse=True)
def _model(run):
    run("fit houses.csv --target price -o model.json")


def test_the_rows_come_back_in_order_with_exact_predictions(run):
    run("predict model.json houses.csv -o out.csv")
    written = pl.read_csv("out.csv")
    assert written.drop("prediction").equals(pl.read_csv("houses.csv"))
    assert (written["prediction"].to_numpy() == plumbfit.load("model.json").predict("houses.csv")).all()
    assert run("predict model.json houses.csv").stdout == Path("out.csv").read_text()


def test_order_and_extra_columns_do_not_matter_and_none_is_lost(run):
    Path("new.csv").write_text("age,prediction,floors,bedrooms,size\n10,mine,1,3,1500\n")
    (row,) = pl.read_csv(io.StringIO(run("predict model.json new.csv").stdout)).to_dicts()
    model = plumbfit.load("model.json")
    assert row["prediction"] == pytest.approx(
        model.intercept + sum(row[k] * v for k, v in model.coefficients.items())
    )
    assert row["prediction_input"] == "mine"


def test_without_a_header_a_missing_column_cannot_shift_the_others(run):
    table = pl.read_csv("houses.csv")
    table.write_csv("train.csv", include_header=False)
    table.drop("price").write_csv("no_price.csv", include_header=False)
    table.drop("size").write_csv("no_size.csv", include_header=False)
    run("fit train.csv --target column_5 -o last.json")
    run("predict last.json no_price.csv")
    run("fit train.csv --target column_1 --features column_2 -o first.json")
    assert "no header" in run("predict first.json no_size.csv", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.json houses.csv", "Cannot read the model absent.json"),
        ("houses.csv model.json", "not a plumbfit model"),
        ("model.json renamed.csv -o out.csv", "Did you mean 'bedroom'?"),
        ("model.json houses.csv -o houses.csv", "also an input"),
        ("model.json houses.csv -o model.json", "also an input"),
    ],
)
def test_bad_input_gets_one_message_and_changes_no_file(run, arguments, message):
    Path("renamed.csv").write_text(Path("houses.csv").read_text().replace("bedrooms", "bedroom"))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in run(f"predict {arguments}", status=2).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("size,b\n,\n1,2\n,\n\n3,4\nNA,NA\n,\n\n", [None, 1, None, 3, None]),
        ("size,b\r1,2\r,\r\r3,4\r,\r", [1, None, 3]),
        ("size\n\n1\n\n3\n\n\n", [None, 1, None, 3]),
        ("size\n1\n\n3\n\n\n", [1, None, 3]),
        (",size\n0,1\n,\n2,3\n", [1, None, 3]),
    ],
)
def test_an_empty_row_among_the_data_keeps_its_place(run, text, sizes):
    run("fit houses.csv --target price --features size -o one.json")
    Path("new.csv").write_text(text, newline="")
    written = pl.read_csv(io.StringIO(run("predict one.json new.csv").stdout))
    assert written["prediction"].to_list() == list(plumbfit.load("one.json").predict({"size": sizes}))
    assert "column_1" not in written.columns


@pytest.mark.parametrize("name", ["out.xlsx", "out.parquet", "out.csv.GZ"])
def test_csv_is_not_written_under_the_name_of_another_format(run, name):
    assert "written as CSV" in run(f"predict model.json houses.csv -o {name}", status=2).stderr
    assert not Path(name).exists()


def test_a_model_and_a_table_in_each_others_place(run):
    assert "`plumbfit fit -o`" in run("predict houses.csv model.json", status=2).stderr
    Path("rows").write_text('[{"size": 1, "age": 2}]')
    for name in ("model.json", "rows"):
        assert "it is JSON" in run(f"predict model.json {name}", status=2).stderr


def test_a_dash_for_the_output_is_standard_output(run):
    run("fit houses.csv --target price -o m.json")
    assert run("predict m.json houses.csv -o -").stdout == run("predict m.json houses.csv").stdout
