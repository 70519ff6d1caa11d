"""The places in the user's code that are watched."""

from dataclasses import dataclass
from typing import Literal

from plumbfit.findings.audit import Place

Form = Literal["attribute", "call", "comprehension", "method", "operator", "statement", "store", "subscript"]
Choice = Literal[
    "literal",  # if test: return 1
    "constant",  # if test: flag = 1
    "name",  # if test: best = column
    "item",  # if test: kept.append(column)
    "extreme",  # if x > high: high = x
    "table",  # if test: del frame[column]
    "column",  # if test: frame[column] = values
    "count",  # if guess == 1 and truth == 1: hits += 1
]
"""What a test decides."""


@dataclass(frozen=True, eq=False, slots=True)
class Site:
    """One operation in the source, with what can be known of it before it runs."""

    place: Place
    form: Form
    name: str = ""
    """The operator, method, attribute, loop variable, `Choice`, or indexer such as `loc`."""
    attribute: str = ""
    """The attribute that a store assigns to."""
    keywords: tuple[str | None, ...] = ()
    """For each argument of a call: its keyword, `*`, `**`, or None. For a loop, the names that it unpacks."""
    update: str = ""
    """The operator of an augmented assignment."""
    accumulates: bool = False
    """The result replaces an operand, as in `total += x` or `total = total + x`."""
    in_place: bool = False
    has_literal: bool = False
    squares: bool = False
    """Both operands are the same expression."""
    guarded: bool = False
    """The result goes straight to a function that replaces NaN."""
    compared: bool = False
    """The loop over this value compares its items with those of another."""
    condition: int | None = None
    """The site of the test that decides whether this runs."""
