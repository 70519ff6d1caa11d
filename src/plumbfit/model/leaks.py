"""The leaks that careful folds do not stop: twins across a split, and columns that hold the answer."""

import operator
from collections.abc import Sequence
from functools import partial

import numpy as np

from plumbfit.design.copies import target_copies
from plumbfit.design.shards import Shards
from plumbfit.design.twins import across, fingerprints
from plumbfit.findings import Finding, columns
from plumbfit.model.evaluation import Trial
from plumbfit.model.fitted import Model
from plumbfit.model.study import Study, TestRows
from plumbfit.rows import RowSet
from plumbfit.summary.histogram import Keys
from plumbfit.validation.schemes import group_sizes, times_of

# Past this many rows, twins are looked for in a sample. From a cluster, even hashes should not pour in.
_MOST_COMPARED, _MOST_SENT = 2**20, 2**14
# Measurements never agree this well, and with fewer rows a tidy exercise is likelier than a leak.
_PERFECT, _FEWEST_ROWS = 0.9999, 100
_PART_OF_THE_SUM = 1e-3
_NEARLY, _SAME_UNIT = 0.99, 0.02


def twins_across_folds(study: Study, trial: Trial, held_out: int) -> list[Finding]:
    """`held_out` counts the rows that were scored, which under a time rule leaves out the first piece."""
    share, sets = _share(study, len(study.rows)), [piece.rows for piece in trial.pieces]
    sides = range(len(sets)) if trial.folds else [None]
    twins = across(_prints(study, sets, sides, share))
    twins = twins if held_out == len(study.rows) else twins[:, twins[2] > 0]
    # A very few twins hardly move a score. Where nearly every row has one, the columns just have few values.
    harmless = not 0.01 <= twins.shape[1] / (share * held_out) <= 0.9
    return _twins(study.shards, twins, share, "held-out", harmless=harmless)


def twins_in_test(study: Study, test: TestRows) -> list[Finding]:
    share = _share(study, len(study.rows) + len(test.rows))
    twins = across(
        np.hstack(
            [_prints(study, [rows], [side], share) for side, rows in enumerate([study.rows, test.rows])]
        )
    )
    return _twins(test.shards, twins[:, twins[2] == 1], share, "test", harmless=False)


def overlaps(study: Study, test: TestRows) -> list[Finding]:
    """Whether a test file keeps to the rule for groups and time."""
    findings, (groups, time) = [], (study.roles.groups, study.roles.time)
    if groups and groups in test.shards.head.names:
        shared = np.intersect1d(group_sizes(study.rows).keys, group_sizes(test.rows).keys, assume_unique=True)
        findings += [columns.shared_groups(groups, len(shared))] * bool(len(shared))
    if time and time in test.shards.head.names:
        last = study.rows.reduce(lambda part: float(times_of(part).max()), max)
        early = test.rows.reduce(lambda part: int(np.count_nonzero(times_of(part) <= last)), operator.add)
        findings += [columns.not_later(time, early)] * bool(early)
    return findings


def _share(study: Study, rows: int) -> float:
    return min((_MOST_SENT if study.shards.runner.is_remote else _MOST_COMPARED) / rows, 1.0)


def _prints(study: Study, sets: Sequence[RowSet], sides: Sequence[int | None], share: float) -> Keys:
    works = [partial(fingerprints, study.names, share, side) for side in sides]
    return np.hstack(sets[0].reduce_each(sets, works, lambda a, b: np.hstack([a, b])))


def _twins(shards: Shards, twins: Keys, share: float, role: str, *, harmless: bool) -> list[Finding]:
    if not twins.size:
        return []
    count, place = round(twins.shape[1] / share), shards.place(int(twins[1].min()))
    return [columns.duplicates(count, role, *place, harmless=harmless, sampled=share < 1)]


def giveaways(study: Study, model: Model) -> list[Finding]:
    found = target_copies(study.target, study.rows, {name: study.shards.kind(name) for name in study.names})
    r2 = (model.cv and model.cv.scores.get("r2")) or 0.0
    if found or r2 < _NEARLY or model.rows < _FEWEST_ROWS:
        return found
    slopes = np.array(model.equations[0].coefficients)
    effects = np.abs(slopes) * [each.high - each.low for each in model.features]
    involved = effects >= _PART_OF_THE_SUM * effects.max()
    if r2 < _PERFECT:
        # A total less its other parts, all in the target's unit, stands out even where the parts have gaps.
        total = slopes[np.argmax(effects * (slopes > 0))]
        involved &= np.isclose(np.abs(slopes), total, rtol=_SAME_UNIT) & (0.5 < total < 1 + _SAME_UNIT)
        if not (involved & (slopes < 0)).any():
            return []
    owners = [variable.name for variable in model.variables for _ in variable.fills]
    names = dict.fromkeys(owners[j] for j in np.argsort(-effects) if involved[j])
    return [columns.target_is_a_sum(list(names), study.target.name)]
