"""Running the program as the main module."""

import builtins
import linecache
import os
import sys
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from plumbfit.audit.notebook import code_cells, is_notebook
from plumbfit.audit.tracer.program.compiling import Compiler, OwnModules
from plumbfit.audit.tracer.program.magics import Shell, parse_cell
from plumbfit.audit.tracer.state.trace import Trace


def launch(trace: Trace, program: str, arguments: list[str]) -> None:
    compiler, path, main = Compiler(trace), Path(program).absolute(), ModuleType("__main__")
    vars(main).update(__builtins__=builtins, __annotations__={})
    sys.modules["__main__"], sys.argv = main, [program, *arguments]
    sys.path.insert(0, str(path.resolve().parent))
    sys.meta_path.insert(sys.meta_path.index(PathFinder), OwnModules(compiler))
    if is_notebook(path):
        _Kernel(compiler, vars(main)).start(path, program)
    else:
        vars(main).update(
            __file__=str(path), __cached__=None, __loader__=SourceFileLoader("__main__", str(path))
        )
        exec(compiler.compile_file(str(path), program), vars(main))


class _Kernel:
    """Runs a notebook from top to bottom, in its own folder, as Jupyter does."""

    def __init__(self, compiler: Compiler, variables: dict[str, Any]) -> None:
        self._compiler, self._variables = compiler, variables

    def start(self, path: Path, shown_as: str) -> None:
        shell = Shell(self._variables, self._run_file)
        self._variables.update(get_ipython=lambda: shell, display=_display)
        # A figure in a notebook opens no window, and the run does not wait for it.
        os.environ["MPLBACKEND"] = "agg"
        os.chdir(path.parent)
        self._run_cells(path, shown_as)

    def _run_file(self, name: str) -> None:
        if is_notebook(Path(name)):
            self._run_cells(Path(name), name)
        else:
            exec(self._compiler.compile_file(name, name), self._variables)

    def _run_cells(self, path: Path, shown_as: str) -> None:
        for number, source in code_cells(path):
            filename = f"{shown_as}, cell {number}"
            linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
            tree = parse_cell(source, filename)
            if awaited := eval(self._compiler.compile(tree, filename, shown_as, number), self._variables):
                import asyncio  # Slow to import, and seldom needed.

                asyncio.run(awaited)


def _display(*values: object, **_: object) -> None:
    print(*values, sep="\n")
