"""Rewrites each expression so that it shows its operands and its result to the hooks."""

import ast
from typing import Any

from plumbfit.audit.tracer.libraries.names import RANDOM_SPLITS
from plumbfit.audit.tracer.program import syntax
from plumbfit.audit.tracer.program.branches import Branches
from plumbfit.audit.tracer.state.sites import Form, Site
from plumbfit.findings.audit import Place

HOOKS = "<the audit's hooks>"
"""A constant that stands for the hooks until the code is compiled, so that they need no variable."""

_UNWATCHED_FIELDS = {"annotation", "returns", "pattern", "decorator_list", "type_params"}

_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def hook(name: str, at: ast.AST, *arguments: int | str | ast.expr) -> ast.expr:
    values = [ast.Constant(each) if isinstance(each, int | str) else each for each in arguments]
    return ast.copy_location(ast.Call(ast.Attribute(ast.Constant(HOOKS), name, ast.Load()), values, []), at)


class ExpressionRewriter(ast.NodeTransformer):
    def __init__(self, tree: ast.AST, sites: list[Site], file: str, cell: int | None) -> None:
        self._sites, self._file, self._cell = sites, file, cell
        self._guarded = syntax.guarded_nodes(tree)
        self._branches = Branches(tree)
        self._accumulating = syntax.accumulating_nodes(tree) | self._branches.extremes
        self._tests = {test: self.site(test, "statement") for test in self._branches.tests}

    def site(self, node: ast.AST, form: Form, name: str = "", **details: Any) -> int:
        # In a chain of methods over several lines, each belongs to the line of its name.
        line = node.func.end_lineno if isinstance(node, ast.Call) else getattr(node, "lineno", None)
        place = Place(self._file, self._cell or 0, line or 1)
        accumulates = node in self._accumulating or bool(details.get("update"))
        guarded = node in self._guarded
        self._sites.append(Site(place, form, name, accumulates=accumulates, guarded=guarded, **details))
        return len(self._sites) - 1

    def visit(self, node: ast.AST) -> Any:
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        is_watched = not isinstance(node, ast.expr) or (is_read and not syntax.suspends(node))
        rewritten: Any = super().visit(node) if is_watched else self.generic_visit(node)
        if decided := self._branches.decided.get(node):
            index = self.site(node, "statement", decided.choice, condition=self._tests[decided.test])
            return hook("chosen", node, index, rewritten, syntax.variable(node))
        if node in self._tests:
            return hook("decided", node, self._tests[node], rewritten, syntax.variable(node))
        return rewritten

    def generic_visit(self, node: ast.AST) -> ast.AST:
        kept = {name: getattr(node, name) for name in _UNWATCHED_FIELDS.intersection(node._fields)}
        vars(node).update(dict.fromkeys(kept))
        super().generic_visit(node)
        vars(node).update(kept)
        return node

    def _watched(self, name: str, index: int, node: ast.expr) -> ast.expr:
        return hook(name, node, index, self.visit(node), self._variable(node))

    def _variable(self, node: ast.expr) -> str:
        """The name under which a value with no identity keeps its trail, unless a test gives it another."""
        return "" if node in self._branches.decided else syntax.variable(node)

    def _operator(self, node: ast.expr, operator: ast.AST, left: ast.expr, right: ast.expr) -> Any:
        details = {
            "has_literal": syntax.is_literal(left) or syntax.is_literal(right),
            "squares": isinstance(operator, ast.Mult) and ast.dump(left) == ast.dump(right),
        }
        index = self.site(node, "operator", type(operator).__name__, **details)
        return index, self._watched("begin", index, left), self._watched("operand", index, right)

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        if syntax.is_literal(node.left) and syntax.is_literal(node.right):
            return node
        index, node.left, node.right = self._operator(node, node.op, node.left, node.right)
        return hook("done", node, index, node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if len(node.ops) > 1 or isinstance(node.ops[0], ast.Is | ast.IsNot | ast.In | ast.NotIn):
            return self.generic_visit(node)
        index, node.left, node.comparators[0] = self._operator(
            node, node.ops[0], node.left, *node.comparators
        )
        return hook("done", node, index, node)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        if isinstance(node.op, ast.Not) or syntax.is_literal(node):
            return self.generic_visit(node)
        index = self.site(node, "operator", type(node.op).__name__)
        node.operand = self._watched("begin", index, node.operand)
        return hook("done", node, index, node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        index = self.site(node, "attribute", node.attr)
        node.value = self._watched("begin", index, node.value)
        return hook("done", node, index, node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        holder = syntax.indexed(node)
        index = self.site(node, "subscript", getattr(holder, "attr", ""))
        holder.value = self._watched("begin", index, holder.value)
        node.slice = self._watched("operand", index, node.slice)
        return hook("done", node, index, node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        starred = ["*" if isinstance(each, ast.Starred) else None for each in node.args]
        keywords = (*starred, *(each.arg or "**" for each in node.keywords))
        name, in_place = syntax.called_name(node), "inplace" in keywords
        details = {"keywords": keywords, "in_place": in_place}
        if isinstance(node.func, ast.Attribute):
            index = self.site(node, "method", name, **details)
            node.func.value = self._watched("begin", index, node.func.value)
        else:
            index = self.site(node, "call", name, **details)
            node.func = self._watched("begin", index, node.func)
        self._arguments(node, index, prepared=in_place or name in RANDOM_SPLITS or "random_state" in keywords)
        return hook("done", node, index, node)

    def _arguments(self, node: ast.Call, index: int, *, prepared: bool) -> None:
        arguments: list[Any] = [*node.args, *node.keywords]
        for position, argument in enumerate(arguments):
            name = "last" if prepared and argument is arguments[-1] else "operand"
            if isinstance(argument, ast.Starred) and not isinstance(argument.value, ast.GeneratorExp):
                argument.value = self._each(self._watched(name, index, argument.value), visit=False)
            elif isinstance(argument, ast.Starred | ast.keyword):
                argument.value = self._watched(name, index, argument.value)
            elif isinstance(argument, ast.GeneratorExp):
                self._loops(argument)
                argument.elt = self._watched("item", index, argument.elt)
                node.args[position] = hook(name, argument, index, argument)
            else:
                node.args[position] = self._watched(name, index, argument)

    def visit_ListComp(self, node: ast.ListComp | ast.DictComp) -> ast.expr:
        index = self.site(node, "comprehension", condition=self._loops(node))
        if isinstance(node, ast.DictComp):
            node.key, node.value = self._watched("item", index, node.key), self.visit(node.value)
        else:
            node.elt = self._watched("item", index, node.elt)
        return hook("done", node, index, ast.BoolOp(ast.Or(), [hook("begin", node, index), node]))

    visit_DictComp = visit_ListComp

    def visit_GeneratorExp(self, node: ast.GeneratorExp | ast.SetComp) -> ast.expr:
        self._loops(node)
        node.elt = self.visit(node.elt)
        return node

    visit_SetComp = visit_GeneratorExp

    def _loops(self, node: _Comprehension) -> int:
        """Returns the site of the comprehension's tests."""
        condition = self.site(node, "statement")
        for loop in node.generators:
            loop.iter = self._each(loop.iter, loop.target, compared=syntax.compares_items(loop.target, node))
            loop.ifs = [self._watched("decided", condition, test) for test in loop.ifs]
        return condition

    def _each(
        self, node: ast.expr, target: ast.expr | None = None, *, compared: bool = False, visit: bool = True
    ) -> ast.expr:
        match node:
            case ast.Call(ast.Name("zip" | "enumerate"), arguments) if not any(
                isinstance(each, ast.Starred) for each in arguments
            ):
                targets = getattr(target, "elts", [])[syntax.called_name(node) == "enumerate" :]
                pairs = zip(arguments, [*targets, *[None] * len(arguments)], strict=False)
                node.args = [self._each(*pair, compared=compared) for pair in pairs]
                return node
        parts = tuple(map(syntax.variable, getattr(target, "elts", ())))
        index = self.site(node, "statement", syntax.variable(target), keywords=parts, compared=compared)
        return hook("each", node, index, self.visit(node) if visit else node)

    def visit_Lambda(self, node: ast.Lambda) -> ast.expr:
        self.generic_visit(node)
        node.body = hook("returned", node.body, node.body)
        return node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.expr:
        node.value = hook("shown", node.value, self.site(node, "statement"), self.visit(node.value))
        return node
