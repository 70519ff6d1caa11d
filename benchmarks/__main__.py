"""`python -m benchmarks [JOB ...]` prints Markdown tables. Run nothing else meanwhile."""

import os
import platform
import sys
from importlib import import_module
from importlib.metadata import version

from benchmarks.harness import report

MODULES = ("least_squares", "small", "lasso", "logistic", "wide", "tables", "diagnose", "cluster")
PEERS = ("numpy", "scikit-learn", "cvmatrix", "glum", "skglm", "celer", "dask-ml")


def main(chosen):
    jobs = {job.__name__: job for module in MODULES for job in import_module(f"benchmarks.{module}").JOBS}
    if unknown := set(chosen) - set(jobs):
        sys.exit(f"There is no job {', '.join(sorted(unknown))}. The jobs are {', '.join(jobs)}.")
    versions = ", ".join(f"{name} {version(name)}" for name in PEERS)
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {versions}.")
    for name in chosen or jobs:
        if job := jobs[name]():
            report(job)


# The cluster's workers import this module again.
if __name__ == "__main__":
    main(sys.argv[1:])
