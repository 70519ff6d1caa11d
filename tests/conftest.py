import os
import re
from pathlib import Path

import numpy as np
import pytest

# Without this, set before scipy is imported, scikit-learn skips one of its estimator checks.
os.environ["SCIPY_ARRAY_API"] = "1"


@pytest.fixture(scope="session")
def reference():
    """The folder of other people's data sets, which is not part of the project."""
    folder = os.environ.get("PLUMBFIT_REFERENCE")
    if not folder or not Path(folder).is_dir():
        pytest.skip("PLUMBFIT_REFERENCE does not name the folder of reference data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def houses(reference):
    table = np.loadtxt(reference / "tables" / "houses.txt", delimiter=",")
    table.flags.writeable = False
    return table[:, :4], table[:, 4]


@pytest.fixture(scope="session")
def nist(reference):
    """Reads one of NIST's regressions: features, target, and the certified coefficients and their errors."""

    def read(name):
        lines = (reference / "nist" / f"{name}.dat").read_text().splitlines()
        certified = np.array(
            [line.split()[1:3] for line in lines[:60] if re.match(r"\s*B\d+ ", line)], dtype=float
        )
        y, *columns = np.loadtxt(lines[60:]).T
        if len(columns) == 1:
            columns = [columns[0] ** power for power in range(1, max(len(certified), 2))]
        return np.column_stack(columns), y, *certified.T

    return read
