import random
from fractions import Fraction

import polars as pl
import pytest

from plumbfit.findings import InputError
from plumbfit.tables import ColumnFormat
from plumbfit.tables.cells.numerals import parse_numerals


def spelled(rng, mark):
    """A random number in a random spelling, and its exact value."""
    whole, fraction = rng.randrange(10 ** rng.randint(1, 12)), str(rng.getrandbits(70))[: rng.randint(0, 20)]
    between = rng.choice(["", " ", "\N{NO-BREAK SPACE}", "'", "," if mark == "." else "."])
    text = f"{whole:,}".replace(",", between) + (mark + fraction if fraction else "")
    value = Fraction(f"{whole}.{fraction}0")
    unit = rng.choice(["{}", "{}%", "{} %", "${}", "R$ {}", "{} €", "{} kg", "{}e-7"])
    value /= 100 if "%" in unit else 10**7 if "e-7" in unit else 1
    sign = rng.choice(["{}", "+{}", "-{}", "\N{MINUS SIGN}{}", "({})"])
    return sign.format(unit.format(text)), value if sign in ("{}", "+{}") else -value


@pytest.mark.parametrize("mark", ".,")
def test_every_spelling_gives_the_correctly_rounded_float(mark):
    rng = random.Random(1)
    texts, values = zip(*(spelled(rng, mark) for _ in range(5000)), strict=True)
    assert parse_numerals(pl.Series(texts), mark).values.to_list() == [float(value) for value in values]


def test_random_text_is_a_number_only_if_python_agrees():
    rng = random.Random(2)
    texts = ["".join(rng.choices("0123456789.e+", k=rng.randint(1, 7))) for _ in range(5000)]

    def by_python(text):
        try:
            return float(text)
        except ValueError:
            return None

    assert parse_numerals(pl.Series(texts), ".").values.to_list() == [by_python(text) for text in texts]


@pytest.mark.parametrize(
    "text", ["1,23", "1,2345.6", "0,123", "1.2.3", "(5", "-(5)", "--5", "1-2", "3A", "1 2"]
)
def test_near_misses_are_not_numbers(text):
    assert parse_numerals(pl.Series([text]), ".").values.to_list() == [None]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "1,000", "7"], [1234.5, 1000, 7]),
        (["1.234,5", "1.000", ",9"], [1234.5, 1000, 0.9]),
        (["0,125", "1,500"], [0.125, 1.5]),
        (["12,34,567", "1,000"], [1234567, 1000]),
        (["5-", "(6)", "$-7", "8"], [-5, -6, -7, 8]),
        (["12.3%", "0", "100%"], [0.123, 0, 1]),
        (["\N{FULLWIDTH DIGIT ONE}\N{FULLWIDTH DIGIT TWO}", "3"], [12, 3]),
        (["1", " ", "N/A", "#DIV/0!", "None", "-", "?", "2"], [1, *[None] * 6, 2]),
        (["1", "inf", "-Infinity"], [1, float("inf"), -float("inf")]),
    ],
)
def test_columns_of_written_numbers(column, plain, cells, expected):
    assert plain(column(cells)) == expected


def test_an_ambiguous_column_follows_the_others_and_says_so(read, plain):
    text = 'heat,litres\n"27,3",25.461\n"24,82",30.814\n'
    litres = read(text).column("litres")
    assert plain(litres) == [25461, 30814]
    [finding] = litres.findings
    assert (finding.code, finding.severity, finding.line) == ("ambiguous-number", "warning", 2)
    assert "--decimal '.'" in finding.remedy

    overridden = read(text, decimal=".")
    assert plain(overridden) == {"heat": [27.3, 24.82], "litres": [25.461, 30.814]}
    assert overridden.column("litres").findings == ()


def test_three_decimals_among_other_decimals_need_no_remark(read, plain):
    table = read("a,b\n0.5,1.234\n1.5,2.345\n")
    assert (plain(table)["b"], table.column("b").findings) == ([1.234, 2.345], ())


def test_thousands_that_appear_late_are_not_taken_for_decimals(read, plain):
    assert plain(read("a;b\n" + "0,5;7\n" * 500 + "1,5;250.000\n"))["b"][-1] == 250000


def test_one_slip_does_not_turn_a_column_into_thousands(column, plain):
    typed = column([f"1.{n}" for n in range(100, 150)] + ["2,5"])
    assert (plain(typed)[0], plain(typed)[-1]) == (1.1, None)
    assert [finding.code for finding in typed.findings] == ["ambiguous-number", "stray-text"]


def test_two_conventions_in_a_column_stop_only_that_column(read, plain):
    table = read("a;b\n1.5;1\n2,5;2\n3,5;3\n")
    assert plain(table.column("b")) == [1, 2, 3]
    with pytest.raises(InputError, match=r"'1\.5' on line 2 .* '2,5' on line 3"):
        table.column("a")


def test_stray_words_are_missing_and_reported(column, plain):
    typed = column([*map(str, range(40)), "about 7", "3 million"])
    assert plain(typed) == [*range(40), None, None]
    assert [(finding.code, finding.line) for finding in typed.findings] == [("stray-text", 41)]


def test_a_common_note_among_measurements_is_missing(column):
    assert column([*map(str, range(30)), *["included"] * 20]).format.kind == "number"


@pytest.mark.parametrize("cells", [["1", "2", "3", "4+"] * 5, ["1Story", "2Story"], ["0100 UTC", "1300 UTC"]])
def test_labels_with_digits_stay_text(column, plain, cells):
    assert plain(column(cells)) == cells


def test_another_currency_is_not_added_up(column, plain):
    assert plain(column(["$5", "$6", "7", "€8"])) == [5, 6, 7, None]


def test_a_change_of_unit_since_training_is_a_warning(column):
    trained = column(["12%", "15%"]).format
    for cells in (["12"], [12.0], ["12 kg"]):
        assert [(found.code, found.severity) for found in column(cells, trained).findings] == [
            ("unit", "warning")
        ]
    assert column(["13%"], trained).findings == ()


@pytest.mark.parametrize(
    "cells", [["-9999", "1.5"], ["-9999.0", "1.5"], ["-9999,00", "1,5"], [-9999, 1.5], [-9999.0, 1.5]]
)
def test_a_missing_code_matches_by_value(column, plain, cells):
    assert plain(column(cells, missing=("-9999",))) == [None, 1.5]


def test_a_missing_code_matches_single_precision(column, plain):
    assert plain(column(pl.Series([-999.9, 2], dtype=pl.Float32), missing=("-999.9",))) == [None, 2]


@pytest.mark.parametrize("convert", [int, str])
def test_long_integers(column, plain, convert):
    serial = [2**60 + n for n in range(50)]
    assert plain(column([*map(convert, serial)])) == [*map(str, serial)]
    times = [1_700_000_000_123_456_789 + n * 10**9 for n in range(50)]
    rounded = column([*map(convert, times)])
    assert plain(rounded) == [*map(float, times)]
    assert [finding.code for finding in rounded.findings] == ["long-integers"]


def test_words_where_training_had_numbers(column, plain):
    trained = ColumnFormat("x", "number")
    assert plain(column(["included"], trained)) == [None]
    with pytest.raises(InputError, match="where training had numbers"):
        column(list("abcdef"), trained)
