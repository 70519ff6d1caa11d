"""One problem, solved three ways: exactly, by gradient descent and by scikit-learn."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from plumbfit.diagnosis.answer import Answer
from plumbfit.diagnosis.terrain import TOO_WIDE, holds_cross_products
from plumbfit.findings import InputError
from plumbfit.findings.wording import number
from plumbfit.model.terminal import Grid
from plumbfit.solvers.settings import Settings
from plumbfit.summary import Sample
from plumbfit.validation.training import Training, train

MOST_CELLS_GATHERED = 20_000_000
_NAMES = {"exact": "exact", "gd": "gradient descent", "scikit-learn": "scikit-learn"}


@dataclass(frozen=True)
class Opinion:
    """One solver's answer. Every figure is None if it was skipped."""

    outcome: str
    cost: float | None = None
    difference: float | None = None
    """The largest, in the scaled coefficients, from the first solver that gave an answer."""
    seconds: float | None = None


def cross_check(training: Training) -> dict[str, Opinion]:
    ways: dict[str, Callable[[Training], Answer | str]] = {
        "exact": _exactly,
        "gd": _by_descent,
        "scikit-learn": _by_scikit_learn,
    }
    answers = {name: solve(training) for name, solve in ways.items()}
    solved = [answer for answer in answers.values() if isinstance(answer, Answer)]
    return {
        name: Opinion(each.outcome, each.cost, _difference(each, solved[0]), each.seconds)
        if isinstance(each, Answer)
        else Opinion(f"skipped: {each}")
        for name, each in answers.items()
    }


def _difference(answer: Answer, other: Answer) -> float:
    gap = np.atleast_2d(answer.coefficients - other.coefficients)
    # Adding the same to every class's coefficient changes no probability.
    return float(np.abs(gap - gap.mean(axis=0) if len(gap) > 1 else gap).max())


def _exactly(training: Training) -> Answer | str:
    if not holds_cross_products(training.problem.sample):
        return TOO_WIDE
    settings = training.problem.settings
    return _by_plumbfit(training, replace(settings, solver="exact", learning_rate="auto", max_iter=None))


def _by_descent(training: Training) -> Answer | str:
    settings = training.problem.settings
    if settings.l1_share:
        return "the penalty has no gradient at 0"
    return _by_plumbfit(
        training, settings if settings.descends else replace(settings, solver="gd", max_iter=None)
    )


def _by_plumbfit(training: Training, settings: Settings) -> Answer | str:
    start = time.perf_counter()
    try:
        # A new sample has no summaries, so the time includes reading the rows.
        again = train(Sample(training.problem.sample.rows), replace(settings, alpha=training.alpha), None)
    except InputError as error:
        return str(error)
    seconds, solution = time.perf_counter() - start, again.solution
    failure = next((found.code for found in again.findings if found.severity == "error"), "not verified")
    outcome = "verified" if solution.check.verified else failure
    return Answer(again.scaled_coefficients, solution.cost, seconds, outcome)


def _by_scikit_learn(training: Training) -> Answer | str:
    problem = training.problem
    if len(problem.sample) * problem.width > MOST_CELLS_GATHERED:
        return f"it needs a copy of the table, and the limit is {MOST_CELLS_GATHERED:,} cells"
    from plumbfit.diagnosis.peer import solve

    return solve(problem, training.alpha)


def cross_check_grid(opinions: dict[str, Opinion]) -> Grid:
    rows = [
        [
            _NAMES[name],
            number(each.cost, 12),
            number(each.difference, 2),
            f"{each.seconds:.3f} s",
            each.outcome,
        ]
        for name, each in opinions.items()
        if each.seconds is not None
    ]
    notes = [f"Differences are in the scaled coefficients, from the {rows[0][0]} answer."] if rows else []
    notes += [
        f"{_NAMES[name].capitalize()} was {each.outcome.rstrip('.')}."
        for name, each in opinions.items()
        if each.seconds is None
    ]
    return Grid(("Cross-check", "cost", "largest difference", "time", "outcome"), rows, notes)
