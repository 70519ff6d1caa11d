"""What a fit's report shows beyond the model itself. Its size does not depend on the number of rows."""

from dataclasses import dataclass, replace

import numpy as np

from plumbfit.diagnosis.evidence import Evidence, HeldOutSample
from plumbfit.diagnosis.scenery import Scenery, survey
from plumbfit.diagnosis.terrain import Terrain
from plumbfit.rows import Floats
from plumbfit.validation.training import Training, blas_threads_for
from plumbfit.validation.tuning import Tuning

MOST_ON_PATH = 40


@dataclass(frozen=True, eq=False)
class CoefficientPath:
    """The scaled coefficients that end up largest, with a line for each alpha."""

    alphas: Floats
    coefficients: Floats
    owners: tuple[tuple[int, int], ...]
    """The equation and the feature of each."""


@dataclass(frozen=True, eq=False)
class Exhibits:
    held_out: HeldOutSample | None = None
    tuning: Tuning | None = None
    path: CoefficientPath | None = None
    scenery: Scenery | None = None
    no_scenery: str | None = None
    """Why a regression has none."""


def gather_exhibits(evidence: Evidence) -> Exhibits:
    training, settings, tuning = evidence.training, evidence.model.settings, evidence.training.tuning
    path = _path(training, np.sort(tuning.alphas)[::-1]) if tuning else None
    exhibits = Exhibits(evidence.held_out_sample(), tuning, path)
    if settings.classes:
        return exhibits
    terrain = Terrain(training)
    return replace(exhibits, scenery=survey(terrain), no_scenery=terrain.obstacles.get(settings.scaler))


def _path(training: Training, alphas: Floats) -> CoefficientPath:
    problem, final = training.problem, np.atleast_2d(training.scaled_coefficients)
    largest = np.argsort(-np.abs(final), axis=None, kind="stable")[:MOST_ON_PATH]
    equations, features = np.unravel_index(largest, final.shape)
    with blas_threads_for(problem.width):
        batches = [
            batch.slopes.T.reshape(-1, *final.shape)[:, equations, features]
            for batch in training.solver.path(problem, alphas)
        ]
    owners = tuple(zip(equations.tolist(), features.tolist(), strict=True))
    return CoefficientPath(alphas, np.concatenate(batches) * problem.scaling.scale[features], owners)
