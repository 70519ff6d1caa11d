"""A model that comes with a cross-check, or with what its report shows."""

from dataclasses import dataclass, fields
from os import PathLike
from typing import Any

from rich.console import RenderableType

from plumbfit.diagnosis.cross_check import Opinion, cross_check, cross_check_grid
from plumbfit.diagnosis.evidence import Evidence
from plumbfit.diagnosis.exhibits import Exhibits, gather_exhibits
from plumbfit.diagnosis.options import FitOptions
from plumbfit.model.fitted import Model
from plumbfit.model.results import as_plain_data
from plumbfit.model.terminal import page


@dataclass(frozen=True, repr=False)
class ExplainedModel(Model):
    """Neither addition is saved: one holds timings, and the other holds rows of the table."""

    cross_check: dict[str, Opinion] | None = None
    exhibits: Exhibits | None = None

    def save(self, path: str | PathLike[str]) -> None:
        Model(**_model_fields(self)).save(path)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | as_plain_data(
            {"cross_check": self.cross_check} if self.cross_check else {}
        )

    def __rich__(self) -> RenderableType:
        return page([super().__rich__(), *([cross_check_grid(self.cross_check)] if self.cross_check else [])])


def explain(evidence: Evidence, options: FitOptions) -> ExplainedModel:
    return ExplainedModel(
        **_model_fields(evidence.model),
        cross_check=cross_check(evidence.training) if options.cross_check else None,
        exhibits=gather_exhibits(evidence) if options.report else None,
    )


def _model_fields(model: Model) -> dict[str, Any]:
    return {field.name: getattr(model, field.name) for field in fields(Model)}
