"""A fit's scores on rows that it did not learn from."""

import math

import numpy as np

from plumbfit.design.design import Design
from plumbfit.model.records import Comparison, Evaluation, finite
from plumbfit.model.study import Study
from plumbfit.rows import Floats, Rows
from plumbfit.solvers.student import two_sided_p
from plumbfit.summary import Sample
from plumbfit.validation.folds import Folds
from plumbfit.validation.held_out import (
    HeldOut,
    cross_predict,
    has_leave_one_out_formula,
    leave_one_out,
    refuse_too_many,
)
from plumbfit.validation.outcomes import Outcome, shares_of


class Trial:
    """One design under the study's folds. Making it refuses what cannot be done, and fits nothing."""

    def __init__(self, study: Study, design: Design) -> None:
        self._study, rows, scheme = study, study.rows, study.scheme
        self._count = scheme.count_folds(rows, study.options.folds)
        self.folds: Folds | None = None
        """None where leave-one-out needs no refits."""
        if self._leaves_one_out and design.is_fixed:
            self.sample = design.view(rows)(Sample(rows))
            if has_leave_one_out_formula(study.settings, study.outcome, self.sample.rows):
                return
        refuse_too_many(self._count)
        self.folds = design.encoded(scheme.folds(rows, self._count))
        self.sample = self.folds.sample

    @property
    def _leaves_one_out(self) -> bool:
        return self._study.scheme.unit == "row" and self._count == len(self._study.rows)

    @property
    def method(self) -> str:
        roles = self._study.roles
        method = "leave-one-out" if self._leaves_one_out else f"{self._count}-fold"
        method += " by time" * (roles.time is not None) + " by group" * (roles.groups is not None)
        return method + ", nested" * self._study.settings.tuned

    def run(self) -> HeldOut:
        if self.folds is None:
            return leave_one_out(self.sample, self._study.settings)
        return cross_predict(self.folds, self._study.settings, self._study.outcome)


def evaluation(
    method: str, outcome: Outcome, rows: Rows, predictions: Floats, baseline: Floats
) -> Evaluation:
    scores, plain = (
        {name: finite(value) for name, value in outcome.scores(rows, each).items()}
        for each in (predictions, np.broadcast_to(baseline, predictions.shape))
    )
    if outcome.classes:
        plain["auc"] = 0.5  # One guess for all ranks nothing; only the folds' differing shares would show.
    return Evaluation(method, len(rows), scores, plain)


def compare_derived(study: Study, held_out: HeldOut) -> Comparison | None:
    """A paired test on the held-out rows' losses, with rows of one group counted as one."""
    derived = tuple(each.name for each in study.sources if each.name in study.sheet.derivations)
    if not derived:
        return None
    others = [each for each in study.sources if each.name not in derived]
    plain = Trial(study, Design(others, study.settings)).run() if others else None
    if plain and plain.diverged_folds:
        return None
    rows, outcome, without = held_out.rows, study.outcome, plain.predictions if plain else held_out.baseline
    name = "log_loss" if outcome.classes else "rmse"
    new, old = (outcome.scores(rows, each)[name] for each in (held_out.predictions, without))
    unit, shares = max(new, old) or 1.0, shares_of(rows)
    gains = outcome.losses(rows, without, unit) - outcome.losses(rows, held_out.predictions, unit)
    gain = shares.dot(gains)
    pulls, groups = shares * (gains - gain), study.scheme.groups
    if groups is not None:
        pulls = np.bincount(np.unique(groups[rows.index], return_inverse=True)[1], pulls)
    freedom = len(pulls) - 1
    error = math.sqrt(pulls.dot(pulls) * len(pulls) / freedom) if freedom else math.nan
    p_value = two_sided_p(gain / error, freedom) if error > 0 else math.nan
    if not outcome.classes:  # The difference of two RMSEs is that of their squares over their sum.
        error *= unit / ((new + old) / unit or 1.0)
    return Comparison(derived, name, finite(new), finite(old), finite(error), finite(p_value))
