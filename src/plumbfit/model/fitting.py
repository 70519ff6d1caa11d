"""`plumbfit.fit`: from a table to a checked, scored model."""

from dataclasses import dataclass, replace
from typing import Any

from plumbfit.findings import fitting
from plumbfit.findings.errors import warn_unless_verified
from plumbfit.model.describing import describe
from plumbfit.model.evaluation import Trial, compare_derived, evaluation
from plumbfit.model.fitted import Model
from plumbfit.model.forecast import Forecast
from plumbfit.model.leaks import giveaways, twins_across_folds, twins_in_test
from plumbfit.model.options import Options
from plumbfit.model.study import Study, TestRows
from plumbfit.tables import refuse_overwrite
from plumbfit.validation.held_out import HeldOut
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


@dataclass(frozen=True, eq=False)
class Fit:
    """A model, with the work behind it."""

    model: Model
    study: Study
    training: Training
    held_out: HeldOut | None


def fit_table(data: object, target: str, options: Options) -> Model:
    return fit_in_full(data, target, options).model


def fit_in_full(data: object, target: str, options: Options) -> Fit:
    if options.output is not None:
        refuse_overwrite(options.output, [data, options.test])
    study = Study(data, target, options)
    test, trial = study.test, Trial(study, study.design)
    training = train(trial.sample, study.settings, trial.folds)
    model = describe(study, training)
    held_out = None if model.diverged else trial.run()
    if held_out:
        model = _cross_validated(model, study, trial, held_out)
        model = model if test is None else _tested(model, study, test)
    model = replace(model, findings=(*model.findings, *giveaways(study, model), *study.findings))
    if options.output is not None and not model.diverged:
        model.save(options.output)
    return Fit(model, study, training, held_out)


def _cross_validated(model: Model, study: Study, trial: Trial, held_out: HeldOut) -> Model:
    if held_out.diverged_folds:
        return replace(model, findings=(*model.findings, fitting.diverged_in_folds(held_out.diverged_folds)))
    return replace(
        model,
        cv=evaluation(trial.method, study.outcome, held_out.rows, held_out.predictions, held_out.baseline),
        derived=compare_derived(study, held_out),
        findings=(*model.findings, *twins_across_folds(study, held_out)),
    )


def _tested(model: Model, study: Study, test: TestRows) -> Model:
    forecast = Forecast(model, test.sheet, test.rows.selection)
    scores = evaluation(
        "test", study.outcome, test.rows, forecast.outcomes, study.outcome.baseline(study.rows)
    )
    findings = [*forecast.row_findings("the test rows"), *twins_in_test(study, test, forecast.sources)]
    return replace(model, test=scores, findings=(*model.findings, *findings))
