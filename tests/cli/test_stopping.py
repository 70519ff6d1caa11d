"""Every writer, stopped or failing in mid-write, leaves the old files whole and nothing beside them."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has files without a name")

# Each run is a fork of one process, which has imported the engine but started none of its threads.
RUNNER = """
import os, resource, signal, sys
import plumbfit.api, plumbfit.model.scaled_files, plumbfit.report.page
from plumbfit.cli import main

def run(fault, *arguments):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    plumbfit.report.page.html = lambda _: "page" * 500
    if fault == "full":
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
    else:
        os.fsync = lambda _: signal.raise_signal(signal.Signals[fault])
    if arguments[0] == "save":
        return plumbfit.load("model.json").save(arguments[1])
    main(arguments)

for line in sys.stdin:
    folder, *words = line.rstrip().split("\\t")
    if not os.fork():
        os.chdir(folder)
        os.dup2(2, 1)
        try:
            sys.exit(run(*words))
        except BaseException as end:  # A full exit may wait for threads of polars that a fork leaves behind.
            os._exit(end.code or 0 if isinstance(end, SystemExit) else 1)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""
WRITERS = [
    "fit houses.csv --target price -o out/model.json --report out/report.html",
    "predict model.json houses.csv -o out/houses.csv",
    "scale houses.csv later.parquet -o out",
]
STATUS = {"SIGINT": 130, "SIGTERM": 143, "SIGKILL": -signal.SIGKILL, "full": 2}


@pytest.fixture(scope="module")
def runner():
    with subprocess.Popen(
        [sys.executable, "-W", "ignore", "-B", "-c", RUNNER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as process:

        def status(fault, command):
            print(Path.cwd(), fault, *command.split(), sep="\t", file=process.stdin, flush=True)
            return int(process.stdout.readline())

        yield status


@pytest.fixture
def old(run):
    run("fit houses.csv --target price -o model.json")
    pl.read_csv("houses.csv").write_parquet("later.parquet")
    Path("out").mkdir()
    for name in ("model.json", "report.html", "houses.csv", "later.parquet", "scaling.json"):
        Path("out", name).write_text("old")
    return contents()


def contents():
    return {path: path.read_bytes() for path in Path("out").iterdir()}


@pytest.mark.parametrize("command", WRITERS)
def test_a_command_that_is_stopped_changes_nothing(runner, old, command):
    assert {fault: (runner(fault, command), contents()) for fault in STATUS} == {
        fault: (status, old) for fault, status in STATUS.items()
    }


@pytest.mark.parametrize("fault", STATUS)
def test_a_save_that_is_stopped_changes_nothing(runner, old, fault):
    assert runner(fault, "save out/model.json") != 0
    assert contents() == old


def test_a_closed_pipe_is_no_error_of_the_input(old):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "plumbfit", "predict", "model.json", "houses.csv"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")
