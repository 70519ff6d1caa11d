"""`python -m benchmarks.audit [NAME ...]` prints what an audit adds. Run nothing else meanwhile."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 2

DATA = """
import numpy as np
rng = np.random.default_rng(0)
X = rng.normal(10, 3, (1_000_000, 20))
y = X @ rng.normal(size=20) + rng.normal(size=len(X))
"""

PROGRAMS = {
    "scikit-learn": DATA
    + """
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
a, b, ya, yb = train_test_split(StandardScaler().fit_transform(X), y, random_state=0)
print(Ridge().fit(a, ya).score(b, yb))
""",
    "numpy": DATA
    + """
X = (X - X.mean(axis=0)) / X.std(axis=0)
a, b, ya, yb = X[:800_000], X[800_000:], y[:800_000], y[800_000:]
w = np.zeros(20)
for _ in range(50):
    w -= 0.1 * a.T @ (a @ w - ya) / len(a)
print(np.mean((b @ w - yb) ** 2))
""",
    "pandas": DATA
    + """
import pandas as pd
from sklearn.linear_model import Ridge
frame = pd.DataFrame(X).add_prefix("x")
for name in frame.columns:
    frame[name] = (frame[name] - frame[name].mean()) / frame[name].std()
frame["y"] = y
train = frame.sample(frac=0.8, random_state=0)
test = frame.drop(train.index)
print(Ridge().fit(train.drop(columns="y"), train.y).score(test.drop(columns="y"), test.y))
""",
    "polars": DATA
    + """
import polars as pl
from sklearn.linear_model import Ridge
frame = pl.DataFrame(X).select((pl.all() - pl.all().mean()) / pl.all().std()).with_columns(y=y)
frame = frame.sample(fraction=1.0, shuffle=True, seed=0)
train, test = frame.head(800_000), frame.tail(200_000)
print(Ridge().fit(train.drop("y"), train["y"]).score(test.drop("y"), test["y"]))
""",
    "mini-batches": DATA
    + """
X = (X - X.mean(axis=0)) / X.std(axis=0)
w = np.zeros(20)
for _ in range(5):
    for start in range(0, 800_000, 256):
        batch, truth = X[start : start + 256], y[start : start + 256]
        w -= 0.01 * batch.T @ (batch @ w - truth) / len(batch)
print(np.mean((X[800_000:] @ w - y[800_000:]) ** 2))
""",
}


def measured(*command):
    """Seconds, and the peak resident megabytes of the largest process."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *command], stdout=subprocess.DEVNULL) as process:
        _, _, usage = os.wait4(process.pid, 0)
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def best(*command):
    return [min(each) for each in zip(*(measured(*command) for _ in range(RUNS)), strict=True)]


if __name__ == "__main__":
    print("| Program, 1M x 20 | Seconds | Audited | Ratio | MB | Audited | Ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or PROGRAMS:
            script = Path(folder, "program.py")
            script.write_text(PROGRAMS[name])
            (seconds, size), (slower, larger) = best(script), best("-m", "plumbfit", "audit", script)
            print(
                f"| {name} | {seconds:.2f} | {slower:.2f} | {slower / seconds:.2f} "
                f"| {size:.0f} | {larger:.0f} | {larger / size:.2f} |",
                flush=True,
            )
