"""From the text of an expression to a list of steps. Python parses it; nothing ever executes it."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from plumbfit.findings.wording import counted, quoted, suggestion
from plumbfit.tables import limits
from plumbfit.tables.derive.operations import FUNCTIONS, OPERATORS, Operation, comparison
from plumbfit.tables.derive.values import ExpressionError, Number


@dataclass(frozen=True)
class Load:
    column: str


@dataclass(frozen=True)
class Apply:
    operation: Operation
    n_operands: int


Step: TypeAlias = Load | Number | str | Apply

_TOKEN = re.compile(
    r"""\s*(?:
        `(?P<backticked>[^`]+)`
      | (?P<text>'[^']*'|"[^"]*")
      | (?P<number>(?:[0-9][0-9_]*\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
      | (?P<word>[^\W\d][\w\u0300-\u036f]*)
      | (?P<symbol>\*\*|//|[=!<>]=|[-+*/%^<>(),\[\]])
      | (?P<other>\S)
    )""",
    re.VERBOSE,
)
_KEYWORDS = frozenset(("and", "or", "not", "in", "if", "else"))
_CONSTANTS = {"true": 1.0, "True": 1.0, "false": 0.0, "False": 0.0}
_HINTS = {
    "=": "Compare with ==",
    "&": "Write 'and'",
    "|": "Write 'or'",
    "!": "Write 'not'",
    **dict.fromkeys("'\"`", "Close the quote"),
}
_AGGREGATES = frozenset((
    "mean", "avg", "average", "median", "mode", "sum", "count", "std", "sd", "stdev", "var", "quantile",
    "percentile", "rank", "cumsum", "lag", "shift", "diff", "rolling", "zscore", "scale", "min", "max",
))  # fmt: skip
_SYMBOLS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**",
    ast.USub: "negative", ast.UAdd: "positive", ast.Not: "not", ast.And: "and", ast.Or: "or",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip


def compile_expression(text: str) -> tuple[Step, ...]:
    """The steps in postfix order, as a stack machine runs them."""
    source, leaves = _with_placeholders(text)
    try:
        tree = ast.parse(source, mode="eval").body
    except (RecursionError, MemoryError):
        raise _too_deep() from None
    except SyntaxError as error:
        if "too many nested" in error.msg:
            raise _too_deep() from None
        raise ExpressionError(
            "it is not a complete expression. Check its brackets and operators, and put `backticks` around "
            "names that have spaces or punctuation"
        ) from None
    return tuple(_steps(tree, leaves, 1))


def _with_placeholders(text: str) -> tuple[str, dict[str, Step]]:
    """Python source in which every name and literal is a placeholder.

    So a column may be called `class` or `m²`, and `^` is replaced before parsing, to get power's precedence.
    """
    leaves: dict[str, Step] = {}
    source = []
    for token in _TOKEN.finditer(text.strip()):
        kind = str(token.lastgroup)
        if kind == "symbol" or (kind == "word" and token[kind] in _KEYWORDS):
            source.append(token[kind].replace("^", "**"))
        else:
            source.append(f"_{len(leaves)}")
            leaves[source[-1]] = _leaf(kind, token[kind], text[token.end() :])
    return " ".join(source), leaves


def _leaf(kind: str, token: str, rest: str) -> Step:
    if kind == "other":
        if token == "." and (method := re.match(r"\w+", rest)) and method[0] in _AGGREGATES:
            raise _would_leak(method[0])
        hint = _HINTS.get(token, "Put `backticks` around names that have punctuation")
        raise ExpressionError(f"{quoted(token)} cannot stand there. {hint}")
    if kind == "number":
        return Number(float(token.replace("_", "")))
    if kind == "text":
        return token[1:-1]
    return Number(_CONSTANTS[token]) if kind == "word" and token in _CONSTANTS else Load(token)


def _steps(node: ast.expr, leaves: dict[str, Step], depth: int) -> Iterator[Step]:
    if depth > limits.MAX_EXPRESSION_DEPTH:
        raise _too_deep()
    if isinstance(node, ast.Name):
        yield leaves[node.id]
        return
    operation, operands = _allowed(node, leaves)
    for operand in operands:
        yield from _steps(operand, leaves, depth + 1)
    yield Apply(operation, len(operands))


def _allowed(node: ast.expr, leaves: dict[str, Step]) -> tuple[Operation, Sequence[ast.expr]]:
    """The allow-list: what a node does, and to what."""
    match node:
        case ast.BinOp(left, op, right):
            return OPERATORS[_SYMBOLS[type(op)]], [left, right]
        case ast.UnaryOp(op, operand):
            return OPERATORS[_SYMBOLS[type(op)]], [operand]
        case ast.BoolOp(op, operands):
            return OPERATORS[_SYMBOLS[type(op)]], operands
        case ast.IfExp(condition, if_true, if_false):
            return FUNCTIONS["where"], [condition, if_true, if_false]
        case ast.Compare(left, [ast.In()], [ast.Tuple(choices) | ast.List(choices)]) if choices:
            return OPERATORS["in"], [left, *choices]
        case ast.Compare(left, [ast.NotIn()], others):
            return OPERATORS["not"], [ast.Compare(left, [ast.In()], others)]
        case ast.Compare(left, ops, others) if all(type(op) in _SYMBOLS for op in ops):
            return comparison([_SYMBOLS[type(op)] for op in ops]), [left, *others]
        case ast.Call(ast.Name(placeholder), arguments, []) if isinstance(name := leaves[placeholder], Load):
            return _function(name.column, len(arguments)), arguments
    raise ExpressionError("only arithmetic, comparisons and functions such as log(x) are allowed")


def _function(name: str, n_arguments: int) -> Operation:
    function = FUNCTIONS.get(name.lower())
    if function and function.least <= n_arguments <= function.most:
        return function
    if name.lower() in _AGGREGATES:
        raise _would_leak(name)
    if function is None:
        raise ExpressionError(
            f"there is no function {quoted(name)}. {suggestion(name, FUNCTIONS)}".rstrip(".")
        )
    raise ExpressionError(f"{name}() cannot take {counted(n_arguments, 'argument')}")


def _would_leak(name: str) -> ExpressionError:
    return ExpressionError(
        f"{name}() would look at other rows, and so leak held-out rows into training. Use values from "
        "one row only; columns are centred and scaled for you"
    )


def _too_deep() -> ExpressionError:
    return ExpressionError(f"it is nested deeper than the limit of {limits.MAX_EXPRESSION_DEPTH} levels")
