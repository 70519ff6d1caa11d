from importlib.resources import files

import polars as pl
import pytest


@pytest.fixture(scope="session")
def example():
    return pl.read_csv((files("plumbfit") / "examples" / "houses.csv").read_bytes())
