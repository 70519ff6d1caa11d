"""Rewrites a module so that each operation shows its operands and its result to the hooks."""

import ast
from typing import Any

from plumbfit.audit.tracer.program import syntax
from plumbfit.audit.tracer.state.sites import Form, Site
from plumbfit.findings.audit import Place

HOOKS = "<the audit's hooks>"
"""A constant that stands for the hooks until the code is compiled, so that they need no variable."""

_INDEXERS = {"loc", "iloc", "at", "iat"}
_UNWATCHED_FIELDS = {"annotation", "returns", "pattern", "decorator_list", "type_params"}
_PREPARED_CALLS = {"train_test_split", "shuffle", "resample"}

_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def hook(name: str, at: ast.AST, *arguments: int | str | ast.expr) -> ast.expr:
    values = [ast.Constant(each) if isinstance(each, int | str) else each for each in arguments]
    return ast.copy_location(ast.Call(ast.Attribute(ast.Constant(HOOKS), name, ast.Load()), values, []), at)


def _variable(node: ast.AST | None) -> str:
    return node.id if isinstance(node, ast.Name) else ""


def _statement(call: ast.expr) -> ast.stmt:
    return ast.copy_location(ast.Expr(call), call)


class _Expressions(ast.NodeTransformer):
    def __init__(self, tree: ast.AST, sites: list[Site], file: str, cell: int | None) -> None:
        self._sites, self._file, self._cell = sites, file, cell
        self._guarded = syntax.guarded_nodes(tree)
        self._accumulating = syntax.accumulating_nodes(tree)
        self._conditions: dict[ast.AST, int] = {}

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
        if isinstance(node, ast.expr) and (not is_read or syntax.suspends(node)):
            return self.generic_visit(node)
        return super().visit(node)

    def generic_visit(self, node: ast.AST) -> ast.AST:
        kept = {name: getattr(node, name) for name in _UNWATCHED_FIELDS.intersection(node._fields)}
        vars(node).update(dict.fromkeys(kept))
        super().generic_visit(node)
        vars(node).update(kept)
        return node

    def _watched(self, name: str, index: int, node: ast.expr) -> ast.expr:
        return hook(name, node, index, self.visit(node), _variable(node))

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

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        if not (syntax.is_literal(node.body) and syntax.is_literal(node.orelse)):
            return self.generic_visit(node)
        index = self.site(node, "choice")
        node.test = self._watched("begin", index, node.test)
        return hook("done", node, index, node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        index = self.site(node, "attribute", node.attr)
        node.value = self._watched("begin", index, node.value)
        return hook("done", node, index, node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        holder = indexed(node)
        index = self.site(node, "subscript", getattr(holder, "attr", ""))
        holder.value = self._watched("begin", index, holder.value)
        node.slice = self._watched("operand", index, node.slice)
        return hook("done", node, index, node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        starred = ["*" if isinstance(each, ast.Starred) else None for each in node.args]
        keywords = (*starred, *(each.arg or "**" for each in node.keywords))
        name, in_place = syntax.called_name(node), "inplace" in keywords
        details = {"keywords": keywords, "in_place": in_place, "condition": self._conditions.get(node)}
        if isinstance(node.func, ast.Attribute):
            index = self.site(node, "method", name, **details)
            node.func.value = self._watched("begin", index, node.func.value)
        else:
            index = self.site(node, "call", name, **details)
            node.func = self._watched("begin", index, node.func)
        self._arguments(
            node, index, prepared=in_place or name in _PREPARED_CALLS or "random_state" in keywords
        )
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

    def visit_ListComp(self, node: ast.ListComp) -> ast.expr:
        index = self.site(node, "comprehension", condition=self._loops(node))
        node.elt = self._watched("item", index, node.elt)
        return hook("done", node, index, ast.BoolOp(ast.Or(), [hook("begin", node, index), node]))

    def visit_GeneratorExp(self, node: ast.GeneratorExp | ast.SetComp) -> ast.expr:
        self._loops(node)
        node.elt = self.visit(node.elt)
        return node

    visit_SetComp = visit_GeneratorExp

    def visit_DictComp(self, node: ast.DictComp) -> ast.expr:
        self._loops(node)
        node.key, node.value = self.visit(node.key), self.visit(node.value)
        return node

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
        index = self.site(node, "statement", _variable(target), compared=compared)
        return hook("each", node, index, self.visit(node) if visit else node)

    def visit_Lambda(self, node: ast.Lambda) -> ast.expr:
        self.generic_visit(node)
        node.body = hook("returned", node.body, node.body)
        return node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.expr:
        node.value = hook("shown", node.value, self.site(node, "statement"), self.visit(node.value))
        return node


def indexed(node: ast.Subscript | ast.Attribute) -> ast.Subscript | ast.Attribute:
    """The node whose `value` is the container: `frame` in both `frame[key]` and `frame.loc[key]`."""
    has_indexer = isinstance(node, ast.Subscript) and getattr(node.value, "attr", "") in _INDEXERS
    return node.value if has_indexer and isinstance(node.value, ast.Attribute) else node


class Rewriter(_Expressions):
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
            "returned", node.value, self.visit(node.value), _variable(node.value)
        )
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST | list[ast.stmt]:
        target = node.targets[0]
        if len(node.targets) > 1 or syntax.suspends(node):
            return self.generic_visit(node)
        if isinstance(target, ast.Name):
            node.value = self._assigned(target, node.value)
            return node
        if isinstance(target, ast.Subscript | ast.Attribute):
            index = self._store(target)
            node.value = self._watched("begin", index, node.value)
            self._target(target, index, "operand", "last")
            return [node, _statement(hook("done", node, index))]
        return self._unpacking(node, target)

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
        if not any(isinstance(part, ast.Subscript) for part in parts):
            node.targets = [self.visit(target)]
            return node
        # `a[i], b[j] = values` is one assignment after another, from names that no source can spell.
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
        return self.site(target, "store", getattr(indexed(target), "attr", ""), update=update)

    def _target(self, target: ast.Subscript | ast.Attribute, index: int, first: str, second: str) -> None:
        holder = indexed(target)
        holder.value = self._watched(first, index, holder.value)
        if isinstance(target, ast.Subscript):
            target.slice = self._watched(second, index, target.slice)

    def visit_If(self, node: ast.If) -> ast.AST:
        if not (calls := syntax.collecting_calls([*node.body, *node.orelse])):
            return self.generic_visit(node)
        index = self.site(node, "statement")
        self._conditions.update(dict.fromkeys(calls, index))
        self.generic_visit(node)
        node.test = hook("decided", node.test, index, node.test)
        return node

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
