import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reference():
    """The folder of other people's data sets, which is not part of the project."""
    folder = os.environ.get("PLUMBFIT_REFERENCE")
    if not folder or not Path(folder).is_dir():
        pytest.skip("PLUMBFIT_REFERENCE does not name the folder of reference data")
    return Path(folder).resolve()
