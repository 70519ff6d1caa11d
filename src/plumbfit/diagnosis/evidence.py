"""The one door from a fit to what is said about it. Nothing as long as the table passes through."""

from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from plumbfit.model.evaluation import Trial
from plumbfit.model.fitting import fit_in_full
from plumbfit.model.options import Options, require_name
from plumbfit.rows import Floats, RowSet
from plumbfit.validation.folds import Folds

MOST_SAMPLED = 20_000


@dataclass(frozen=True, eq=False)
class HeldOutSample:
    """Some of the held-out rows, chosen at random and in random order."""

    actual: Floats
    """In the target's units, or the number of the class."""
    predicted: Floats
    """One column in the target's units, or each class's log probability."""
    weights: Floats


class Evidence:
    """A table, fitted and scored."""

    def __init__(self, data: object, target: str, options: Options) -> None:
        require_name("target", target)
        self._fit = fit_in_full(data, target, options)
        self.model, self.training = self._fit.model, self._fit.training

    @property
    def plain_rows(self) -> RowSet:
        """The training rows, before any encoding."""
        return self._fit.study.rows

    def folds(self) -> Folds:
        """The folds that scored the model."""
        if self._fit.trial.folds is not None:
            return self._fit.trial.folds
        study = copy(self._fit.study)
        # Plain least squares can leave one row out by a formula, and would then make no folds.
        study.settings = replace(study.settings, penalty="ridge")
        folds = Trial(study, study.design).folds
        assert folds is not None
        return folds

    def gap_counts(self) -> dict[str, int]:
        """By column: how many training rows were filled in."""
        return {name: tally.missing for name, tally in self._fit.study.design.tallies.items()}

    def held_out_sample(self) -> HeldOutSample | None:
        held_out = self._fit.held_out
        if held_out is None or held_out.diverged_folds:
            return None
        columns = held_out.sample(MOST_SAMPLED)
        order = np.random.default_rng(0).permutation(len(columns[0]))
        return HeldOutSample(*(column[order] for column in columns))
