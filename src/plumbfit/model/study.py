"""A table made ready for fitting: its roles settled, its test rows set aside, and nothing learned yet."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from plumbfit.design.design import Design
from plumbfit.design.labelling import Labelling, dropped, dropped_findings
from plumbfit.design.options import ColumnOptions
from plumbfit.design.reader import Reader
from plumbfit.design.roles import assign_roles
from plumbfit.design.shards import Shards
from plumbfit.design.target import decide_target, label_text
from plumbfit.design.usable import usable_features
from plumbfit.findings import Finding, InputError
from plumbfit.findings.wording import counted, listed, quoted
from plumbfit.model.options import Options
from plumbfit.rows import Rows, RowSet
from plumbfit.rows.cluster import ClusterRunner, connected
from plumbfit.summary.moments import is_rounding_noise
from plumbfit.validation.outcomes import Outcome
from plumbfit.validation.schemes import AtRandom, ByGroup, ByTime, Scheme

Given = TypeVar("Given", bound=ColumnOptions)


@contextmanager
def on_cluster(options: Given) -> Iterator[Given]:
    """The options with their cluster, if they name one, running. A study is of use only inside this."""
    if options.cluster is None or isinstance(options.cluster, ClusterRunner):
        yield options
    else:
        with connected(options.cluster) as runner:
            yield replace(options, cluster=runner)


@dataclass(frozen=True, eq=False)
class TestRows:
    shards: Shards
    rows: RowSet


class Study:
    def __init__(self, data: object, target: str, options: Options) -> None:
        self.options, self.findings = options, list[Finding]()
        self.shards = shards = Shards(data, Reader.for_training(options), options.cluster)
        self.roles = roles = assign_roles(shards.head, target, options)
        shards.load([*roles.features, *roles.special], dates_in_use=roles.special)
        self.target = decide_target(shards, str(target), options.task, roles.weights, log=options.log_target)
        self.outcome = Outcome(len(self.target.classes), self.target.log)
        self.settings = options.settings(self.outcome.classes)
        if options.robust_errors and (self.settings.tuned or self.settings.fixed_alpha):
            raise InputError("A penalised fit has no standard errors, robust or not. Use the penalty none.")

        self.rows = rows = self._labelled(
            shards, Labelling(self.target, roles.weights, roles.groups, roles.time)
        )
        """The training rows, as yet without features. The `design` gives them those."""
        if len(rows) < 2:
            which = "" if len(rows) == shards.n_rows else " with a target and a weight above 0"
            raise InputError(
                f"{shards.name} has {counted(len(rows), 'row')}{which}, and a fit needs at least 2."
            )
        self.scheme, self._held_back = self._scheme(), None
        if options.test_size is not None:
            self.rows, self._held_back = self.scheme.split_off(rows, options.test_size)
        self._refuse_constant_target()
        self.design = self._design()

    @property
    def names(self) -> list[str]:
        """The columns that the features are made from."""
        return list(self.design.tallies)

    @cached_property
    def test(self) -> TestRows | None:
        if self.options.test is None:
            return None if self._held_back is None else TestRows(self.shards, self._held_back)
        roles, names = self.roles, [*self.names, self.target.name]
        optional = [name for name in roles.special if name not in (*names, *self.shards.head.derivations)]
        reader = self.shards.recipe(names).reader(self.options)
        shards = Shards(
            self.options.test,
            reader.correcting([self.shards.formats[name] for name in optional]),
            self.options.cluster,
        )
        found = [
            name if name in shards.head.names else None for name in (roles.weights, roles.groups, roles.time)
        ]
        shards.load([*names, *filter(None, found)])
        rows = self._labelled(shards, Labelling(self.target, *found))
        if not len(rows):
            known = f" Its target must be one of {listed([*map(label_text, self.target.classes)])}."
            raise InputError(f"{shards.name} has no rows to test on.{known * bool(self.target.classes)}")
        self.findings += shards.findings(names)
        return TestRows(shards, rows)

    def _labelled(self, shards: Shards, labelling: Labelling) -> RowSet:
        rows = shards.rows(labelling)
        if len(rows) < shards.n_rows:
            self.findings += dropped_findings(self.target, rows.survey(partial(dropped, self.target)))
        return rows

    def _scheme(self) -> Scheme:
        seed, classes, grouped = self.options.seed, self.outcome.classes, self.roles.groups is not None
        if self.roles.time is not None:
            return ByTime(seed, classes, grouped)
        return ByGroup(seed, classes) if grouped else AtRandom(seed, classes)

    def _refuse_constant_target(self) -> None:
        lowest, highest = np.array(
            self.rows.reduce(_target_range, lambda a, b: (min(a[0], b[0]), max(a[1], b[1])))
        )
        if is_rounding_noise(lowest, highest):
            classes = self.target.classes
            one = f"one class, {quoted(str(classes[int(lowest)]))}," if classes else "one value"
            raise InputError(
                f"The target {quoted(self.target.name)} is constant: it has {one} in every training row, "
                "so there is nothing to learn."
            )

    def _design(self) -> Design:
        shards = self.shards
        tallies, findings = usable_features(shards, self.roles, self.rows)
        if not tallies:
            reasons = "".join(f" {found.message} {found.remedy}" for found in findings)
            target = quoted(self.target.name)
            raise InputError(f"There is no column left in {shards.name} to predict {target} from.{reasons}")
        names = list(tallies)
        shards.reduce(lambda sheet: sheet.refuse_infinite(names), lambda *_: None)
        # Of a column that is left out, only the reason that it has no numbers is of use.
        unused = set(self.roles.features) - set(shards.head.ancestry([*names, *self.roles.special]))
        read = shards.findings([*self.roles.features, *self.roles.special])
        self.findings += [
            found
            for found in read
            if found.code in ("stray-text", "nonfinite") or not unused & set(found.columns)
        ]
        self.findings += findings
        return Design(tallies, self.settings)


def _target_range(rows: Rows) -> tuple[float, float]:
    y = rows.pick(rows.y)
    return float(y.min()), float(y.max())
