import itertools

import numpy as np
import pytest

from plumbfit.tables import ReadOptions, TextColumn, read_table


@pytest.fixture
def read(tmp_path):
    """Read text or bytes as a file."""
    numbers = itertools.count()

    def read(content, like=None, **options):
        path = tmp_path / f"table{next(numbers)}.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ReadOptions(**options), like=like)

    return read


@pytest.fixture
def column():
    """Type a list of cells."""

    def column(cells, like=None, **options):
        return read_table({"x": cells}, ReadOptions(**options), like=like and [like]).column("x")

    return column


@pytest.fixture
def plain():
    """A column as a list with None for missing, or a table as a dict of those."""

    def plain(subject):
        if hasattr(subject, "names"):
            return {column.name: plain(column) for column in subject.columns(subject.names)}
        if isinstance(subject, TextColumn):
            return [subject.levels[code] if code >= 0 else None for code in subject.codes]
        return [None if np.isnan(value) else value.item() for value in subject.values]

    return plain
