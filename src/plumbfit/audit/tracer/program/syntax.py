"""Questions about source code that the rewriting needs answered."""

import ast
import re

from plumbfit.audit.tracer.libraries.names import EXTREMES

_COMPILERS = re.compile(r"n?jit|g?u?vectorize|cfunc|stencil")
_NAN_REPLACERS = {"where", "nan_to_num", "fillna", "fill_nan"}
_INDEXERS = {"loc", "iloc", "at", "iat"}
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def called_name(node: ast.AST) -> str:
    """`f` for `f`, `a.f`, `f(...)` and `a.f(...)`."""
    match node:
        case ast.Call(func=inner):
            return called_name(inner)
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
    return ""


def variable(node: ast.AST | None) -> str:
    return node.id if isinstance(node, ast.Name) else ""


def indexed(node: ast.Subscript | ast.Attribute) -> ast.Subscript | ast.Attribute:
    """The node whose `value` is the container: `frame` in both `frame[key]` and `frame.loc[key]`."""
    has_indexer = isinstance(node, ast.Subscript) and getattr(node.value, "attr", "") in _INDEXERS
    return node.value if has_indexer and isinstance(node.value, ast.Attribute) else node


def suspends(node: ast.AST) -> bool:
    """Whether other code may run in the middle of this, at a `yield` or an `await`."""
    if isinstance(node, ast.Yield | ast.YieldFrom | ast.Await | ast.AsyncFor | ast.AsyncWith):
        return True
    children = (child for child in ast.iter_child_nodes(node) if not isinstance(child, _SCOPES))
    return bool(getattr(node, "is_async", False)) or any(map(suspends, children))


def is_literal(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) or (isinstance(node, ast.UnaryOp) and is_literal(node.operand))


def compiled_functions(tree: ast.AST) -> set[str]:
    """The names of the functions that go to a compiler such as numba, which must get them as written."""
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and any(map(_is_compiler, node.decorator_list)):
            names.add(node.name)
        elif isinstance(node, ast.Call) and _is_compiler(node):
            names.update(each.id for each in node.args if isinstance(each, ast.Name))
    return names


def _is_compiler(node: ast.expr) -> bool:
    return bool(_COMPILERS.fullmatch(called_name(node))) and not ast.unparse(node).startswith(
        ("np.", "numpy.")
    )


def guarded_nodes(tree: ast.AST) -> set[ast.AST]:
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return {inner for call in calls if called_name(call) in _NAN_REPLACERS for inner in ast.walk(call)}


def accumulating_nodes(tree: ast.AST) -> set[ast.AST]:
    """Both sides of assignments such as `total = total + x` and `low = min(low, x)`."""
    nodes: set[ast.AST] = set()
    for node in ast.walk(tree):
        match node:
            case ast.Assign([target], ast.BinOp(left) as value) if not isinstance(left, ast.BinOp):
                operands = [left]
            case ast.Assign([target], ast.Call(args=operands) as value) if called_name(value) in EXTREMES:
                pass
            case _:
                continue
        if ast.unparse(target) in map(ast.unparse, operands):
            nodes |= {target, value}
    return nodes


def compares_items(target: ast.expr, body: ast.AST) -> bool:
    """Whether a loop tests two of its own variables for equality, or subtracts one from the other."""
    names = {node.id for node in ast.walk(target) if isinstance(node, ast.Name)}
    for node in ast.walk(body):
        match node:
            case ast.Compare(ast.Name(a), [ast.Eq() | ast.NotEq()], [ast.Name(b)]) | ast.BinOp(
                ast.Name(a), ast.Sub(), ast.Name(b)
            ) if {a, b} <= names:
                return True
    return False
