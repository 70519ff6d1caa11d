"""Runs the contenders for one job in turns, and prints one table."""

import gc
import subprocess
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field

MOST_RUNS = 7
SECONDS_FOR_REPEATS = 6
SECONDS_FOR_ONE_RUN = 20
# BLAS threads spin for a while after their work is done, and would slow whoever runs next.
SECONDS_TO_SETTLE = 0.15


@dataclass
class Contender:
    name: str
    run: Callable[[], object]
    error: Callable[[object], float] | None
    """Scores what `run` returned; None where that is not an answer to the job."""
    target: float | None = None
    """How many times faster than this one plumbfit aims to be."""
    calls: int = 1
    """How many calls make one timing, for work too brief to time alone."""
    times: list[float] = field(default_factory=list)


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


def python(*arguments):
    command = [sys.executable, "-S", "-c", _MEASURE, sys.executable, *map(str, arguments)]
    *output, peak = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    return Finished("\n".join(output), int(peak))


def timed(contender):
    gc.collect()
    time.sleep(SECONDS_TO_SETTLE)
    with warnings.catch_warnings(action="ignore"):
        start = time.perf_counter()
        for _ in range(contender.calls):
            result = contender.run()
        contender.times.append((time.perf_counter() - start) / contender.calls)
    return result


def first_run(contender):
    """The peak of memory allocated beyond the input, and the answer's error."""
    tracemalloc.start()
    result = timed(contender)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    peak = result.peak_bytes if isinstance(result, Finished) else peak
    return peak, contender.error and contender.error(result)


def report(job):
    measures = [first_run(contender) for contender in job.contenders]
    for _ in range(MOST_RUNS - 1):
        for contender in job.contenders:
            spent = sum(contender.times[1:]) * contender.calls
            if spent < SECONDS_FOR_REPEATS and contender.times[0] < SECONDS_FOR_ONE_RUN:
                timed(contender)

    print(f"\n### {job.title}\n\nError: {job.accuracy}.\n")
    print("| | Seconds | Extra memory, MB | Of the input | Error | plumbfit's lead | Target |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for contender, (peak, error) in zip(job.contenders, measures, strict=True):
        seconds = min(contender.times)
        lead = seconds / min(job.contenders[0].times)
        target = contender.target and f"{contender.target:g}x" + (
            "" if lead >= contender.target else ", missed"
        )
        cells = [
            contender.name,
            f"{seconds:.3g}",
            f"{peak / 1e6:,.0f}",
            f"{peak / job.input_bytes:.0%}" if job.input_bytes else "",
            "" if error is None else f"{error:.0e}" if error < 0.01 else f"{error:.3f}",
            "" if contender is job.contenders[0] or not job.is_race else f"{lead:.1f}x",
            target or "",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
    if job.note:
        print(f"\n{job.note}", flush=True)
