"""A fit's scores on rows that it did not learn from."""

import math
from collections.abc import Sequence

import numpy as np

from plumbfit.design.design import Design
from plumbfit.design.target import label_text
from plumbfit.findings import Finding, columns
from plumbfit.model.records import Comparison, Evaluation, finite
from plumbfit.model.study import Study
from plumbfit.rows import Floats, Rows
from plumbfit.solvers.classes import class_counts
from plumbfit.solvers.student import two_sided_p
from plumbfit.summary import Sample
from plumbfit.summary.histogram import Histogram
from plumbfit.validation.held_out import HeldOut, cross_fit, refuse_too_many
from plumbfit.validation.leave_one_out import has_formula, leave_one_out
from plumbfit.validation.relearning import Relearned
from plumbfit.validation.schemes import ALL_GROUPS, groups_of


class Trial:
    """One design under the study's folds. Making it refuses what cannot be done, and fits nothing."""

    def __init__(self, study: Study, design: Design, *, like: "Trial | None" = None) -> None:
        self._study, rows, scheme = study, study.rows, study.scheme
        self._count: int = like._count if like else scheme.count_folds(rows, study.options.folds)
        self.folds: Relearned | None = None
        """None where leave-one-out needs no refits."""
        self.pieces: Sequence[Sample] = [Sample(rows)]
        """The rows before any encoding, as the folds divide them."""
        if self.leaves_one_out and design.is_fixed and not (like and like.folds):
            self._view = design.view(self.pieces[0])
            self.sample = self._view(self.pieces[0])
            if has_formula(study.settings, study.outcome, self.sample.rows):
                return
        refuse_too_many(self._count)
        folds = scheme.folds(rows, self._count)
        self.folds, self.pieces = design.encoded(folds), folds.pieces
        self.sample = self.folds.sample

    @property
    def plain(self) -> Sample:
        """All the rows, before any encoding."""
        return self.folds.plain.sample if self.folds else self.pieces[0]

    @property
    def leaves_one_out(self) -> bool:
        return self._study.scheme.unit == "row" and self._count == len(self._study.rows)

    @property
    def method(self) -> str:
        roles = self._study.roles
        method = "leave-one-out" if self.leaves_one_out else f"{self._count}-fold"
        method += " by time" * (roles.time is not None) + " by group" * (roles.groups is not None)
        return method + ", nested" * self._study.settings.tuned

    def rare_classes(self) -> list[Finding]:
        labels = self._study.target.classes
        if not labels:
            return []
        counts = class_counts(self._study.rows, len(labels))
        rare = [label_text(label) for label, count in zip(labels, counts, strict=True) if count < self._count]
        return [columns.rare_classes(rare, self._count)] if rare else []

    def run(self) -> HeldOut:
        if self.folds is None:
            return leave_one_out(self.pieces[0], self._view, self._study.settings)
        return cross_fit(self.folds, self._study.settings, self._study.outcome)


def evaluation(method: str, held_out: HeldOut) -> Evaluation:
    scores, baseline = ({name: finite(value) for name, value in each.items()} for each in held_out.scores())
    return Evaluation(method, len(held_out), scores, baseline)


def compare_derived(study: Study, trial: Trial, held_out: HeldOut, cv: Evaluation) -> Comparison | None:
    """A paired test on the held-out rows' losses, with the rows of one group counted as one."""
    derived = tuple(name for name in study.names if name in study.shards.head.derivations)
    if not derived:
        return None
    others = study.design.without(derived)
    plain = Trial(study, others, like=trial).run() if others.tallies else None
    if plain and plain.diverged_folds:
        return None
    name = "log_loss" if study.outcome.classes else "rmse"
    new, old = cv.scores[name], finite(plain.scores()[0][name]) if plain else cv.baseline[name]
    if new is None or old is None:
        return Comparison(derived, name, new, old, None, None)
    unit = max(new, old) or 1.0
    gain, error, freedom = _mean_gain(held_out, plain, unit)
    p_value = two_sided_p(gain / error, freedom) if error > 0 else math.nan
    if not study.outcome.classes:  # The difference of two RMSEs is that of their squares over their sum.
        error *= unit / ((new + old) / unit or 1.0)
    return Comparison(derived, name, new, old, finite(error), finite(p_value))


def _mean_gain(held_out: HeldOut, plain: HeldOut | None, unit: float) -> tuple[float, float, int]:
    """How much less the rows lose than under `plain`, or with no features; its standard error and freedom."""
    outcome, better, worse = held_out.outcome, held_out.predictors, plain.predictors if plain else None
    total = held_out.reduce(lambda _, rows: float(rows.own_weights().sum()), float.__add__)

    def gains(position: int, rows: Rows) -> tuple[Floats, Histogram | None]:
        new, baseline = better[position](rows)
        old = worse[position](rows)[0] if worse else baseline
        shares = rows.own_weights() / total
        terms = np.column_stack(
            [shares, shares * (outcome.losses(rows, old, unit) - outcome.losses(rows, new, unit))]
        )
        groups = None if rows.groups is None else Histogram.of(groups_of(rows), terms, ALL_GROUPS)
        return np.append(terms.T.dot(terms), terms[:, 1].sum()), groups

    sums, groups = held_out.reduce(gains, lambda a, b: (a[0] + b[0], a[1] and b[1] and a[1].merge(b[1])))
    gain, count = float(sums[-1]), len(groups.keys) if groups else len(held_out)
    products, centring = (
        groups.totals.T.dot(groups.totals) if groups else sums[:-1].reshape(2, 2),
        np.array([-gain, 1.0]),
    )
    variance = max(centring.dot(products).dot(centring), 0.0) * count / (count - 1) if count > 1 else math.nan
    return gain, math.sqrt(variance), count - 1
