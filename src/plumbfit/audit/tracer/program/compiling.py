"""From the user's source to watched code, for the program and for the modules beside it."""

import ast
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from plumbfit.audit.tracer.hooks import Hooks
from plumbfit.audit.tracer.program.expressions import HOOKS
from plumbfit.audit.tracer.program.statements import Rewriter
from plumbfit.audit.tracer.state.trace import Trace

# The rewriting recurses a few times for each level of an expression, and a long sum has many levels.
_RECURSION_LIMIT = 20_000


class Compiler:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self.hooks = Hooks(trace)

    def compile(self, tree: ast.Module, filename: str, shown_as: str, cell: int | None = None) -> CodeType:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(_RECURSION_LIMIT)
        try:
            tree = ast.fix_missing_locations(Rewriter(tree, self._trace.sites, shown_as, cell).visit(tree))
            flags = 0 if cell is None else ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            code: CodeType = compile(tree, filename, "exec", flags, dont_inherit=True)
        finally:
            sys.setrecursionlimit(limit)
        self._trace.files.add(filename)
        return self._with_hooks(code)

    def compile_file(self, path: str, shown_as: str) -> CodeType:
        return self.compile(ast.parse(Path(path).read_bytes(), path), path, shown_as)

    def _with_hooks(self, code: CodeType) -> CodeType:
        def replaced(constant: object) -> object:
            if isinstance(constant, CodeType):
                return self._with_hooks(constant)
            return self.hooks if isinstance(constant, str) and constant == HOOKS else constant

        return code.replace(co_consts=tuple(map(replaced, code.co_consts)))


class _Loader(SourceFileLoader):
    """Neither reads nor writes cached bytecode."""

    compiler: Compiler

    def get_code(self, fullname: str) -> CodeType:
        return self.compiler.compile_file(self.path, os.path.relpath(self.path))


class OwnModules:
    """Finds the modules that are the user's own: those that are neither Python's nor installed."""

    def __init__(self, compiler: Compiler) -> None:
        self._compiler = compiler
        self._foreign = (Path(os.__file__).parent, Path(sys.modules["plumbfit"].__path__[0]))

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and spec.origin and type(spec.loader) is SourceFileLoader and self._is_own(Path(spec.origin)):
            spec.loader = _Loader(name, spec.origin)
            spec.loader.compiler = self._compiler
        return spec

    def _is_own(self, path: Path) -> bool:
        is_installed = {"site-packages", "dist-packages"}.intersection(path.parts)
        return not is_installed and not any(map(path.is_relative_to, self._foreign))
