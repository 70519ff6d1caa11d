"""`python -m benchmarks [JOB ...]` prints Markdown tables. Run nothing else meanwhile."""

import os
import platform
import sys
from importlib import import_module
from importlib.metadata import distributions

from benchmarks import markdown
from benchmarks.harness import Job, run

MODULES = "scalers small least_squares shapes frames lasso wide logistic tables cluster diagnose"
PEERS = {"numpy", "scikit-learn", "scikit-learn-intelex", "cvmatrix", "glum", "skglm", "celer", "dask-ml"}


def main(chosen):
    modules = (import_module(f"benchmarks.{name}") for name in MODULES.split())
    makers = {make.__name__: make for module in modules for make in module.JOBS}
    if unknown := set(chosen) - set(makers):
        sys.exit(f"There is no job {', '.join(sorted(unknown))}. The jobs are {', '.join(makers)}.")
    versions = ", ".join(
        sorted(f"{each.name} {each.version}" for each in distributions() if each.name in PEERS)
    )
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {versions}.")
    summary = [markdown.summary_head()]
    for name in chosen or makers:
        made = makers[name]()
        for job in [made] if isinstance(made, Job) else made or []:
            run(job)
            print(*markdown.details(job), sep="\n", flush=True)
            summary += [markdown.summary_line(job)] if job.is_race else []
    print(*summary, sep="\n")


# The cluster's workers import this module again.
if __name__ == "__main__":
    main(sys.argv[1:])
