import subprocess
import sys
from collections import Counter
from datetime import datetime

import pytest

from plumbfit.findings import InputError
from plumbfit.tables import ColumnFormat, ReadOptions, read_table

TRAINING = "Size;litres;zone;sold\n1,5;25.461;1;31/01/2024\n2,25;3.100;x;01/02/2024\n3;900;y;02/02/2024\n"


@pytest.fixture
def like(read):
    table = read(TRAINING)
    return [column.format for column in table.columns(table.names)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Size;litres\n2;1.250\n", {"Size": [2], "litres": [1250]}),
        ("Size,litres\n2.5,1.250\n", {"Size": [2.5], "litres": [1.25]}),
        ("zone,sold\n1.0,03/04/2024\n", {"zone": ["1"], "sold": [datetime(2024, 4, 3)]}),
        ("Size,zone,sold,id\n,,,7\n", {"Size": [None], "zone": [None], "sold": [None], "id": [7]}),
        ("size ,ZONE\n2,x\n", {"Size": [2], "zone": ["x"]}),
        ("New houses,May\nzone,note\nx,a\n", {"zone": ["x"], "note": ["a"]}),
    ],
)
def test_new_data_is_read_as_training_was(read, plain, like, text, expected):
    assert plain(read(text, like)) == expected


@pytest.mark.parametrize("text", ["1.5,x\n", "?,x\n", "unknown,x\n"])
def test_one_row_without_a_header(read, text):
    table = read(text, [ColumnFormat("column_1", "number"), ColumnFormat("column_2", "text")])
    assert (table.n_rows, table.has_header) == (1, False)


def test_numbers_where_training_had_dates(read, like):
    with pytest.raises(InputError, match="where training had dates"):
        read_table({"sold": [45000]}, like=like).column("sold")


def test_an_unknown_column_gets_the_nearest_name(read):
    with pytest.raises(InputError, match="Did you mean 'litres'"):
        read(TRAINING).column("liters")


def test_many_rows_typed_at_once(read, plain):
    table = read("a,b,c\n" + "1.5,x,3%\n" * 25_000)
    assert [set(cells) for cells in plain(table).values()] == [{1.5}, {"x"}, {0.03}]
    assert table.column("a") is table.columns(["a", "a"])[1]


@pytest.mark.parametrize("options", [{"decimal": ";"}, {"separator": "ab"}, {"date_order": "ymd"}])
def test_bad_options(options):
    with pytest.raises(InputError):
        ReadOptions(**options)


def test_reading_text_imports_nothing_heavy():
    script = (
        "import sys; from plumbfit.tables import read_table\n"
        "table = read_table('-'); table.columns(table.names)\n"
        "print(*{'pandas', 'pyarrow', 'scipy', 'sklearn', 'fastexcel'} & sys.modules.keys())"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=TRAINING.encode(), capture_output=True, check=True
    )
    assert done.stdout.split() == []


@pytest.mark.parametrize(
    ("name", "n_rows", "kinds", "column", "first"),
    [
        ("AmesHousing.txt", 2930, {"number": 39, "text": 43}, "SalePrice", 215000),
        ("Consumo_cerveja.csv", 365, {"number": 6, "date": 1}, "Consumo de cerveja (litros)", 25461),
        ("ENB2012_data.xlsx", 768, {"number": 10}, "Y1", 15.55),
        ("Telco-Customer-Churn.csv", 7043, {"number": 4, "text": 17}, "TotalCharges", 29.85),
        ("auto-mpg.data", 398, {"number": 8, "text": 1}, "column_5", 3504),
        ("california_housing.csv", 20640, {"number": 9, "text": 1}, "total_bedrooms", 129),
        ("houses.txt", 100, {"number": 5}, "column_5", 271.5),
        ("houses_to_rent.csv", 6080, {"number": 11, "text": 2}, "rentamount", 8000),
        ("inmet_salvador_2023.csv", 8760, {"number": 17, "text": 1, "date": 1}, "Hora UTC", "0000 UTC"),
        ("prostate.data", 97, {"number": 10}, "lpsa", -0.4307829),
        ("winequality-red.csv", 1599, {"number": 12}, "chlorides", 0.076),
    ],
)
def test_published_tables(reference, plain, name, n_rows, kinds, column, first):
    table = read_table(reference / "tables" / name)
    assert table.n_rows == table.frame.height == n_rows
    assert Counter(column.format.kind for column in table.columns(table.names)) == kinds
    assert plain(table.column(column))[0] == first
