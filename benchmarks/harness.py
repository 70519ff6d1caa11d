"""Runs the contenders for one job in turns, and prints one table."""

import gc
import time
import tracemalloc
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field

MOST_RUNS = 7
SECONDS_FOR_REPEATS = 12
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
    times: list[float] = field(default_factory=list)


@dataclass
class Job:
    title: str
    accuracy: str
    input_bytes: int
    contenders: list[Contender]
    """plumbfit first."""


def timed(contender):
    gc.collect()
    time.sleep(SECONDS_TO_SETTLE)
    with warnings.catch_warnings(action="ignore"):
        start = time.perf_counter()
        result = contender.run()
        contender.times.append(time.perf_counter() - start)
    return result


def first_run(contender):
    """The peak of memory allocated beyond the input, and the answer's error."""
    tracemalloc.start()
    result = timed(contender)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak, contender.error and contender.error(result)


def report(job):
    measures = [first_run(contender) for contender in job.contenders]
    for turn in range(MOST_RUNS - 1):
        for contender in job.contenders:
            if sum(contender.times[1:]) < SECONDS_FOR_REPEATS and (turn == 0 or min(contender.times) < 30):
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
            f"{peak / job.input_bytes:.0%}",
            "" if error is None else f"{error:.0e}",
            "" if contender is job.contenders[0] else f"{lead:.1f}x",
            target or "",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
