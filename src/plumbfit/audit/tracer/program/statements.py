"""Rewrites assignments, loops and the other statements, and so a whole module."""

import ast
from typing import Any

from plumbfit.audit.tracer.program import syntax
from plumbfit.audit.tracer.program.expressions import ExpressionRewriter, hook
from plumbfit.audit.tracer.state.sites import Site


def _statement(call: ast.expr) -> ast.stmt:
    return ast.copy_location(ast.Expr(call), call)


class Rewriter(ExpressionRewriter):
    def __init__(self, tree: ast.AST, sites: list[Site], file: str, cell: int | None) -> None:
        super().__init__(tree, sites, file, cell)
        self._compiled = syntax.compiled_functions(tree)

    def visit_Module(self, node: ast.Module) -> ast.AST:
        self.generic_visit(node)
        if self._cell and node.body and isinstance(last := node.body[-1], ast.Expr):
            # A notebook displays the value of each cell's last line.
            last.value = hook("shown", last, self.site(last, "statement"), last.value)
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node if node.name in self._compiled else self.generic_visit(node)

    def visit_TypeAlias(self, node: ast.AST) -> ast.AST:
        return node

    def visit_Return(self, node: ast.Return) -> ast.stmt:
        node.value = node.value and hook(
            "returned", node.value, self.visit(node.value), self._variable(node.value)
        )
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST | list[ast.stmt]:
        target = node.targets[0]
        if syntax.suspends(node):
            return self.generic_visit(node)
        if len(node.targets) > 1:
            node.value = self.visit(node.value)
            return self._in_turn(node, node.targets)
        if isinstance(target, ast.Name):
            node.value = self._assigned(target, node.value)
            return node
        if isinstance(target, ast.Subscript | ast.Attribute):
            index = self._store(target)
            node.value = self._watched("begin", index, node.value)
            self._target(target, index, "operand", "last")
            return [node, _statement(hook("done", node, index))]
        return self._unpacking(node, target)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        if node.value is None or isinstance(node.target, ast.Name):
            return self.generic_visit(node)
        # The annotation of anything but a name is kept nowhere.
        return self.visit(ast.copy_location(ast.Assign([node.target], node.value), node))

    def _assigned(self, target: ast.expr, value: ast.expr) -> Any:
        if isinstance(target, ast.Name) and not isinstance(value, ast.Starred):
            return hook("assigned", value, self.visit(value), target.id)
        return self.visit(value)

    def _unpacking(self, node: ast.Assign, target: ast.expr) -> ast.AST | list[ast.stmt]:
        parts = getattr(target, "elts", [])
        if isinstance(node.value, ast.Tuple) and len(node.value.elts) == len(parts):
            node.value.elts = [self._assigned(*pair) for pair in zip(parts, node.value.elts, strict=True)]
        else:
            node.value = self._each(node.value)
        return self._in_turn(node, parts)

    def _in_turn(self, node: ast.Assign, parts: list[Any]) -> ast.AST | list[ast.stmt]:
        """`a[i], b[j] = values` is one assignment after another, from names that no source can spell."""
        if not any(isinstance(part, ast.Subscript) for part in parts):
            node.targets = [self.visit(target) for target in node.targets]
            return node
        names = [f"<unpacked {position}>" for position in range(len(parts))]
        steps: list[ast.stmt] = []
        for position, (part, name) in enumerate(zip(list(parts), names, strict=True)):
            stand_in, is_starred = ast.Name(name, ast.Store()), isinstance(part, ast.Starred)
            parts[position] = ast.Starred(stand_in, ast.Store()) if is_starred else stand_in
            steps.append(ast.Assign([part.value if is_starred else part], ast.Name(name, ast.Load())))
        steps.append(ast.Delete([ast.Name(name, ast.Del()) for name in names]))
        block = ast.Module([ast.fix_missing_locations(ast.copy_location(step, node)) for step in steps], [])
        self.generic_visit(block)
        return [node, *block.body]

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST | list[ast.stmt]:
        if syntax.suspends(node):
            return self.generic_visit(node)
        operator = type(node.op).__name__
        if isinstance(node.target, ast.Name):
            index = self.site(node, "operator", operator, update=operator)
            old, new = (ast.copy_location(ast.Name(node.target.id, ast.Load()), node.target) for _ in "ab")
            node.value = self._watched("operand", index, node.value)
            return [
                _statement(hook("begin", node, index, old)),
                node,
                _statement(hook("done", node, index, new)),
            ]
        index = self._store(node.target, update=operator)
        self._target(node.target, index, "begin", "operand")
        node.value = self._watched("last", index, node.value)
        return [node, _statement(hook("done", node, index))]

    def _store(self, target: ast.Subscript | ast.Attribute, update: str = "") -> int:
        if isinstance(target, ast.Attribute):
            return self.site(target, "store", attribute=target.attr, update=update)
        return self.site(target, "store", getattr(syntax.indexed(target), "attr", ""), update=update)

    def _target(self, target: ast.Subscript | ast.Attribute, index: int, first: str, second: str) -> None:
        holder = syntax.indexed(target)
        holder.value = self._watched(first, index, holder.value)
        if isinstance(target, ast.Subscript):
            target.slice = self._watched(second, index, target.slice)

    def visit_For(self, node: ast.For) -> ast.AST:
        iterable = self._each(node.iter, node.target, compared=syntax.compares_items(node.target, node))
        node.iter = ast.Constant(None)
        loop = self.visit_While(node)
        node.iter = iterable
        return loop

    def visit_While(self, node: ast.For | ast.While) -> ast.AST:
        self.generic_visit(node)
        if syntax.suspends(node):
            return node
        index = self.site(node, "statement")
        node.body.insert(0, _statement(hook("lap", node.body[0], index)))
        return ast.copy_location(ast.Try([node], [], [], [_statement(hook("leave", node, index))]), node)

    def visit_Try(self, node: ast.Try) -> ast.AST:
        first = len(self._sites)
        self.generic_visit(node)
        for handler in node.handlers:
            handler.body.insert(0, _statement(hook("caught", handler.body[0], first, len(self._sites))))
        return node
