"""`plumbfit.fit` and `plumbfit.diagnose`. What only some calls need is imported when they need it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from plumbfit.diagnosis.columns import with_outliers
from plumbfit.diagnosis.evidence import Evidence
from plumbfit.diagnosis.options import Destination, DiagnoseOptions, FitOptions
from plumbfit.findings import InputError
from plumbfit.findings.errors import warn_unless_verified
from plumbfit.findings.wording import printable
from plumbfit.model.fitted import Model
from plumbfit.model.study import on_cluster
from plumbfit.solvers.settings import require
from plumbfit.tables import atomic_write, expanded, refuse_overwrite

if TYPE_CHECKING:
    from plumbfit.diagnosis.diagnosis import Diagnosis


def fit(data: object, target: str, **options: Any) -> Model:
    """Fit a linear model that predicts the column `target` from the other columns of `data`.

    `data` is a file, a folder, a pattern, or a pandas, polars or Dask frame. Each option of `plumbfit fit`
    is a keyword here, such as `penalty="ridge"`, `drop=["id"]`, `folds="loo"` or `report="report.html"`.

    Input that cannot be used raises `InputError`. A fit that is not verified is still returned, with its
    findings, and raises `NotVerifiedWarning`.
    """
    model = fit_table(data, target, FitOptions.from_keywords(options))
    warn_unless_verified(model.check.verified, model.findings)
    return model


def diagnose(data: object, target: str, **options: Any) -> Diagnosis:
    """Say whether to scale `data`, with which scaler and at what learning rate, and what a leak would do.

    Each option of `plumbfit diagnose` is a keyword here. `--for` is `for_`, since Python reserves the word,
    and it also takes a scikit-learn estimator.
    """
    from plumbfit.diagnosis.diagnosis import diagnose_table

    given = DiagnoseOptions.from_keywords({"for_" if key == "for" else key: options[key] for key in options})
    page = _page_path(given.report, [data])
    with on_cluster(given) as running:
        diagnosis = diagnose_table(data, target, running)
    with _reporting(diagnosis, page):
        return diagnosis


def fit_table(data: object, target: str, options: FitOptions) -> Model:
    inputs, output = [data, options.test], options.output
    page = _page_path(options.report, inputs)
    if output is not None:
        require("output", output, isinstance(output, str | os.PathLike), "the name of a file")
        refuse_overwrite(output, inputs)
        if page is not None and expanded(page).resolve() == expanded(output).resolve():
            raise InputError(f"The report and the model cannot both be written to {printable(str(page))}.")
    with on_cluster(options) as running:
        evidence = Evidence(data, target, running)
        model = evidence.model = with_outliers(evidence)
        if options.cross_check or options.report:
            from plumbfit.diagnosis.explained import explain

            model = explain(evidence, running)
    with _reporting(model, page):
        if output is not None and not model.diverged:
            model.save(output)
    return model


def _page_path(report: Destination | bool | None, inputs: list[object]) -> Destination | None:
    """Where to write the report, if anywhere. A bad place is refused before the work."""
    if report is None or isinstance(report, bool):
        return None
    require("report", report, isinstance(report, str | os.PathLike), "the name of a file")
    refuse_overwrite(report, inputs)
    return report


@contextmanager
def _reporting(result: Model | Diagnosis, path: Destination | None) -> Iterator[None]:
    """The page is written before the block and put in place after it, so a failure changes no file."""
    if path is None:
        yield
        return
    from plumbfit.report.page import html

    content = html(result).encode()
    with atomic_write(path) as file:
        file.write(content)
        file.flush()
        yield
