"""What a page holds. The template knows these parts, and nothing of fits or diagnoses."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from plumbfit.findings import Finding
from plumbfit.model.terminal import Grid
from plumbfit.report.plots.canvas import Plate


class Verdict(NamedTuple):
    tone: Literal["good", "warning", "bad", "advice"]
    headline: str
    detail: str


class Tile(NamedTuple):
    """One headline figure."""

    label: str
    value: str
    note: str


class Effect(NamedTuple):
    """A sentence about one feature, in the pieces that the page sets apart."""

    lead: str
    feature: str
    rest: str


@dataclass(frozen=True)
class Section:
    title: str
    lead: str = ""
    effects: Sequence[Effect] = ()
    grids: Sequence[Grid] = ()
    plates: Sequence[Plate] = ()


@dataclass(frozen=True)
class Outline:
    title: str
    summary: str
    source: str
    verdict: Verdict
    tiles: Sequence[Tile]
    findings: Sequence[Finding]
    sections: Sequence[Section]
