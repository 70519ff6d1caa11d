"""A sheet's rows as the engine first meets them: a target, a weight, a group and a time."""

import zlib
from dataclasses import dataclass

import numpy as np

from plumbfit.design.sheet import Sheet
from plumbfit.design.target import Target, read_weights
from plumbfit.findings import Finding, columns
from plumbfit.rows import Flags, Floats, Rows
from plumbfit.summary.histogram import Keys
from plumbfit.tables import Column, DateColumn, TextColumn


def cell_keys(column: Column, rows: np.ndarray | slice) -> Keys:
    """Whole numbers that are equal where the cells are, in any shard and any process."""
    if isinstance(column, TextColumn):
        spellings = (level.encode(errors="replace") for level in column.levels)
        checksums = [*(zlib.crc32(text) << 32 | zlib.adler32(text) for text in spellings), 0]
        return np.array(checksums, dtype=np.uint64)[column.codes[rows]]
    values = _quantities(column)[rows] + 0.0  # There are two zeros, and many NaNs.
    values[np.isnan(values)] = np.nan
    return values.view(np.uint64)


def _quantities(column: Column) -> Floats:
    assert not isinstance(column, TextColumn)
    if isinstance(column, DateColumn):
        return np.asarray((column.values - np.datetime64(0, "us")) / np.timedelta64(1, "us"))
    return column.values


@dataclass(frozen=True)
class Labelling:
    target: Target | None
    weights: str | None
    groups: str | None = None
    time: str | None = None

    def __call__(self, sheet: Sheet) -> Rows:
        """The rows that count: those with a target that the model knows, and a weight above 0."""
        count, weights = sheet.table.n_rows, read_weights(sheet, self.weights)
        y = self.target.values(sheet, weights) if self.target else np.zeros(count)
        kept = ~np.isnan(y)
        if weights is not None:
            sheet.refuse(kept & np.isnan(weights), str(self.weights), "is missing", "Give the row a weight.")
            kept &= weights > 0
        if self.target and self.target.classes:
            kept &= y >= 0
        groups = times = None
        if self.groups is not None:
            groups = cell_keys(self._keeping_apart(sheet, self.groups, "group", kept), slice(None))
        if self.time is not None:
            if not isinstance(sheet.column(self.time), DateColumn):
                sheet.numbers(self.time, "times, if they are not dates,")
            times = _quantities(self._keeping_apart(sheet, self.time, "time", kept))
        return Rows(np.empty((count, 0)), y, weights, (), range(count), groups=groups, times=times).where(
            kept
        )

    @staticmethod
    def _keeping_apart(sheet: Sheet, name: str, role: str, kept: Flags) -> Column:
        column = sheet.column(name)
        gaps = column.codes < 0 if isinstance(column, TextColumn) else np.isnan(column.values)
        sheet.refuse(gaps & kept, name, "is missing", f"Without its {role}, a row cannot be kept apart.")
        return column


def dropped_findings(target: Target, shards: list[tuple[tuple[int, str, int], ...]]) -> list[Finding]:
    """From each shard's `dropped`."""
    findings = []
    for found, report in zip(
        zip(*shards, strict=True), (columns.no_target, columns.unseen_classes), strict=True
    ):
        if total := sum(count for count, _, _ in found):
            _, where, line = next(each for each in found if each[0])
            findings.append(report(target.name, total, where, line))
    return findings


def dropped(target: Target, rows: Rows) -> tuple[tuple[int, str, int], ...]:
    """The count and the first place of a shard's rows with no target, and of those with an unknown class."""
    faults = np.isnan(rows.y), (rows.y < 0) & bool(target.classes)
    return tuple(
        (
            int(marks.sum()),
            rows.origin.where(int(marks.argmax())),
            rows.origin.table.line(int(marks.argmax())),
        )
        for marks in faults
    )
