"""The leaks that careful folds do not stop: twins across a split, and columns that hold the answer."""

from collections.abc import Sequence

import numpy as np

from plumbfit.design.copies import target_copies
from plumbfit.design.encoding import Source
from plumbfit.design.sheet import Sheet
from plumbfit.design.twins import in_several, twinned
from plumbfit.findings import Finding, columns
from plumbfit.model.fitted import Model
from plumbfit.model.study import Study, TestRows
from plumbfit.rows import Index
from plumbfit.validation.held_out import HeldOut

# Measurements never agree this well, and with fewer rows a tidy exercise is likelier than a leak.
_PERFECT, _FEWEST_ROWS = 0.9999, 100
_PART_OF_THE_SUM = 1e-3
_NEARLY, _SAME_UNIT = 0.99, 0.02


def twins_across_folds(study: Study, held_out: HeldOut) -> list[Finding]:
    index, sides = study.rows.index, np.zeros(len(study.rows.y), dtype=np.intp)
    sides[held_out.rows.index] = held_out.folds + 1
    places, twins = twinned([(study.rows.y, study.sources, index)])
    rows = index[places]
    rows = rows[in_several(twins, sides[rows]) & (sides[rows] > 0)]
    return _twins(study.sheet, rows, "held-out", len(held_out.rows))


def twins_in_test(study: Study, test: TestRows, sources: Sequence[Source]) -> list[Finding]:
    training = len(study.rows)
    places, twins = twinned(
        [(study.rows.y, study.sources, study.rows.index), (test.rows.y, sources, test.rows.index)]
    )
    leaked = places[in_several(twins, (places >= training).astype(np.intp)) & (places >= training)]
    return _twins(test.sheet, test.rows.index[leaked - training], "test", len(test.rows))


def _twins(sheet: Sheet, rows: Index, role: str, among: int) -> list[Finding]:
    if not len(rows):
        return []
    first = int(rows[0])
    # Where nearly every row has a twin, the columns most likely just have few values.
    commonplace = role == "held-out" and len(rows) > 0.9 * among
    return [
        columns.duplicates(
            len(rows), role, sheet.where(first), sheet.table.line(first), commonplace=commonplace
        )
    ]


def giveaways(study: Study, model: Model) -> list[Finding]:
    found = target_copies(study.target, study.rows.y, study.sources, study.rows.index)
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
