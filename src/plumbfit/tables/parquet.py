"""Writing the pieces of a table, whose columns may differ in type, as one Parquet file."""

import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import BinaryIO

import polars as pl
from polars.io.plugins import register_io_source

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted
from plumbfit.rows.store import Scratch


def write_parquet(frames: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    """The pieces wait on disk, because the file starts with types that only the last piece settles."""
    scratch, ends, refusals = Scratch(), [0], []
    declared: dict[str, pl.DataType] = {}
    held: dict[str, list[pl.DataType]] = {}
    for frame in frames:
        for cells in frame:
            declared.setdefault(cells.name, cells.dtype)
            if cells.null_count() < len(cells) and cells.dtype not in held.setdefault(cells.name, []):
                held[cells.name].append(cells.dtype)
        buffer = io.BytesIO()
        frame.write_ipc(buffer)
        scratch.append([buffer.getvalue()])
        ends.append(scratch.size)
    schema = {name: _common(held.get(name, [dtype])) for name, dtype in declared.items()}

    def source(*_: object) -> Iterator[pl.DataFrame]:
        try:
            for start, stop in pairwise(ends):
                frame = pl.read_ipc(bytes(scratch.view(start, stop - start)))
                yield pl.DataFrame([_unchanged_as(frame[name], dtype) for name, dtype in schema.items()])
        except InputError as error:  # polars would turn it into an error of its own.
            refusals.append(error)

    register_io_source(source, schema=schema).sink_parquet(file)
    if refusals:
        raise refusals[0]


def _common(dtypes: list[pl.DataType]) -> pl.DataType:
    if len(dtypes) == 1:
        return dtypes[0]
    are_moments = all(isinstance(dtype, pl.Date | pl.Datetime) for dtype in dtypes)
    if not (are_moments or all(dtype.is_numeric() for dtype in dtypes)):
        return pl.String()
    try:
        return pl.concat(
            [pl.DataFrame(schema={"x": each}) for each in dtypes], how="vertical_relaxed"
        ).dtypes[0]
    except pl.exceptions.PolarsError:
        return pl.String()


def _unchanged_as(cells: pl.Series, dtype: pl.DataType) -> pl.Series:
    if cells.dtype == dtype:
        return cells
    if cells.null_count() == len(cells):
        return pl.repeat(None, len(cells), dtype=dtype, eager=True).alias(cells.name)
    with suppress(pl.exceptions.PolarsError):
        cast = cells.alias("cell").cast(dtype)
        if dtype == pl.String or cast.cast(cells.dtype).equals(cells):
            return cast.alias(cells.name)
    raise InputError(
        f"Column {quoted(cells.name)} is of type {cells.dtype} in one part of the table, and would change if "
        f"written as {dtype} like the others. Give it one type in all parts, or scale them as separate files."
    )
