"""What each `if` decides: the values that it chooses, and the changes that it makes to a table."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from plumbfit.audit.tracer.program.syntax import called_name, is_literal
from plumbfit.audit.tracer.state.sites import Choice

_COLLECTORS = {"append", "add", "remove"}
_DROPS = {"drop", "pop", "drop_in_place"}
_CASTS = {"astype", "cast", "to_numeric"}
_ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


class Decided(NamedTuple):
    test: ast.expr
    choice: Choice


class Branches:
    def __init__(self, tree: ast.AST) -> None:
        self.decided: dict[ast.AST, Decided] = {}
        self.extremes: set[ast.AST] = set()
        """The comparison and the target in `if x > best: best = x`."""
        for node in ast.walk(tree):
            if isinstance(node, ast.IfExp):
                for value in (node.body, node.orelse):
                    self._note(node.test, _as(value, "literal"))
            else:
                for field in ("body", "orelse"):
                    self._block(getattr(node, field, None))
        self.tests = {each.test for each in self.decided.values()}

    def _note(self, test: ast.expr, found: Iterator[tuple[ast.AST, Choice]]) -> None:
        self.decided.update((node, Decided(test, choice)) for node, choice in found)

    def _block(self, statements: object) -> None:
        guard = None
        for statement in statements if isinstance(statements, list) else ():
            if isinstance(statement, ast.If):
                for inner in (*statement.body, *statement.orelse):
                    self._note(statement.test, _values(inner))
                    self._note(statement.test, _changes(inner))
                    self._note(statement.test, self._extremes(statement.test, inner))
                    if isinstance(inner, ast.AugAssign) and isinstance(statement.test, ast.BoolOp):
                        self._note(statement.test, ((each, "count") for each in statement.test.values))
                # What follows `if test: continue` is that test's other branch.
                guard = statement.test if isinstance(statement.body[-1], ast.Continue | ast.Return) else None
            elif guard and not isinstance(statement, ast.Assign):
                self._note(guard, _values(statement))

    def _extremes(self, test: ast.expr, statement: ast.stmt) -> Iterator[tuple[ast.AST, Choice]]:
        for target, value in _assignments(statement):
            for node in ast.walk(test):
                if isinstance(node, ast.Compare) and isinstance(node.ops[0], _ORDERS):
                    compared = {ast.unparse(each) for each in (node.left, *node.comparators)}
                    if compared == {ast.unparse(target), ast.unparse(value)} and not is_literal(value):
                        self.extremes |= {node, target}
                        yield value, "extreme"


def _assignments(statement: ast.stmt) -> list[tuple[ast.expr, ast.expr]]:
    match statement:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            return list(zip(targets, values, strict=False))
        case ast.Assign([target], value):
            return [(target, value)]
    return []


def _as(node: ast.expr, literal: Choice, other: Choice | None = None) -> Iterator[tuple[ast.AST, Choice]]:
    if is_literal(node) and getattr(node, "value", 0) is not None:
        yield node, literal
    elif other == "item" or (other and isinstance(node, ast.Name)):
        yield node, other


def _values(statement: ast.stmt) -> Iterator[tuple[ast.AST, Choice]]:
    for _, value in _assignments(statement):
        yield from _as(value, "constant", "name")
    match statement:
        case ast.Return(ast.expr() as value):
            yield from _as(value, "literal", "name")
        case ast.Expr(ast.Call(args=[item]) as call) if called_name(call) in _COLLECTORS:
            if not isinstance(item, ast.Starred | ast.GeneratorExp):
                yield from _as(item, "literal", "item")


def _changes(statement: ast.stmt) -> Iterator[tuple[ast.AST, Choice]]:
    match statement:
        case ast.Delete([ast.Subscript(table)]):
            yield table, "table"
        case (
            ast.Expr(ast.Call(ast.Attribute(table, name)))
            | ast.Assign(value=ast.Call(ast.Attribute(table, name)))
        ) if name in _DROPS and isinstance(call := statement.value, ast.Call):
            if name != "drop" or {"axis", "columns"} & {each.arg for each in call.keywords}:
                yield table, "table"
        case ast.Assign([ast.Subscript(slice=ast.Name())], value):
            if not is_literal(value) and called_name(value) not in _CASTS:
                yield value, "column"
