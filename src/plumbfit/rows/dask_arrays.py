"""A Dask array's rows, with their target and weights."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from plumbfit.findings import InputError
from plumbfit.rows.cluster import ClusterRunner, running_client
from plumbfit.rows.runner import LocalRunner, Runner
from plumbfit.rows.store import Store


def is_dask(value: object) -> bool:
    return hasattr(value, "__dask_graph__")


def runner_for_dask() -> Runner:
    """The cluster of the client that the user has open, or else this machine."""
    client = running_client()
    return ClusterRunner(client) if client else LocalRunner(Store())


def computed(runner: Runner, tasks: Sequence[Any]) -> list[Any]:
    """Handles to the values of Dask's delayed tasks."""
    if isinstance(runner, ClusterRunner):
        return runner.compute(tasks)
    # Only the client can reach what is persisted on its workers.
    scheduler = running_client() or "synchronous"
    return runner.keep(lambda task: task.compute(scheduler=scheduler), tasks)


def as_dask_array(values: Any) -> Any:
    """With chunks of known length."""
    import dask.array

    if hasattr(values, "to_dask_array"):
        return values.to_dask_array(lengths=True)
    array = values if is_dask(values) else dask.array.from_array(np.asarray(values), name=False)
    return array[...].compute_chunk_sizes() if np.isnan(array.shape[0]) else array


def row_chunks(x: Any, *vectors: Any) -> list[Any]:
    """A delayed `(x, *vectors)` for each of the chunks of `x`, with all of its columns."""
    import dask

    if x.ndim != 2 or not all(x.shape):
        raise InputError(f"X must have rows and columns, but its shape is {x.shape}.")
    x = x.rechunk({1: -1})
    columns = [x.to_delayed().ravel()]
    for vector in map(as_dask_array, vectors):
        if vector.shape != x.shape[:1]:
            raise InputError(
                f"X has {x.shape[0]:,} rows, but a vector beside it has the shape {vector.shape}."
            )
        columns.append(vector.rechunk((x.chunks[0],)).to_delayed())
    return [dask.delayed(tuple)(list(chunk)) for chunk in zip(*columns, strict=True)]
