import pytest


def test_levels_are_sorted_and_spelled_one_way(column):
    text = column(["Sa\N{COMBINING TILDE}o Paulo", "NA", " São\N{NO-BREAK SPACE}Paulo ", "None", "", None])
    assert (text.levels, text.codes.tolist()) == (("None", "São Paulo"), [1, -1, 1, 0, -1, -1])
    assert text.codes.dtype == "int32"


@pytest.mark.parametrize("cells", [["1", "20"], [1, 20], [1.0, 20.0], ["1.0", "20.00"], ["1,0", "20,0"]])
def test_a_category_matches_whatever_its_type(column, plain, cells):
    assert plain(column(cells, categorical=("x",))) == ["1", "20"]


@pytest.mark.parametrize("other", ["NATAL", "Natal.", "\N{FULLWIDTH LATIN CAPITAL LETTER N}atal"])
def test_levels_that_look_alike_stay_apart_and_are_reported(column, other):
    text = column(["Natal", "Rio", other])
    assert (len(text.levels), [found.code for found in text.findings]) == (3, ["similar-levels"])


def test_zeros_that_another_program_dropped_come_back(column, plain):
    trained = column(["02134", "94110"], categorical=("x",))
    assert plain(column([2134, None], trained.format)) == ["02134", None]


def test_a_missing_code_in_a_category(column, plain):
    assert plain(column([1.0, -9.0, float("nan")], categorical=("x",), missing=("-9.0",))) == [
        "1",
        None,
        None,
    ]


@pytest.mark.parametrize("cells", [["TRUE", "false", ""], [True, False, None]])
def test_booleans(column, plain, cells):
    assert (column(cells).format.kind, plain(column(cells))) == ("boolean", [1, 0, None])
    assert plain(column(cells, categorical=("x",))) == ["true", "false", None]


@pytest.mark.parametrize("cells", [["yes", "no"], ["true", "false", "maybe"]])
def test_other_answers_stay_text(column, plain, cells):
    assert plain(column(cells)) == cells
