"""`python -m benchmarks [JOB ...]` prints Markdown tables. Run nothing else meanwhile."""

import os
import platform
import sys
from importlib.metadata import version

from benchmarks import lasso, least_squares, logistic, wide
from benchmarks.harness import report

jobs = {job.__name__: job for module in (least_squares, lasso, logistic, wide) for job in module.JOBS}
chosen = sys.argv[1:] or list(jobs)
if unknown := set(chosen) - set(jobs):
    sys.exit(f"There is no job {', '.join(sorted(unknown))}. The jobs are {', '.join(jobs)}.")

versions = ", ".join(
    f"{name} {version(name)}" for name in ("numpy", "scikit-learn", "cvmatrix", "glum", "skglm", "celer")
)
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {versions}.")
for name in chosen:
    report(jobs[name]())
