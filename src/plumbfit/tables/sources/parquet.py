"""Parquet files, whole or a run of rows at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import polars as pl

from plumbfit.tables.sources.content import Content, damaged
from plumbfit.tables.sources.frames import polars_grid
from plumbfit.tables.sources.grid import Grid


def read_parquet(content: Content) -> Grid:
    with _scanning(content) as scan:
        return polars_grid(content.name, "Parquet", scan.collect())


def read_parquet_rows(content: Content, start: int, count: int) -> Grid:
    with _scanning(content) as scan:
        grid = polars_grid(content.name, "Parquet", scan.slice(start, count).collect())
    return replace(grid, lines=range(start + 1, start + count + 1))


def shape_of_parquet(content: Content) -> tuple[int, int]:
    with _scanning(content) as scan:
        return scan.select(pl.len()).collect().item(), len(scan.collect_schema())


@contextmanager
def _scanning(content: Content) -> Iterator[pl.LazyFrame]:
    try:
        yield pl.scan_parquet(content.source, glob=False, hive_partitioning=False)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise damaged(content.name, "Parquet file") from error
