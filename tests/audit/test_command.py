"""Whole runs of the command, on programs that import little."""

import json
import subprocess
import sys

import pytest

LEAK = """
import numpy as np
x = np.random.default_rng(0).normal(size=(50, 2)); y = x.sum(axis=1)
x = x - x.mean(axis=0)
w = np.linalg.lstsq(x[:40], y[:40])[0]
print("error", np.abs(x[40:] @ w - y[40:]).mean() > 0)
"""

EVERY_CONSTRUCT = '''
"""The docstring."""
import asyncio, dataclasses, enum, multiprocessing, os, pickle, sys, threading, warnings
import numpy as np
import pandas as pd

print(__doc__, __name__, __file__, sys.argv, sys.path, os.getcwd(), input(), sorted(globals()))

class Loud:
    size: int = 1 + 1
    def __getitem__(self, key): print("get", key); return 1
    def __setitem__(self, key, value): print("set", key, value)
    def __getattr__(self, name): print("missing", name); return lambda *a, **k: (a, k)
    def __len__(self): print("len"); return 7
    def __iter__(self): print("iter"); return iter([1.5, 2.5])
    @property
    def cell(self): print("read"); return 2
    @cell.setter
    def cell(self, value): print("write", value)

class Child(Loud):
    __secret = 3
    def __len__(self): return super().__len__() + self.__secret

class Colour(enum.Enum):
    RED, BLUE = 1, 2

@dataclasses.dataclass
class Point:
    x: float
    y: "list[int]" = None

def say(value): print("say", value); return value
def chatter():
    total = 1 + (yield 1)
    for n in range(2): total += yield n
    return total
async def later(n): return [n + await asyncio.sleep(0, k) for k in range(2)]
def square(n): return n * n
def early():
    for n in range(9):
        try:
            if n == 2: return float("x" * n)
        except ValueError: return locals()
    else: print("never")

loud = Child()
loud[say(1):say(2), ...] += say(3)
loud.cell *= say(4)
loud[say(5)], (a, b), *rest = say(6), loud, 7, 8
print(a, b, rest, len(loud), loud.anything(*loud, **{"k": 1}), 1 < say(2) < 3, f"{a=:>{len(rest) + 4}}")
talk = chatter(); print(next(talk), talk.send(2), asyncio.run(later(1)), early(), list(Colour))
print([y for n in range(3) if (y := n * 2)], y, {n: -n for n in (1, 2)})
print(pickle.loads(pickle.dumps(Point(1.5))))
match Point(2.0):
    case Point(x=2.0 | -1) as found: print(found)
items = [1.5, 2.5, 3.5, 4.5, 5.5, 6.5]
items[0], items[1] = items[1], items[0]; del items[-1]
print(items, min(items), sorted(items)[2], sum(n for n in items), sorted(globals()))

frame = pd.DataFrame({"a": np.arange(8.0), "b": [np.nan, *range(7)]})
limit = 3
print(frame.query("a > @limit"))
frame["a"][0] = 9
frame["b"].fillna(0, inplace=True)
frame.dropna(inplace=True)
np.random.seed(0); values = np.arange(8.0); np.random.shuffle(values)
for _ in range(2): print(frame, values / 0, np.random.rand())
warnings.warn("careful")
thread = threading.Thread(target=lambda: print(values.mean() + 1)); thread.start(); thread.join()
with multiprocessing.get_context("fork").Pool(1) as pool: print(pool.map(square, [1, 2]))
def fail(): return values[:2] + values[:3]
fail()
'''


def run(*arguments):
    return subprocess.run([sys.executable, *arguments], input="typed\n", capture_output=True, text=True)


def test_the_program_behaves_and_prints_as_it_does_alone(write):
    program = write(EVERY_CONSTRUCT)
    alone = run(program, "--json", "a b")
    audited = run("-m", "plumbfit", "audit", program, "--", "--json", "a b")
    assert "could not be broadcast" in alone.stderr
    assert audited.stdout[: len(alone.stdout)] == alone.stdout
    assert audited.stderr == alone.stderr
    assert audited.returncode == 2


def test_json_is_alone_on_standard_output(write):
    result = run("-m", "plumbfit", "audit", "--json", write(LEAK))
    (finding,) = json.loads(result.stdout)["findings"]
    assert (finding["code"], finding["severity"], finding["line"]) == ("leak", "error", 3)
    assert (result.stderr, result.returncode) == ("error True\n", 1)


@pytest.mark.parametrize(
    ("ending", "error"),
    [
        ("raise KeyError('[red]x')", "It raised KeyError at program.py, line 6: '[red]x'"),
        ("raise SystemExit(3)", "It exited with status 3."),
        ("import os; os._exit(4)", "It exited with status 4."),
    ],
)
def test_what_was_seen_is_reported_with_the_error(command, write, ending, error):
    output = " ".join(command(write(LEAK + ending), status=1).output.split())
    assert "error [leak]" in output
    assert error in output


def test_a_killed_program_is_untraced(command, write):
    result = command("--json", write("import os; os.kill(os.getpid(), 9)"), status=2)
    assert [each["code"] for each in json.loads(result.stdout)["findings"]] == ["untraced"]


def test_a_clean_exit_is_status_0(command, write):
    assert "No findings" in command(write("raise SystemExit"), status=0).output


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.py", "x = (", "'a.py', line 1 is not valid Python"),
        ("a.py", "\0", "not valid Python"),
        ("a.ipynb", "{}", "not a notebook"),
        ("a.ipynb", '{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}', "Only Python"),
    ],
)
def test_bad_programs_are_refused(command, write, name, content, message):
    assert message in command(write(content, name), status=2).output


@pytest.mark.parametrize(
    "arguments", [[], ["--train", "a"], ["a.py", "--train", "a", "--test", "b"], ["gone.py"], ["."]]
)
def test_bad_arguments_are_refused(command, arguments):
    assert "Error: " in command(*arguments, status=2).output


def test_the_help_says_that_code_is_executed(command):
    assert "EXECUTES" in command("--help", status=0).output
