"""Going through a table once, a piece at a time and in order, to make something of each row."""

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from plumbfit.design.reader import Reader, refuse_other_columns
from plumbfit.design.shards import Shards, no_rows
from plumbfit.design.sheet import Sheet
from plumbfit.findings import Finding
from plumbfit.findings.finding import merged
from plumbfit.rows.runner import LocalRunner
from plumbfit.rows.store import Store
from plumbfit.tables import Table
from plumbfit.tables.pieces import Piece, pieces_of

Result = TypeVar("Result")


class Stream(Generic[Result]):
    """`work` gives a piece's result and its findings. `findings` is whole once the results are used up."""

    def __init__(
        self, data: object, reader: Reader, work: Callable[[Sheet], tuple[Result, list[Finding]]]
    ) -> None:
        self._data, self._reader, self._work = data, reader.row_for_row(), work
        self.findings: list[Finding] = []

    def __iter__(self) -> Iterator[Result]:
        runner, reader, first = LocalRunner(Store()), self._reader, None
        data = self._data
        pieces = (
            data.pieces if isinstance(data, Shards) else pieces_of(data, reader.options, reader.like, runner)
        )
        runner.sizes = [getattr(piece, "estimated_rows", 0) for piece in pieces]

        def work(piece: Piece) -> tuple[Table, Result, list[Finding]] | None:
            sheet = reader.read_unless_empty(piece) if len(pieces) > 1 else reader.read(piece)
            if sheet is None:
                return None
            result, findings = self._work(sheet)
            return sheet.table.detached(()), result, findings

        for table, result, findings in filter(None, runner.stream(work, pieces)):
            first = first or table
            refuse_other_columns(first, table)
            self.findings = merged(self.findings, findings)
            yield result
        if first is None:
            raise no_rows(self._data)
