"""Sources whose columns have types already: frames, arrays and Python's own containers."""

import datetime
import re
from collections.abc import Iterable, Mapping, ValuesView
from typing import Any

import numpy as np
import polars as pl

from plumbfit.findings import InputError
from plumbfit.findings.wording import counted, quoted
from plumbfit.tables import limits
from plumbfit.tables.cells.integers import EXACT_BELOW
from plumbfit.tables.cells.kinds import Cells
from plumbfit.tables.cells.text import FEW_CELLS
from plumbfit.tables.names import numbered, refuse_duplicates
from plumbfit.tables.sources.grid import Grid
from plumbfit.tables.sources.index import without_index

_NAME = "the table"


def read_frame(source: Any) -> Grid:
    if isinstance(source, pl.LazyFrame):
        source = source.collect()
    if isinstance(source, pl.DataFrame):
        return polars_grid(_NAME, "a polars frame", source)
    if isinstance(source, np.ndarray) and source.ndim == 2:
        columns = ((numbered(position), cells) for position, cells in enumerate(np.asanyarray(source).T))
        return _grid(_NAME, "an array", _converted(columns), has_header=False)
    if isinstance(source, np.ndarray) and source.dtype.names:
        return _grid(_NAME, "an array", _converted((name, source[name]) for name in source.dtype.names))
    if _is_pandas(source) and source.ndim == 2:
        return _grid(_NAME, "a pandas frame", _converted(source.items()))
    if isinstance(source, Mapping) and not all(map(_is_one_value, source.values())):
        return _grid(_NAME, "a dict of columns", _converted(_aligned(source).items()))
    listed = source if isinstance(source, list | tuple) and _row(source) is None else [source]
    rows = [row for row in map(_row, listed) if row is not None]
    if len(rows) == len(listed):
        names = dict.fromkeys(name for row in rows for name in row)
        return _grid(_NAME, "rows", _converted((name, [row.get(name) for row in rows]) for name in names))
    raise InputError(
        f"Cannot read a table from this {type(source).__name__}. Pass a path, a pandas or polars frame, "
        "a dict of columns, a list of dicts or a 2-D array."
    )


def _is_one_value(cell: object) -> bool:
    return isinstance(cell, str) or not isinstance(cell, Iterable)


def _row(source: Any) -> Mapping[Any, Any] | None:
    """The cells by name, if this is a dict, a named tuple or a pandas Series."""
    if isinstance(source, tuple) and hasattr(source, "_asdict"):
        return dict(source._asdict())
    if _is_pandas(source) and source.ndim == 1 and source.index.inferred_type == "string":
        return dict(zip(source.index, _objects(source), strict=True))
    return source if isinstance(source, Mapping) else None


def _aligned(columns: Mapping[Any, Any]) -> Mapping[Any, Any]:
    """pandas' `to_dict()` gives each column as a dict by row label."""
    if not all(isinstance(cells, Mapping) for cells in columns.values()):
        return columns
    labels = dict.fromkeys(label for cells in columns.values() for label in cells)
    return {name: [cells.get(label) for label in labels] for name, cells in columns.items()}


def polars_grid(name: str, kind: str, frame: pl.DataFrame) -> Grid:
    return _grid(name, kind, [(cells.name, cells) for cells in frame])


def _grid(name: str, kind: str, columns: list[tuple[str, Cells]], *, has_header: bool = True) -> Grid:
    limits.check_columns(len(columns), name)
    refuse_duplicates([column for column, _ in columns], name)
    n_rows = len(columns[0][1]) if columns else 0
    for column, cells in columns:
        if len(cells) != n_rows:
            raise InputError(
                f"Column {quoted(column)} has {counted(len(cells), 'value')}, "
                f"but {quoted(columns[0][0])} has {n_rows:,}."
            )
    cells_by_name, findings = without_index(dict(columns), name)
    return Grid(
        name,
        kind,
        cells_by_name,
        n_rows,
        lambda: pl.DataFrame(dict(columns), nan_to_null=True),
        has_header,
        findings=findings,
    )


def _converted(columns: Iterable[tuple[object, Any]]) -> list[tuple[str, Cells]]:
    return [(str(name), _cells(str(name), values)) for name, values in columns]


def _is_pandas(value: object) -> bool:
    """Whether it is a frame, a Series or an array of pandas."""
    return hasattr(value, "ndim") and any(
        base.__module__.partition(".")[0] == "pandas" for base in type(value).__mro__
    )


def _cells(name: str, values: Any) -> Cells:
    if isinstance(values, pl.Series):
        return values
    if _is_pandas(values):
        return _from_pandas(values)
    if isinstance(values, np.ndarray) and values.ndim == 1:
        return _from_array(values)
    if isinstance(values, list | tuple | range | ValuesView):
        return _from_objects(list(values))
    raise InputError(
        f"Column {quoted(name)} must be a list or a 1-D array. For one row, give every column one value."
    )


def _from_pandas(values: Any) -> Cells:
    """Convert through numpy, because polars' own conversion needs pyarrow."""
    if getattr(values.dtype, "tz", None) is not None:
        return _from_array(values.to_numpy("datetime64[us]"))
    if isinstance(values.dtype, np.dtype) and values.dtype.kind != "O":
        return _from_array(values.to_numpy())
    # Among other objects than text, 1, 1.0 and True would be taken for one value.
    if len(values) > FEW_CELLS and (values.dtype != object or _holds_text(values)):
        codes, distinct = values.factorize()
        cells = _from_objects([*distinct.tolist(), None]).gather(codes)
    else:
        cells = _from_objects(_objects(values))
    return cells.cast(pl.String).cast(pl.Categorical) if values.dtype.name == "category" else cells


def _holds_text(values: Any) -> bool:
    from pandas.api.types import infer_dtype

    return bool(infer_dtype(values) == "string")


def _objects(values: Any) -> list[Any]:
    return [
        None if is_na else value for value, is_na in zip(values.tolist(), values.array.isna(), strict=True)
    ]


def _from_array(values: np.ndarray[Any, Any]) -> Cells:
    if isinstance(values, np.ma.MaskedArray) or values.dtype.kind not in "fiubmM":
        return _from_objects(values.tolist())
    if values.dtype.kind == "f":
        return values
    if values.dtype.kind in "mM":
        return pl.Series(values.astype(f"{values.dtype.kind}8[us]"))
    return pl.Series(values.astype(values.dtype.newbyteorder("="), copy=False))


def _from_objects(values: list[Any]) -> pl.Series:
    """Python objects of one plain type keep it. Any mixture is read as the text that it prints as."""
    types = set(map(type, values)) - {type(None)}
    gaps = {kind for kind in types if kind.__name__ in ("NAType", "NaTType")}
    if gaps or any(issubclass(kind, np.generic) for kind in types):
        values = [value.item() if isinstance(value, np.number | np.bool_) else value for value in values]
        values = [None if type(value) in gaps else value for value in values]
        types = set(map(type, values)) - {type(None)}
    if types == {int, float} and all(abs(value) < EXACT_BELOW for value in values if type(value) is int):
        return pl.Series(values, dtype=pl.Float64, strict=False)
    if types in ({float}, {bool}, {datetime.date}):
        return pl.Series(values)
    if types == {int} and all(value is None or abs(value) < 2**63 for value in values):
        return pl.Series(values, dtype=pl.Int64)
    return pl.Series([None if value is None else _printed(value) for value in values], dtype=pl.String)


def _printed(value: object) -> str:
    """The value as text that is valid Unicode, and that cannot be taken for a number in thousands."""
    text = str(value)
    if isinstance(value, str):
        return text if text.isascii() else text.encode(errors="backslashreplace").decode()
    return re.sub(r"^(-?[0-9]+\.[0-9]{3})$", r"\g<1>0", text)
