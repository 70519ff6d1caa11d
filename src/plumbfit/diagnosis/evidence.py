"""The one door from a fit to what is said about it. Nothing as long as the table passes through."""

from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from plumbfit.model.evaluation import Trial
from plumbfit.model.fitting import fit_in_full
from plumbfit.model.options import Options
from plumbfit.rows import Floats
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
        self._fit = fit_in_full(data, target, options)
        self.model, self.training = self._fit.model, self._fit.training

    def folds(self) -> Folds:
        """The folds that scored the model."""
        study = copy(self._fit.study)
        # Plain least squares can leave one row out by a formula, and would then make no folds.
        study.settings = replace(study.settings, penalty="ridge")
        folds = Trial(study, study.design).folds
        assert folds is not None
        return folds

    def gap_counts(self) -> dict[str, int]:
        """By column: how many training rows were filled in, as told by their holding the fill value."""
        model = self.model
        filled = {name for found in model.findings if found.code == "missing" for name in found.columns}
        if not filled:
            return {}
        fills = np.concatenate([variable.fills for variable in model.variables])
        counts = self.training.problem.sample.rows.reduce(
            lambda part: np.sum([(block.x == fills).sum(axis=0) for block in part.blocks()], axis=0), np.add
        )
        names = [variable.name for variable in model.variables for _ in variable.fills]
        return {name: count for name, count in zip(names, counts.tolist(), strict=True) if name in filled}

    def held_out_sample(self) -> HeldOutSample | None:
        held_out = self._fit.held_out
        if held_out is None or held_out.diverged_folds:
            return None
        rows = held_out.rows
        chosen = np.random.default_rng(0).choice(len(rows), min(len(rows), MOST_SAMPLED), replace=False)
        index = rows.index[chosen]
        return HeldOutSample(
            np.exp(rows.y[index]) if self.model.target.log else rows.y[index],
            held_out.predictions[chosen],
            np.ones(len(index)) if rows.weights is None else rows.weights[index],
        )
