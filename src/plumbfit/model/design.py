"""From a table's columns to the rows that the engine reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted
from plumbfit.model.roles import Roles
from plumbfit.rows import Floats, Rows
from plumbfit.tables import Column, NumberColumn, Table


@dataclass(frozen=True, eq=False)
class ColumnMatrix:
    """Separate columns, put side by side a block at a time."""

    columns: Sequence[Floats]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.columns[0]), len(self.columns)

    def __getitem__(self, rows: Any) -> Floats:
        return np.array([column[rows] for column in self.columns]).T


def feature_matrix(table: Table, names: Sequence[str]) -> ColumnMatrix:
    return ColumnMatrix([_numbers(table, column) for column in table.columns(names)])


def table_rows(table: Table, roles: Roles) -> Rows:
    y = _numbers(table, table.column(roles.target))
    weights = None if roles.weights is None else _weights(table, roles.weights)
    return Rows.of(feature_matrix(table, roles.features), y, weights, roles.features)


def _numbers(table: Table, column: Column) -> Floats:
    if not isinstance(column, NumberColumn):
        raise InputError(f"{quoted(column.name)} in {table.name} does not hold numbers. Drop it.")
    finite = np.isfinite(column.values)
    if not finite.all():
        row = int(finite.argmin())
        what = "missing" if np.isnan(column.values[row]) else "infinite (inf)"
        raise InputError(
            f"{quoted(column.name)} is {what} on {table.where(row)} of {table.name}. "
            "Correct the value, or remove the row."
        )
    return column.values


def _weights(table: Table, name: str) -> Floats:
    weights = _numbers(table, table.column(name))
    if (weights < 0).any():
        row = int((weights < 0).argmax())
        raise InputError(
            f"Weights cannot be negative, but {quoted(name)} is {weights[row]:g} on {table.where(row)}."
        )
    return weights
