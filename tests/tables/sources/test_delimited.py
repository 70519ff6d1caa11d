import csv
import gzip
import io
import itertools
import random
from datetime import datetime

import pytest

from plumbfit.findings import InputError
from plumbfit.tables import limits, read_table
from plumbfit.tables.sources import content, delimited

HOUSES = {
    "size": [1200.5, 980.25, None, 2100.75],
    "city": ["São Paulo", 'Rio, "RJ"', "Natal; RN", None],
    "sold": [datetime(2024, month, 10 + 2 * month) for month in (1, 2, 3, 4)],
    "price": [250000, -1800, 325000, 410500],
}


def saved(separator=",", end="\n", decimal=".", group="", date="%Y-%m-%d", above=(), pad=0, **dialect):
    def cell(value):
        if isinstance(value, int | float):
            return f"{value:,}".translate({ord(","): group, ord("."): decimal})
        return value.strftime(date) if isinstance(value, datetime) else value

    file = io.StringIO()
    rows = [list(HOUSES), *([*map(cell, row)] for row in zip(*HOUSES.values(), strict=True))]
    writer = csv.writer(file, delimiter=separator, lineterminator=end, **dialect)
    writer.writerows([*above, *(row + [""] * pad for row in rows)])
    return file.getvalue()


@pytest.mark.parametrize(("separator", "end"), list(itertools.product(",;\t|", ["\n", "\r\n", "\r"])))
@pytest.mark.parametrize(
    "form",
    [
        {},
        {"decimal": ",", "group": ".", "date": "%d.%m.%Y"},
        {"group": ",", "date": "%m/%d/%Y", "quoting": csv.QUOTE_ALL},
        {"above": [["Sales, first quarter"], []], "pad": 1},
        {"above": [["Sales", "", "", ""], ["Rows:", "4", "", ""], ["House", "", "Sale", ""]]},
    ],
)
def test_saved_forms_give_one_table(read, plain, separator, end, form):
    assert plain(read(saved(separator, end, **form))) == HOUSES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_encodings_and_gzip(read, plain, encoding, pack):
    assert plain(read(pack(saved().encode(encoding)))) == HOUSES


def test_standard_input(monkeypatch, plain):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(saved().encode())))
    assert plain(read_table("-")) == HOUSES


def test_a_file_left_on_disk_with_brackets_in_its_name(tmp_path, monkeypatch, plain):
    monkeypatch.setattr(content, "_HELD_BYTES", 10)
    (tmp_path / "sales[1].csv").write_bytes(saved().encode())
    assert plain(read_table(tmp_path / "sales[1].csv")) == HOUSES


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n1,2.5\n3,4\n\n\n",
        "\n\na,b\n\n1,2.5\n  \n,\n3,4",
        'a, b\n 1 , 2.5\n3, "4"\n',
        "a,b,\n1,2.5\n3,4,\n",
        "a,b\n1,2.5,\n3,4,\n",
        "a,,b\n1,,2.5\n3,,4\n",
        ",a,b\n7,1,2.5\n0,3,4\n",
        "Unnamed: 0,a,b\n0,1,2.5\n1,3,4\n",
        '"a" "b"\n"1" 1 2.5\n"2" 3 4\n',
        "  a     b\n  1   2.5\n  3\t4\n",
        "# a b\n1 2.5\n3 4\n",
        "# a,b\n1,2.5\n3,4\n",
        "# made by hand, in May\na,b\n1,2.5\n3,4\n",
        "sep=:\na:b\n1:2.5\n3:4\n",
        "Source,survey\n\na,b\n1,2.5\n3,4\n",
        "Rows,2\n\na,b\n1,2.5\n3,4\n",
        "a,b\n1,2.5\na,b\n3,4\n",
        "a,b\nm,kg\n1,2.5\n3,4\n",
        "a,b\n1,2.5\n3,4\nTotal,6.5\n",
    ],
)
def test_layouts(read, plain, text):
    assert plain(read(text)) == {"a": [1, 3], "b": [2.5, 4]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,5;2,5\n3,5;4\n", {"column_1": [1.5, 3.5], "column_2": [2.5, 4]}),
        ("?,x\n2,y\n3,z\n", {"column_1": [None, 2, 3], "column_2": ["x", "y", "z"]}),
        ("1,,\n2,3,4\n5,6,7\n", {"column_1": [1, 2, 5], "column_2": [None, 3, 6], "column_3": [None, 4, 7]}),
        ("Title,,\n1,2,3\n", {"column_1": [1], "column_2": [2], "column_3": [3]}),
        ("k,v,w\n,$,-\nx,1,2\ny,3,4\n", {"k": ["x", "y"], "v": [1, 3], "w": [2, 4]}),
        ("1\ta, b\n2\tc d\n", {"column_1": [1, 2], "column_2": ["a, b", "c d"]}),
        ("price\n1,5\n2,25\n", {"price": [1.5, 2.25]}),
        ("name\nAnn Lee\nBo Li\n", {"name": ["Ann Lee", "Bo Li"]}),
        ("tags,n\na;b,1\nc;d,2\n", {"tags": ["a;b", "c;d"], "n": [1, 2]}),
        ("land,2019,2020\nPeru,5,7\nChad,6,9\n", {"land": ["Peru", "Chad"], "2019": [5, 6], "2020": [7, 9]}),
        ("a,2019\n1.5,5\na,2019\n2.5,6\n3.5,7\n", {"a": [1.5, 2.5, 3.5], "2019": [5, 6, 7]}),
        ("ID3,y\n1,2\n", {"ID3": [1], "y": [2]}),
        ("x^2,y\n1,2\n", {"x^2": [1], "y": [2]}),
        ('inch,n\n5" nail,1\n6" nail,2\n', {"inch": ['5" nail', '6" nail'], "n": [1, 2]}),
        ("a,b\n0.5,1\nNA,NA\n", {"a": [0.5, None], "b": [1, None]}),
        (",a\nx,1\ny,2\n", {"column_1": ["x", "y"], "a": [1, 2]}),
        ("k,v\nx,unknown\ny,1\nz,2\n", {"k": ["x", "y", "z"], "v": [None, 1, 2]}),
    ],
)
def test_tables_that_invite_a_misreading(read, plain, text, expected):
    assert plain(read(text)) == expected


def test_rows_of_stray_words_below_the_header_are_not_lost(read):
    assert read("k,v\n" + "".join(f"{key},unknown\n" for key in "ab") + "c,1\n" * 60).n_rows == 62


def test_options_override(read, plain):
    assert read("1,2\n3,4\n", header=True).names == ("1", "2")
    assert read("a,b\nc,d\n", header=False).n_rows == 2
    assert plain(read("1,5\n2,5\n", separator="semicolon")) == {"column_1": [1.5, 2.5]}
    assert plain(read("город,n\nПляж,1\n".encode("cp1251"), encoding="cp1251"))["город"] == ["Пляж"]


def test_types_that_change_late(read, plain):
    table = plain(read("a,b,c\n" + "1,2,\n" * 3000 + "1.5,oops,word\n"))
    assert [cells[-1] for cells in table.values()] == [1.5, None, "word"]


@pytest.mark.parametrize("keeps_empty_rows", [False, True])
def test_a_late_point_among_decimal_commas_sets_thousands_apart(read, plain, keeps_empty_rows):
    text = "a.m;b;note\n" + "1,5;2,25;x.y\n" * 300 + "1.234;NA;z\n"
    assert [cells[-2:] for cells in plain(read(text, keeps_empty_rows=keeps_empty_rows)).values()] == [
        [1.5, 1234],
        [2.25, None],
        ["x.y", "z"],
    ]


@pytest.mark.parametrize(
    ("late", "expected"), [(["01"] * 50, {"1", "2", "01"}), (["01"], {1, 2}), (["03"] * 50, {1, 2, 3})]
)
def test_labels_that_differ_by_a_zero_do_not_merge(read, plain, late, expected):
    table = read("x,label\n" + "".join(f"0.5,{label}\n" for label in ["1", "2"] * 150 + late))
    assert set(plain(table)["label"]) == expected


def test_lines_count_titles_blanks_and_breaks_in_cells(read):
    table = read('Title\n\na,b\n1,"x\ny"\n\n2,\n3,z\n')
    assert [table.line(row) for row in range(3)] == [4, 7, 8]
    assert table.where(1) == "line 7"
    assert table.description == "comma-separated text, UTF-8, header on line 3"


def test_the_frame_has_the_cells_as_written(read):
    table = read("id,x\n007,1.50\n\n008,NA\n")
    table.columns(table.names)
    assert table.frame.rows() == [("007", "1.50"), ("008", "NA")]


@pytest.mark.parametrize("n_before", [2, 500])
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1,2", "Line {} .* 2 fields where the table has 3"),
        ("1", "Line {} .* 1 field "),
        ("1,2,3,4", "Line {} .* 4 fields"),
        ('1,"2,3', "quote that opens on line {} "),
        ('1,"2"x,3', "quote that opens on line {} "),
    ],
)
def test_a_broken_line_is_named(read, n_before, line, message):
    with pytest.raises(InputError, match=message.format(n_before + 2)):
        read("a,b,c\n" + "1,2.5,3\n" * n_before + line + "\n4,5,6\n")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b" \n\n,,\n", "empty"),
        (b"a,b\n", "no rows"),
        (b"a,b,a\n1,2,3\n", "Columns 1 and 3 .* both named 'a'"),
        (b"a,b\n1,2,5\n2,3,5\n", "Line 2 .* 3 fields"),
        (b"a,b,c,d,e\n1,2\n3,4\n", "Line 2 .* 2 fields"),
        (b'"a,b\n1,2\n', "line 1 "),
        (bytes(range(256)) * 4, "bytes that text does not"),
        (gzip.compress(b"a,b\n1,2\n" * 50)[:-12], "cut short"),
        (b"PAR1" + bytes(50), "Parquet"),
        (b"PK\x03\x04" + bytes(50), "workbook"),
    ],
)
def test_bad_files(read, data, message):
    with pytest.raises(InputError, match=message):
        read(data)


def test_bad_paths_and_encodings(read, tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="folder"):
        read_table(tmp_path)
    with pytest.raises(InputError, match=r"line 3 .* as utf-8"):
        read(b"a,b\n1,x\n2,\xe9\n", encoding="utf-8")
    with pytest.raises(InputError, match="not known"):
        read("a\n1\n", encoding="klingon")


def test_limits(read, monkeypatch):
    with pytest.raises(InputError, match=r"line 302 .* longer than the limit"):
        read("a,b\n" + "1,x\n" * 300 + "2," + "x" * (limits.MAX_CELL_CHARACTERS + 1))
    with pytest.raises(InputError, match="100,001 columns"):
        read("1," * limits.MAX_COLUMNS + "1\n")
    monkeypatch.setattr(limits, "MAX_DECOMPRESSED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more"):
        read(gzip.compress(b"1,2\n" * 1000))


def test_the_quick_reader_never_differs_from_the_strict_one(read, plain, monkeypatch):
    rng = random.Random(4)
    pieces = [
        ",",
        ",",
        "\n",
        "\n",
        "\r\n",
        "\r",
        '"',
        '""',
        '"x,\ny"',
        " ",
        "1",
        "2.5",
        "NA",
        "x",
        "1,x,2.5\n",
    ]

    def outcome(text):
        try:
            table = read(text, separator=",", header=True)
            return plain(table), [table.line(row) for row in range(table.n_rows)], table.frame.height
        except InputError as error:
            return str(error).partition(".csv")[2]

    texts = ["a,b,c\n1,x,2.5\n" + "".join(rng.choices(pieces, k=rng.randint(1, 8))) for _ in range(150)]
    quick = [outcome(text) for text in texts]
    monkeypatch.setattr(delimited, "read_quickly", lambda *_, **__: None)
    assert dict(zip(texts, quick, strict=True)) == {text: outcome(text) for text in texts}
