import ast

import pytest

from plumbfit.audit.tracer.program.magics import Shell, parse_cell


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        ("%time x = f()", "x = f()"),
        ("x = %timeit -n 3 -o f()", "x = f()"),
        ("%%capture out\nx = 1", "x = 1"),
        ("if a:\n    !ls", "if a:\n    get_ipython().system('ls')"),
        ("!echo a \\\n b \\\n c\nx", "get_ipython().system('echo a  b  c')\nx"),
        ("np.mean?", "pass"),
        ("x = (a\n% b)", "x = a % b"),
        ("s = '''\n%time\n'''", "s = '\\n%time\\n'"),
        ("%%html\n<b>", "get_ipython().run_cell_magic('html', '', '<b>')"),
    ],
)
def test_magics_become_python(cell, python):
    assert ast.unparse(parse_cell(cell, "cell")) == python


def test_a_real_syntax_error_stays_one():
    with pytest.raises(SyntaxError):
        parse_cell("%time\nx = = 1", "cell")


def test_shell_commands_run_but_install_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shell = Shell({"name": "made"}, print)
    shell.system("mkdir {name}")
    shell.system("echo pip install nothing > skipped")
    shell.run_cell_magic("writefile", "made/a.py", "x = 1")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.py", "made"]
