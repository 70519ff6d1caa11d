"""Leaving a row out divides its residual by `1 - leverage`, so one pass does the work of all the refits."""

import operator

import numpy as np

from plumbfit.rows import Block, Floats, Rows, RowSet
from plumbfit.solvers.auto import EXACT, choose_solver
from plumbfit.solvers.curvature import factorise
from plumbfit.solvers.exact import estimate
from plumbfit.solvers.settings import Settings
from plumbfit.summary import Sample
from plumbfit.validation.held_out import HeldOut
from plumbfit.validation.outcomes import Outcome
from plumbfit.validation.relearning import View

# Dividing by `1 - leverage` magnifies the residual's rounding. Rows nearer to 1 than this are refitted.
_LEAST_ROOM = 1e-3


def has_formula(settings: Settings, outcome: Outcome, rows: RowSet) -> bool:
    """Only plain least squares is untouched by how each left-out row would have moved the scaler."""
    return settings.penalty == "none" and not outcome.log and choose_solver(settings, rows) is EXACT


def leave_one_out(plain: Sample, view: View, settings: Settings) -> HeldOut:
    sample, encode = view(plain), view.encode
    problem = EXACT.pose(sample, settings)
    curvature = factorise(problem, problem.ridge(0.0))
    predictor, whitener = problem.predictor(curvature.minimiser), curvature.whitener
    total, mean = problem.moments.weight, problem.moments.mean[-1]

    def by_formula(block: Block) -> Floats:
        shares = block.own_weights() / total
        _, room = problem.leverage(block.x, shares, whitener)
        gaps = np.column_stack([predictor(block.x) - block.y, mean - block.y])
        rooms = np.column_stack([room, 1 - shares])
        return np.asarray(block.y[:, None] + gaps / np.where(rooms > _LEAST_ROOM, rooms, np.nan))

    def too_tight(part: Rows) -> list[int]:
        numbers: list[int] = part.numbers[np.isnan(part.map(by_formula)).any(axis=1)].tolist()
        return numbers

    refitted = {
        row: _refit(sample.rows, row, settings) for row in sample.rows.reduce(too_tight, operator.add)
    }

    def predict(rows: Rows) -> tuple[Floats, Floats]:
        results, numbers = encode(rows).map(by_formula), rows.numbers
        for position in np.flatnonzero(np.isin(numbers, list(refitted))):
            results[position] = refitted[numbers[position]]
        return results[:, :1], results[:, 1:]

    return HeldOut(Outcome(), [plain.rows], [predict])


def _refit(rows: RowSet, number: int, settings: Settings) -> tuple[float, float]:
    others, row = rows.divide(lambda shard, _: (shard.numbers == number).astype(np.intp))
    rest = EXACT.pose(Sample(others), settings)
    predictor = estimate(rest, 0.0)

    def predict(own: Rows) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            return predictor.predict(own)

    return float(row.reduce(predict, operator.add)[0]), float(rest.moments.mean[-1])
