"""`plumbfit.figures`: a report's plots, to show or change in Python."""

from matplotlib.figure import Figure

from plumbfit.diagnosis.diagnosis import Diagnosis
from plumbfit.model.fitted import Model
from plumbfit.report.of_diagnosis import outline_of_diagnosis
from plumbfit.report.of_fit import outline_of_fit
from plumbfit.report.outline import Outline
from plumbfit.report.plots.canvas import styled


def figures(result: Model | Diagnosis) -> dict[str, Figure]:
    """The plots of a model or a diagnosis, by name.

    Any model has its coefficients. The rest need `plumbfit.fit(..., report=True)`, or a report's path there.
    """
    return {plate.name: plate.figure for section in outline(result).sections for plate in section.plates}


def outline(result: Model | Diagnosis) -> Outline:
    if not isinstance(result, Model | Diagnosis):
        raise TypeError(f"Expected the result of fit, load or diagnose, but got {type(result).__name__}.")
    with styled():
        return outline_of_fit(result) if isinstance(result, Model) else outline_of_diagnosis(result)
