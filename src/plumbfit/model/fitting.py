"""`plumbfit.fit`: from a table to a checked, scored model."""

import sys
from dataclasses import replace
from typing import Any

import numpy as np

from plumbfit.findings import InputError
from plumbfit.findings.errors import warn_unless_verified
from plumbfit.findings.wording import counted, quoted
from plumbfit.model.design import table_rows
from plumbfit.model.evaluation import cross_validate, finite, plan_folds, score_test, split_off_test
from plumbfit.model.fitted import Equation, Feature, Model
from plumbfit.model.options import Options
from plumbfit.model.roles import Roles, assign_roles
from plumbfit.rows import Rows
from plumbfit.solvers.solution import Check
from plumbfit.summary import Sample
from plumbfit.summary.moments import is_rounding_noise
from plumbfit.tables import Table, read_table, refuse_overwrite
from plumbfit.validation.training import Training, train


def fit(data: object, target: str, **options: Any) -> Model:
    """Fit a linear model that predicts the column `target` from the other columns of `data`.

    `data` is a path, or a pandas or polars frame. Each option of `plumbfit fit` is a keyword here, such as
    `penalty="ridge"`, `drop=["id"]`, `folds="loo"` or `no_intercept=True`.

    Input that cannot be used raises `InputError`. A fit that is not verified is still returned, with its
    findings, and raises `NotVerifiedWarning`.
    """
    model = fit_table(data, target, Options.from_keywords(options))
    warn_unless_verified(model.check.verified, model.findings)
    return model


def fit_table(data: object, target: str, options: Options) -> Model:
    if options.output is not None:
        refuse_overwrite(options.output, [data, options.test])
    settings, table = options.settings(), read_table(data, options.reading())
    roles = assign_roles(table, target, options)
    rows, test_rows = _training_and_test_rows(table, roles, options)
    folds = plan_folds(rows, options, settings)
    training = train(Sample(rows) if folds is None else folds.sample, settings, folds)
    model = _describe(training, table, roles, options)
    if model.diverged:
        return model
    cv, findings = cross_validate(training, folds)
    test = None if test_rows is None else score_test(training, test_rows)
    model = replace(model, cv=cv, test=test, findings=(*model.findings, *findings))
    if options.output is not None:
        model.save(options.output)
    return model


def _training_and_test_rows(table: Table, roles: Roles, options: Options) -> tuple[Rows, Rows | None]:
    rows, test_rows = table_rows(table, roles), None
    if len(rows) < 2:
        weighted = " with a weight above 0" if len(rows) < table.n_rows else ""
        raise InputError(
            f"{table.name} has {counted(len(rows), 'row')}{weighted}, and a fit needs at least 2."
        )
    if options.test_size is not None:
        rows, test_rows = split_off_test(rows, options.test_size, options.seed)
    elif options.test is not None:
        formats = [column.format for column in table.columns([*roles.features, roles.target])]
        test = read_table(options.test, options.reading(), like=formats)
        test_rows = table_rows(test, roles if roles.weights in test.names else replace(roles, weights=None))
        if not len(test_rows):
            raise InputError(f"{test.name} has no rows to test on.")
    y = rows.pick(rows.y)
    if is_rounding_noise(y.min(), y.max()):
        raise InputError(
            f"The target {quoted(roles.target)} is constant: it is {y[0]:g} in every training row, "
            "so there is nothing to learn."
        )
    return rows, test_rows


def _describe(training: Training, table: Table, roles: Roles, options: Options) -> Model:
    problem, solution, scaling = training.problem, training.solution, training.problem.scaling
    predictor, columns = solution.predictor, table.columns(roles.features)
    learned = np.column_stack([predictor.origin, scaling.centre, scaling.scale, scaling.low, scaling.high])
    if not problem.settings.intercept:
        learned[:, 1] = 0.0
    read = [*columns, table.column(roles.target)]
    return Model(
        target=roles.target,
        rows=len(problem.sample),
        source=table.description,
        inputs=tuple(column.format for column in columns),
        missing=options.reading().missing,
        unnamed_columns=None if table.has_header else len(table.names),
        features=tuple(
            Feature(name, *row) for name, row in zip(roles.features, learned.tolist(), strict=True)
        ),
        equations=(
            Equation(float(solution.intercept), float(predictor.level), tuple(predictor.slopes.tolist())),
        ),
        settings=problem.settings,
        alpha=None if problem.settings.penalty == "none" else float(training.alpha),
        solver=solution.solver,
        cost=finite(solution.cost),
        iterations=solution.iterations,
        descent=solution.descent,
        check=Check(min(solution.check.error_bound, sys.float_info.max)),
        cv=None,
        test=None,
        findings=(*training.findings, *table.findings, *(found for each in read for found in each.findings)),
        cost_history=tuple(solution.cost_history.tolist()),
    )
