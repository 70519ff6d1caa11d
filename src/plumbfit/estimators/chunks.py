"""Dask arrays and frames as the rows of a fit. Their chunks stay where Dask computes them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from plumbfit.findings import InputError
from plumbfit.rows import Floats, Rows, RowSet
from plumbfit.rows.dask_arrays import as_dask_array, computed, row_chunks, runner_for_dask
from plumbfit.rows.sharded import ShardedRows


class Chunks:
    def __init__(self, X: Any, y: Any, sample_weight: Any) -> None:
        if y is None:
            raise InputError("This model requires y to be passed, but the target y is None.")
        x, self._runner = as_dask_array(X), runner_for_dask()
        if x.dtype.kind not in "fiub":
            raise InputError("X must hold only numbers. For a table with text or dates, use plumbfit.fit.")
        self._chunks = computed(
            self._runner, row_chunks(x, y, *[sample_weight] * (sample_weight is not None))
        )
        self._runner.sizes, self.width = x.chunks[0], x.shape[1]

    def distinct_targets(self) -> np.ndarray:
        """In the rows whose weight is above 0."""

        def distinct(chunk: tuple[np.ndarray, ...]) -> np.ndarray:
            return np.unique(chunk[1][chunk[2] > 0] if len(chunk) > 2 else chunk[1])

        return self._runner.reduce(distinct, np.union1d, self._chunks)

    def rows(self, names: Sequence[str], as_numbers: Callable[[np.ndarray], Floats]) -> RowSet:
        starts = np.cumsum([0, *self._runner.sizes])[:-1].tolist()
        labelled = self._runner.keep(partial(_labelled, names, as_numbers), self._chunks, starts)
        rows = ShardedRows.of(self._runner, _with_features, names, labelled, self._chunks)
        if not len(rows):
            raise InputError("Sample weights must contain at least one non-zero number.")
        return rows


def _labelled(
    names: Sequence[str],
    as_numbers: Callable[[np.ndarray], Floats],
    chunk: tuple[np.ndarray, ...],
    first: int,
) -> Rows:
    _, y, *rest = chunk
    weights = np.asarray(rest[0], dtype=np.float64) if rest else None
    if weights is not None and not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("Sample weights must be finite, and 0 or more.")
    return replace(Rows.of(np.empty((len(y), 0)), as_numbers(y), weights, names), first=first)


def _with_features(rows: Rows, chunk: tuple[np.ndarray, ...]) -> Rows:
    return replace(rows, x=chunk[0])
