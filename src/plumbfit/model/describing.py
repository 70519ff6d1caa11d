"""From the engine's result to the model that a user keeps."""

import sys
from dataclasses import replace

import numpy as np

from plumbfit.design.encoding import Variable, fewest_rows_for_a_level
from plumbfit.findings import Finding, columns, fitting
from plumbfit.model.fitted import Model, positioned
from plumbfit.model.forecast import MOST_FEATURES_FOR_INTERVALS
from plumbfit.model.records import Equation, Feature, Inference, Interval, finite
from plumbfit.model.study import Study
from plumbfit.solvers.curvature import factorise
from plumbfit.solvers.problem import Problem
from plumbfit.solvers.redundancy import redundancy_findings
from plumbfit.solvers.solution import Band
from plumbfit.solvers.wide.shape import is_wide
from plumbfit.summary import Sample
from plumbfit.summary.moments import triangle
from plumbfit.validation.training import Training


def describe(study: Study, plain: Sample, training: Training) -> Model:
    """`plain` holds the training rows before any encoding."""
    problem, solution, predictor = training.problem, training.solution, training.solution.predictor
    settings, scaling, rows = problem.settings, problem.scaling, problem.sample.rows
    variables = study.design.variables(plain, problem.moments.mean)
    centre = scaling.centre * settings.intercept
    learned = np.column_stack([predictor.origin, centre, scaling.scale, scaling.low, scaling.high]).tolist()
    intercepts, levels = np.atleast_1d(solution.intercept).tolist(), np.atleast_1d(predictor.level).tolist()
    return Model(
        target=study.target,
        rows=len(rows),
        source=study.shards.description,
        recipe=study.shards.recipe([variable.name for variable in variables]),
        variables=variables,
        features=tuple(Feature(name, *numbers) for name, numbers in zip(rows.names, learned, strict=True)),
        equations=tuple(
            map(Equation, intercepts, levels, map(tuple, np.atleast_2d(predictor.slopes.T).tolist()))
        ),
        log_smearing=study.outcome.log_smearing(problem, predictor),
        inference=_inference(study, training),
        settings=settings,
        alpha=None if settings.penalty == "none" else float(training.alpha),
        solver=solution.solver,
        cost=finite(solution.cost),
        iterations=int(solution.iterations),
        descent=solution.descent,
        check=replace(solution.check, error_bound=min(float(solution.check.error_bound), sys.float_info.max)),
        findings=(*_fit_findings(training, variables), *_encoding_findings(study, variables)),
        cost_history=tuple(solution.cost_history.tolist()),
    )


def _inference(study: Study, training: Training) -> Inference | None:
    robust = bool(study.options.robust_errors)
    uncertainty = training.uncertainty(robust)
    if uncertainty is None:
        return None
    errors = tuple(tuple(map(finite, row)) for row in uncertainty.std_errors.tolist())
    band, interval = uncertainty.band, None
    if band and training.problem.width <= MOST_FEATURES_FOR_INTERVALS:
        interval = _interval(study, training, band)
    return Inference(robust, finite(uncertainty.degrees_of_freedom), errors, interval)


def _interval(study: Study, training: Training, band: Band) -> Interval:
    moments = training.problem.moments
    return Interval(
        noise=float(band.noise),
        weights=study.roles.weights,
        usual_weight=float(moments.weight) / moments.count,
        centre=tuple(band.centre.tolist()),
        scale=tuple(band.scale.tolist()),
        triangle=tuple(tuple(row[start:]) for start, row in enumerate(triangle(band.root.T).tolist())),
    )


def _fit_findings(training: Training, variables: tuple[Variable, ...]) -> list[Finding]:
    findings = [
        told
        for found in training.findings
        if found.code != "collinear"
        for told in (_constants(found, training.problem, variables) if found.code == "constant" else [found])
    ]
    repeats = [found for found in training.findings if found.code == "collinear"]
    if repeats and training.alpha:
        repeats = _repeats_in_the_data(training.problem, variables, repeats)
    numbers = {variable.name for variable in variables if variable.levels is None}
    return [
        *(found if numbers.issuperset(found.columns) else columns.among_levels(found) for found in repeats),
        *findings,
    ]


def _constants(found: Finding, problem: Problem, variables: tuple[Variable, ...]) -> list[Finding]:
    """A category whose levels are all rare has a constant feature, but a finding of its own."""
    names = problem.sample.table.names
    pools = {names[own.start] for variable, own in positioned(variables) if variable.is_all_rare}
    if pools.isdisjoint(found.columns):
        return [found]
    others = [name for name in found.columns if name not in pools]
    count = problem.width - len(problem.active) - len(pools)
    return [fitting.constant_columns(others, count, intercept=problem.settings.intercept)] if others else []


def _repeats_in_the_data(
    problem: Problem, variables: tuple[Variable, ...], repeats: list[Finding]
) -> list[Finding]:
    """Under a penalty every level has a feature, so they add up to 1 by design, and that is no news."""
    commonest = [
        own.start + int(np.argmax(variable.fills))
        for variable, own in positioned(variables)
        if variable.levels is not None and variable.reference is None
    ]
    if not commonest or is_wide(problem.sample.rows):
        return repeats
    others = np.flatnonzero(~np.isin(problem.active, commonest))
    # Any ridge will do: it only spares the passes that an unpenalised answer would need.
    ridge = np.ones(len(problem.active))
    return list(redundancy_findings(factorise(problem, ridge, others))) if len(others) else []


def _encoding_findings(study: Study, variables: tuple[Variable, ...]) -> list[Finding]:
    findings = columns.filled(
        {name: each.missing for name, each in study.design.tallies.items()}, "the training rows"
    )
    fewest = fewest_rows_for_a_level(len(study.rows))
    if pooled := {each.name: len(each.pooled) for each in variables if each.pooled and not each.is_all_rare}:
        findings.append(columns.pooled(pooled, fewest))
    if all_rare := [each.name for each in variables if each.is_all_rare]:
        findings.append(columns.all_rare(all_rare, fewest))
    return findings
