"""From a table to a checked, scored model."""

from dataclasses import dataclass, replace
from functools import reduce

from plumbfit.design.matrix import Encoder
from plumbfit.design.novelty import novelty_findings
from plumbfit.findings import fitting, wide
from plumbfit.findings.finding import merged
from plumbfit.model.describing import describe
from plumbfit.model.evaluation import Trial, compare_derived, evaluation
from plumbfit.model.fitted import Model
from plumbfit.model.leaks import giveaways, overlaps, twins_across_folds, twins_in_test
from plumbfit.model.options import Options
from plumbfit.model.study import Study, TestRows
from plumbfit.validation.held_out import HeldOut, predicting
from plumbfit.validation.training import Training, train


@dataclass(frozen=True, eq=False)
class Fit:
    """A model, with the work behind it."""

    model: Model
    study: Study
    trial: Trial
    training: Training
    held_out: HeldOut | None


def fit_in_full(data: object, target: str, options: Options) -> Fit:
    study = Study(data, target, options)
    test, trial = study.test, Trial(study, study.design)
    training = train(trial.sample, study.settings, trial.folds)
    model = describe(study, trial.plain, training)
    held_out = None if model.diverged else trial.run()
    if held_out:
        model = _cross_validated(model, study, trial, held_out)
        model = model if test is None else _tested(model, study, training, test)
    model = replace(model, findings=(*model.findings, *giveaways(study, model), *study.findings))
    return Fit(model, study, trial, training, held_out)


def _cross_validated(model: Model, study: Study, trial: Trial, held_out: HeldOut) -> Model:
    if held_out.diverged_folds:
        return replace(model, findings=(*model.findings, fitting.diverged_in_folds(held_out.diverged_folds)))
    cv = evaluation(trial.method, held_out)
    findings = (*model.findings, *twins_across_folds(study, trial, len(held_out)), *trial.rare_classes())
    if held_out.unfinished_folds and model.check.verified:  # Or else the cause is already named.
        findings += (wide.unfinished_folds(held_out.unfinished_folds),)
    return replace(model, cv=cv, derived=compare_derived(study, trial, held_out, cv), findings=findings)


def _tested(model: Model, study: Study, training: Training, test: TestRows) -> Model:
    variables, ranges = model.variables, model.ranges
    novelties = reduce(
        merged, test.rows.survey(lambda rows: novelty_findings(rows, variables, ranges, "the test rows"))
    )
    predict = predicting(study.outcome, Encoder(variables), training.problem, training.solution.predictor)
    scores = evaluation("test", HeldOut(study.outcome, [test.rows], [predict]))
    return replace(
        model,
        test=scores,
        findings=(*model.findings, *novelties, *twins_in_test(study, test), *overlaps(study, test)),
    )
