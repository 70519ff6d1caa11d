"""Runs the contenders for one job in turns."""

import gc
import os
import subprocess
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field

MOST_RUNS = 7
SECONDS_FOR_REPEATS = 5
# BLAS threads spin for a while after their work is done, and would slow whoever runs next.
SECONDS_TO_SETTLE = 0.15


@dataclass
class Contender:
    name: str
    run: Callable[[], object]
    error: Callable[[object], float] | None
    """Scores what `run` returned; None where that is not an answer to the job."""
    target: float | None = None
    """How many times faster than this one plumbfit aims to be. None where it is shown only for scale."""
    calls: int = 1
    """How many calls make one timing, for work too brief to time alone."""
    times: list[float] = field(default_factory=list)
    peak_bytes: int = 0
    """Allocated beyond the input, or for a process all that it held."""
    measured_error: float | None = None

    @property
    def seconds(self):
        return min(self.times)


@dataclass
class Job:
    title: str
    accuracy: str
    input_bytes: int | None
    contenders: list[Contender]
    """plumbfit first."""
    note: str = ""
    is_race: bool = True
    """False where all the contenders are plumbfit, at different jobs."""


@dataclass
class Finished:
    """A process that ran, and the most memory that it held."""

    output: str
    peak_bytes: int


# A child's peak starts from its parent's, so a small process stands in between.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def python(*arguments, **environment):
    command = [sys.executable, "-S", "-c", _MEASURE, sys.executable, *map(str, arguments)]
    *output, peak = subprocess.check_output(command, text=True, env=os.environ | environment).splitlines()
    return Finished("\n".join(output), int(peak))


def calls_for(cells):
    return max(1, min(200, 10**6 // cells))


def timed(contender):
    gc.collect()
    time.sleep(SECONDS_TO_SETTLE)
    start = time.perf_counter()
    for _ in range(contender.calls):
        contender.run()
    contender.times.append((time.perf_counter() - start) / contender.calls)


def examine(contender):
    """Tracing allocations slows a run, so this one is not timed."""
    tracemalloc.start()
    result = contender.run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    contender.peak_bytes = result.peak_bytes if isinstance(result, Finished) else peak
    contender.measured_error = contender.error and contender.error(result)


def run(job):
    with warnings.catch_warnings(action="ignore"):
        for contender in job.contenders:
            examine(contender)
        for _ in range(MOST_RUNS):
            for contender in job.contenders:
                if sum(contender.times) * contender.calls < SECONDS_FOR_REPEATS:
                    timed(contender)
