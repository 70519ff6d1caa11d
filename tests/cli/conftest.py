import shlex
import shutil
from importlib.resources import files

import pytest
from click.testing import CliRunner

from plumbfit.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in a folder that holds the example table."""
    shutil.copy(files("plumbfit") / "examples" / "houses.csv", tmp_path)
    monkeypatch.chdir(tmp_path)

    def run(command, status=0, stdin=None):
        result = CliRunner().invoke(main, shlex.split(command), input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
