import os

import pytest


@pytest.fixture
def updating():
    """Whether to rewrite what is out of date instead of failing, as `make docs` asks."""
    return bool(os.environ.get("PLUMBFIT_UPDATE_DOCS"))
