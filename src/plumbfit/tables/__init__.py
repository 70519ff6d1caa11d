"""Files and frames to typed columns, columns derived from those, and safe writing."""

from plumbfit.tables import limits
from plumbfit.tables.atomic import atomic_write, refuse_overwrite
from plumbfit.tables.columns import Column, ColumnFormat, DateColumn, NumberColumn, TextColumn
from plumbfit.tables.derive import Derivation, parse_derivation
from plumbfit.tables.options import ReadOptions
from plumbfit.tables.sources.content import expanded
from plumbfit.tables.table import Table, read_table
from plumbfit.tables.writing import write_csv

__all__ = [
    "Column",
    "ColumnFormat",
    "DateColumn",
    "Derivation",
    "NumberColumn",
    "ReadOptions",
    "Table",
    "TextColumn",
    "atomic_write",
    "expanded",
    "limits",
    "parse_derivation",
    "read_table",
    "refuse_overwrite",
    "write_csv",
]
