import contextlib
import math
import operator
import pickle
import random

import pytest

from plumbfit.findings import InputError
from plumbfit.tables import ReadOptions, limits, parse_derivation, read_table


@pytest.fixture(scope="module")
def table():
    columns = {
        "a": [2, 3, None],
        "b": [4, 0, 1],
        "floor area": [10, 20, 30],
        "class": ["x^y", "z", None],
        "zip": ["02134", "94110", "02134"],
        "sold": ["2024-03-01 18:00", "2023-12-31", None],
        "built": ["2024-02-28", "2023-01-01", "2020-01-01"],
    }
    return read_table(columns, ReadOptions(categorical=("zip",)))


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("2 * a^2 + 1", [9, 19, None]),
        ("-a^2", [-4, -9, None]),
        ("2^3^2", [512] * 3),
        ("a^0", [1, 1, None]),
        ("`floor area` / 10", [1, 2, 3]),
        ("sqrt(b) + abs(-1) + log(exp(1))", [4, 2, 3]),
        ("max(a, b, 3.5)", [4, 3.5, None]),
        ("round(b / 3, 1)", [1.3, 0, 0.3]),
        ("1 < a <= 2", [1, 0, None]),
        ("a > 2 or b == 1", [0, 1, 1]),
        ("a > 1 and not b", [0, 1, 0]),
        ("a > 1 and b", [1, 0, None]),
        ("class == 'x^y'", [1, 0, None]),
        ("class not in ('z', 'w')", [1, 0, None]),
        ("zip == 2134", [1, 0, 1]),
        ("class != zip", [1, 1, None]),
        ("a / b if b != 0 else 0", [0.5, 0, None]),
        ("is_missing(a) + is_missing(class) + is_missing(sold)", [0, 0, 3]),
        ("year(sold) * 100 + month(sold)", [202403, 202312, None]),
        ("weekday(sold) + hour(sold)", [22, 6, None]),
        ("sold - built", [2.75, 364, None]),
        ("built >= '2023-01-01'", [1, 1, 0]),
    ],
)
def test_values(table, plain, expression, expected):
    column = parse_derivation(f"new = {expression}").evaluate(table, {})
    assert (plain(column), column.findings) == (expected, ())


def test_names_inputs_and_earlier_columns(table, plain):
    first, second = parse_derivation("`b=2` = b * 2"), parse_derivation(" per room=`b=2` + log(b + 1) * 0 ")
    assert (second.name, second.inputs) == ("per room", ("b=2", "b"))
    assert plain(second.evaluate(table, {first.name: first.evaluate(table, {})})) == [8, 0, 2]
    assert pickle.loads(pickle.dumps(second)) == parse_derivation(second.text)


@pytest.mark.parametrize("expression", ["a / b", "a / b > 1", "1 / (a / b)", "log(b) + a", "sqrt(b - 1) * a"])
def test_no_finite_answer_is_missing_and_reported(table, plain, expression):
    column = parse_derivation(f"new = {expression}").evaluate(table, {})
    [finding] = column.findings
    assert plain(column)[1:] == [None, None]
    assert (finding.code, finding.line) == ("nonfinite", 2)
    assert "1 row " in finding.message


def test_a_tower_of_powers_ends_at_once(table, plain):
    assert plain(parse_derivation("new = 9**9**9**9").evaluate(table, {})) == [None] * 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a + b", "NAME = EXPRESSION"),
        ("a == b", "NAME = EXPRESSION"),
        ("x = a - mean(a)", "leak"),
        ("x = a / max(a)", "leak"),
        ("x = a - a.mean()", "leak"),
        ("x = sqr(a)", "Did you mean 'sqrt'"),
        ("x = sqrt(a, b)", "cannot take 2 arguments"),
        ("x = open('data.csv')", "no function 'open'"),
        ("x = a.real", "cannot stand there"),
        ("x = a[0]", "only arithmetic"),
        ("x = log(*a)", "only arithmetic"),
        ("x = a = 1", "Compare with =="),
        ("x = floor area", "backticks"),
        ("x = flor_area", "Did you mean 'floor area'"),
        ("x = class * 2", "holds text"),
        ("x = class < 'z'", "no order"),
        ("x = sold + 1", "holds dates"),
        ("x = year(a)", "date is needed"),
        ("x = sold > 'soon'", "not a date"),
        ("x = 'a'", "is text"),
        pytest.param("x = " + "(" * 500 + "a" + ")" * 500, "deeper than", id="brackets"),
        pytest.param("x = " + "-" * 9000 + "a", "deeper than", id="signs"),
        pytest.param("x = " + "a+" * limits.MAX_EXPRESSION_DEPTH + "a", "deeper than", id="terms"),
        pytest.param("x = year('\udc80')", "not text", id="bytes"),
        pytest.param("x = " + "1" * limits.MAX_EXPRESSION_CHARACTERS, "longer than", id="length"),
    ],
)
def test_refusals(table, text, message):
    with pytest.raises(InputError, match=message):
        parse_derivation(text).evaluate(table, {})


def random_expression(rng, depth):
    """Text with only the brackets that precedence needs, that precedence, and the value for a=2, b=4."""
    if depth == 0:
        text, value = rng.choice([("a", 2.0), ("b", 4.0), ("1.5", 1.5), ("3", 3.0)])
        return text, 3, value
    symbol, rank, function = rng.choice(
        [("+", 0, operator.add), ("-", 0, operator.sub), ("*", 1, operator.mul), ("/", 1, operator.truediv)]
        + [("^", 2, math.pow)] * (depth < 3)
    )
    (left, left_rank, x), (right, right_rank, y) = (
        random_expression(rng, rng.randrange(depth)) for _ in "lr"
    )
    left = f"({left})" if left_rank < rank + (symbol == "^") else left
    right = f"({right})" if right_rank < rank + (symbol != "^") else right
    return f"{left} {symbol} {right}", rank, function(x, y)


def test_random_expressions_agree_with_python(table):
    rng = random.Random(5)
    for _ in range(500):
        try:
            text, _, expected = random_expression(rng, 5)
        except (ArithmeticError, ValueError):
            continue
        assert parse_derivation(f"x = {text}").evaluate(table, {}).values[0] == pytest.approx(expected)


def test_random_tokens_give_a_column_or_a_message(table):
    rng = random.Random(6)
    tokens = [
        *"ab()(),+-*^<[]`'.\0",
        "class",
        "sold",
        "'z'",
        "1",
        "1_",
        "==",
        "in",
        "not",
        "if",
        "else",
        "year(",
    ]
    for _ in range(5000):
        with contextlib.suppress(InputError):
            text = "x = " + " ".join(rng.choices(tokens, k=rng.randint(1, 5)))
            assert parse_derivation(text).evaluate(table, {}).values.shape == (3,)
