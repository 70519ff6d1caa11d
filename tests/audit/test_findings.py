import json

DATA = """
import numpy as np, pandas as pd
from sklearn.linear_model import Ridge
X = np.random.default_rng(0).normal(size=(100, 3)); y = X.sum(axis=1)
"""
SCORE = "print(Ridge().fit(X[:80], y[:80]).score(X[80:], y[80:]))\n"


def test_a_leak_gives_the_line_the_evidence_and_the_fix(audited, write):
    (finding,) = audited(write(DATA + "X = (X - X.mean(0)) / X.std(0)\n" + SCORE)).findings
    assert finding.where == "program.py:4"
    assert finding.message == (
        "The mean and spread here came from 100 rows, and 20 of them are scored as held out at line 5."
    )
    assert "Split first" in finding.remedy


def test_a_leak_of_the_target_comes_first(audited, write):
    steps = """
X = X / X.std(0)
frame = pd.DataFrame({"key": np.arange(100) % 7, "y": y}); y = frame.y
X = np.c_[X, frame.groupby("key").y.transform("mean")]
"""
    findings = audited(write(DATA + steps + SCORE)).findings
    assert [(each.line, "uses the target" in each.message) for each in findings] == [(7, True), (5, False)]


def test_modules_beside_the_program_are_followed_and_not_cached(audited, write, tmp_path):
    write("def scale(X):\n    return X / X.std(0)\n", "helpers.py")
    (finding,) = audited(write(DATA + "from helpers import scale\nX = scale(X)\n" + SCORE)).findings
    assert finding.where == "helpers.py:2"
    assert "line 6 of program.py" in finding.message
    assert not (tmp_path / "__pycache__").exists()


def test_a_notebook_finding_names_the_cell_and_the_line(audited, write):
    sources = [("markdown", "# Title"), ("code", DATA), ("code", "%%time\nX -= X.mean(0)"), ("code", SCORE)]
    cells = [{"cell_type": kind, "source": source} for kind, source in sources]
    (finding,) = audited(write(json.dumps({"cells": cells}), "book.ipynb")).findings
    assert finding.where == "book.ipynb:cell 3:2"
    assert "cell 4, line 1" in finding.message


def test_scaling_in_place_reaches_views_taken_earlier(audited, write):
    steps = "a, b = X[:80], X[80:]\nX /= X.std(0)\nprint(Ridge().fit(a, y[:80]).score(b, y[80:]))"
    assert [each.code for each in audited(write(DATA + steps)).findings] == ["leak"]


def test_a_formula_that_cannot_be_seen_into_is_untraced(audited, write):
    steps = 'X = pd.DataFrame(X, columns=list("abc")).eval("a = a - a.mean()")\n'
    report = audited(write(DATA + steps + SCORE))
    assert [(each.code, each.line) for each in report.findings] == [("untraced", 4)]
    assert report.exit_status == 0


def test_nonfinite_names_the_column(audited, write):
    steps = 'frame = pd.DataFrame({"a": y, "tax": 0.5})\nframe = (frame - frame.mean()) / frame.std()'
    (finding,) = audited(write(DATA + steps)).findings
    assert (finding.code, finding.severity, finding.columns) == ("nonfinite", "error", ("tax",))


def test_no_model_is_not_called_clean(audited, write):
    assert "Leaks are not ruled out" in audited(write(DATA)).summary
