"""A table made ready for fitting: its roles settled, its test rows set aside, and nothing learned yet."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plumbfit.design.design import Design
from plumbfit.design.encoding import Source, as_category
from plumbfit.design.novelty import source_columns
from plumbfit.design.roles import assign_roles, usable_features
from plumbfit.design.sheet import Sheet
from plumbfit.design.target import decide_target, read_weights
from plumbfit.findings import Finding, InputError, columns
from plumbfit.findings.wording import counted, quoted
from plumbfit.model.options import Options
from plumbfit.rows import Floats, Index, Rows
from plumbfit.summary.moments import is_rounding_noise
from plumbfit.tables import DateColumn, NumberColumn, TextColumn
from plumbfit.validation.outcomes import Outcome
from plumbfit.validation.schemes import Scheme


@dataclass(frozen=True, eq=False)
class TestRows:
    sheet: Sheet
    rows: Rows
    """Their target and weights. The model encodes their features."""


class Study:
    def __init__(self, data: object, target: str, options: Options) -> None:
        self.options, self.findings = options, list[Finding]()
        self.sheet = sheet = Sheet.read(data, options)
        self.roles = roles = assign_roles(sheet, target, options)
        weights = read_weights(sheet, roles.weights)
        self.target = decide_target(sheet, str(target), options.task, weights, log=options.log_target)
        self.outcome = Outcome(len(self.target.classes), self.target.log)
        self.settings = options.settings(self.outcome.classes)

        self.rows = rows = self._labelled_rows(sheet, weights)
        """The training rows' target and weights. A `Design` gives them features."""
        if len(rows) < 2:
            which = "" if len(rows) == sheet.table.n_rows else " with a target and a weight above 0"
            raise InputError(
                f"{sheet.table.name} has {counted(len(rows), 'row')}{which}, and a fit needs at least 2."
            )
        self.scheme = Scheme(options.seed, bool(self.outcome.classes), self._groups(), self._times())
        self._held_back = None
        if options.test_size is not None:
            self.rows, self._held_back = self.scheme.split_off(rows, options.test_size)
        self._refuse_constant_target()
        self.sources = self._sources()
        self.design = Design(self.sources, self.settings)

    @property
    def index(self) -> Index | slice:
        """The training rows, as the quickest index into a column."""
        return slice(None) if len(self.rows) == self.sheet.table.n_rows else self.rows.index

    @cached_property
    def test(self) -> TestRows | None:
        if self.options.test is None:
            return None if self._held_back is None else TestRows(self.sheet, self._held_back)
        names = [*(column.name for column in self.sources), self.target.name]
        sheet = self.sheet.recipe(names).read(self.options.test, self.options)
        weights = read_weights(sheet, self.roles.weights) if self.roles.weights in sheet.names else None
        rows = self._labelled_rows(sheet, weights)
        if not len(rows):
            raise InputError(f"{sheet.table.name} has no rows to test on.")
        self.findings += sheet.findings(names)
        return TestRows(sheet, rows)

    def _labelled_rows(self, sheet: Sheet, weights: Floats | None) -> Rows:
        y, name = self.target.values(sheet), self.target.name
        kept = ~np.isnan(y)
        if not kept.all():
            line = sheet.table.line(int(kept.argmin()))
            self.findings.append(columns.no_target(name, int((~kept).sum()), sheet.table.name, line))
        if weights is not None:
            sheet.refuse(
                kept & np.isnan(weights), str(self.roles.weights), "is missing", "Give the row a weight."
            )
            kept &= weights > 0
        if self.target.classes and (unknown := kept & (y < 0)).any():
            row = int(unknown.argmax())
            self.findings.append(
                columns.unseen_classes(name, int(unknown.sum()), sheet.where(row), sheet.table.line(row))
            )
            kept &= ~unknown
        return Rows(
            np.empty((len(y), 0)), y, weights, (), range(len(y)) if kept.all() else np.flatnonzero(kept)
        )

    def _groups(self) -> Index | None:
        if self.roles.groups is None:
            return None
        column = self.sheet.column(self.roles.groups)
        if isinstance(column, DateColumn):
            column = NumberColumn(column.name, _moments(column), column.format)
        codes = as_category(column).codes.astype(np.intp)
        self._refuse_gaps(codes < 0, column.name, "group")
        return codes

    def _times(self) -> Floats | None:
        if self.roles.time is None:
            return None
        column = self.sheet.column(self.roles.time)
        if isinstance(column, DateColumn):
            times = _moments(column)
        else:
            times = self.sheet.numbers(column.name, "times, if they are not dates,")
        self._refuse_gaps(np.isnan(times), column.name, "time")
        return times

    def _refuse_gaps(self, gaps: np.ndarray, name: str, role: str) -> None:
        counting = np.zeros_like(gaps)
        counting[self.index] = True
        self.sheet.refuse(
            gaps & counting, name, "is missing", f"Without its {role}, a row cannot be kept apart."
        )

    def _refuse_constant_target(self) -> None:
        y, target = self.rows.pick(self.rows.y), self.target
        if is_rounding_noise(y.min(), y.max()):
            one = f"one class, {quoted(str(target.classes[int(y[0])]))}," if target.classes else "one value"
            raise InputError(
                f"The target {quoted(target.name)} is constant: it has {one} in every training row, "
                "so there is nothing to learn."
            )

    def _sources(self) -> list[Source]:
        names, findings = usable_features(self.sheet, self.roles, self.index)
        if not names:
            reasons = "".join(f" {found.message} {found.remedy}" for found in findings)
            where, target = self.sheet.table.name, quoted(self.target.name)
            raise InputError(f"There is no column left in {where} to predict {target} from.{reasons}")
        special = filter(None, [self.target.name, self.roles.weights, self.roles.groups, self.roles.time])
        left_out = set(self.roles.features) - set(names)
        strays = [
            found
            for name in left_out
            for found in self.sheet.column(name).findings
            if found.code == "stray-text"
        ]
        self.findings += [*self.sheet.findings([*names, *special]), *findings, *strays]
        text = {column.name for column in self.sheet.columns(names) if isinstance(column, TextColumn)}
        return source_columns(self.sheet, names, self.roles.categorical | text)


def _moments(column: DateColumn) -> Floats:
    return np.asarray((column.values - np.datetime64(0, "us")) / np.timedelta64(1, "us"))
