import multiprocessing
import pickle
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

from plumbfit.audit.running import audit_program
from plumbfit.audit.tracer.session import run
from plumbfit.cli import main

WARM = [
    *("pytest", "pandas", "polars", "scipy.stats", "statsmodels.api", "plumbfit.audit.tracer.session"),
    *("sklearn.cluster", "sklearn.compose", "sklearn.datasets", "sklearn.ensemble", "sklearn.impute"),
]


@pytest.fixture
def audited(tmp_path, monkeypatch):
    """Audits a program in a fork of a process that has done the slow imports."""
    monkeypatch.chdir(tmp_path)
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(WARM)

    def audited(program):
        if "n_jobs" in Path(program).read_text():
            # A forked child would wait for joblib's idle workers before it exits.
            return audit_program(str(program))
        destination = tmp_path / "report"
        process = context.Process(target=run, args=(str(destination), str(program), []))
        process.start()
        process.join()
        return pickle.loads(destination.read_bytes())

    return audited


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(source, name="program.py"):
        (tmp_path / name).write_text(textwrap.dedent(source).lstrip("\n"), encoding="utf-8")
        return name

    return write


@pytest.fixture
def command():
    def command(*arguments, status):
        result = CliRunner().invoke(main, ["audit", *arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return command
