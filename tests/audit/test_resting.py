from pathlib import Path

import pytest

from plumbfit.audit.tracer.program.compiling import Compiler
from plumbfit.audit.tracer.state.trace import Trace

PROGRAMS = Path(__file__).with_name("programs")


@pytest.mark.parametrize(
    ("program", "laps"),
    [("resting/batches_clean", 1_250), ("resting/folds_of_batches", 3_000), ("fifth/batch_generator", 5_000)],
)
def test_most_laps_of_a_mini_batch_loop_are_not_watched(program, laps):
    trace, path = Trace(), str(PROGRAMS / f"{program}.py")
    exec(Compiler(trace).compile_file(path, path), {"__name__": "__main__"})
    # A watched lap of any of them is at least 8 operations.
    assert trace.clock < 6 * laps
