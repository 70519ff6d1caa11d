"""Looking at arrays and frames without importing their libraries."""

from collections.abc import Hashable, Sequence
from functools import cache
from typing import Any

import numpy as np

from plumbfit.rows import Floats

_FAMILIES = {
    ("numpy", "ndarray"): "array",
    ("pandas", "ExtensionArray"): "array",
    ("pandas", "NDFrame"): "pandas",
    ("pandas", "Index"): "index",
    ("pandas", "BaseGroupBy"): "groups",
    ("polars", "DataFrame"): "polars",
    ("polars", "Series"): "polars",
    ("polars", "Expr"): "expression",
    ("polars", "Then"): "expression",
    ("polars", "When"): "expression",
    ("polars", "LazyFrame"): "lazy",
    ("polars", "LazyGroupBy"): "lazy",
    ("polars", "GroupBy"): "groups",
    ("scipy", "_spbase"): "sparse",
}
_TABLES = {"array", "pandas", "polars", "sparse"}
_NUMBERS = (float, int, np.number, np.bool_)


def library_of(definition: object) -> str:
    """The top package that defines a class or a function."""
    return (getattr(definition, "__module__", None) or type(definition).__module__).partition(".")[0]


@cache
def _family(kind: type) -> str:
    names = ((library_of(base), base.__name__) for base in kind.__mro__)
    return next((_FAMILIES[name] for name in names if name in _FAMILIES), "")


def family(value: object) -> str:
    kind: type = type(value)
    return _family(kind)


def is_table(value: Any) -> bool:
    return family(value) in _TABLES and value.shape != ()


def is_number(value: object) -> bool:
    return isinstance(value, _NUMBERS)


def is_frame(value: Any) -> bool:
    return family(value) in ("pandas", "polars") and len(value.shape) == 2


def source_of(value: Any) -> Any:
    """The table behind groups or a rolling window, or else the value itself."""
    behind = {"pandas": "obj", "polars": "df"}.get(library_of(type(value)), "")
    return value if is_table(value) else getattr(value, "__dict__", {}).get(behind, value)


def shape_of(value: Any) -> tuple[int, ...]:
    if family(value) in _TABLES:
        return tuple(value.shape)
    if type(value) in (list, tuple):
        return (len(value), *shape_of(value[0])) if value else (0,)
    return ()


def labels_of(value: Any, axis: int | None = 0) -> Sequence[Hashable]:
    """The names of a table's columns, or their positions. `axis` is that of its rows."""
    if is_frame(value) and axis == 0:
        return list(value.columns)
    shape = shape_of(value)
    if axis is None:
        return range(shape[0] if len(shape) == 1 else 0)
    return range(shape[1 - axis] if len(shape) == 2 else 0)


def name_of(value: Any) -> str | None:
    """The name of a lone column, grouped or not."""
    value = source_of(value)
    name = value.name if family(value) in ("pandas", "polars") and len(value.shape) == 1 else None
    return name if isinstance(name, str) and name else None


def column_at(value: Any, position: int) -> Any:
    """One column of a dense table, or of a list of rows, as an array."""
    if len(shape_of(value)) == 1:
        return np.asarray(value)
    if family(value) == "pandas":
        return value.iloc[:, position].to_numpy()
    if family(value) == "polars":
        return value.to_series(position).to_numpy()
    return np.asarray(value)[:, position]


def numeric_columns(value: Any, most_rows: int) -> dict[Hashable, Floats]:
    """Evenly spaced rows of the columns that hold numbers."""
    shape = shape_of(value)
    if family(value) == "sparse" or len(shape) not in (1, 2):
        return {}
    stride = slice(None, None, -(-shape[0] // most_rows) or 1)
    sample = value.iloc[stride] if family(value) == "pandas" else value[stride]
    if not is_table(sample):
        sample = np.array(sample, dtype=object)
    labels = labels_of(sample) or [name_of(value) or 0]
    columns = {label: _as_floats(column_at(sample, position)) for position, label in enumerate(labels)}
    return {label: column for label, column in columns.items() if column is not None}


def _as_floats(column: Any) -> Floats | None:
    is_numeric = column.dtype.kind in "fiub" or (column.dtype == object and all(map(is_number, column)))
    return column.astype(float) if is_numeric else None
