"""A call that has just returned, with the trails of its arguments."""

import inspect
from dataclasses import dataclass
from functools import cached_property, partial
from types import FunctionType, ModuleType
from typing import Any

from plumbfit.audit.tracer.libraries import names
from plumbfit.audit.tracer.state.marks import Marks, Scaling, Statistic, union, without
from plumbfit.audit.tracer.state.operation import Operation
from plumbfit.audit.tracer.state.rows import RowSet
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import Traced, Trail
from plumbfit.audit.tracer.state.values import family, library_of, shape_of
from plumbfit.audit.tracer.tracking.following import follow, plain, tag


def callee(site: Site, first: Any) -> tuple[Any, Any]:
    """The function, and the object that it is a method of, if any. None of the user's code is run."""
    first = plain(first)
    if site.form == "method":
        if not isinstance(first, ModuleType | type):
            if (method := getattr(type(first), site.name, None)) is not None:
                return method, first
            if site.name not in getattr(first, "__dict__", ()):
                return type(first), first
        first = getattr(first, site.name)
    while isinstance(first, partial):
        first = first.func
    owner = getattr(first, "__self__", None) if inspect.isroutine(first) else None
    if owner is not None and not isinstance(owner, ModuleType | type):
        return getattr(first, "__func__", first), owner
    return first, None


def is_own(trace: Trace, function: Any) -> bool:
    """Whether the function's body is watched."""
    if library_of(type(function)) == "numba":
        return False
    if isinstance(function, type):
        return is_own_class(trace, function)
    inner = inspect.unwrap(function) if inspect.isroutine(function) else type(function).__call__
    return type(inner) is FunctionType and inner.__code__.co_filename in trace.files


def is_own_class(trace: Trace, kind: type) -> bool:
    functions = (each for each in vars(kind).values() if type(each) is FunctionType)
    return kind.__module__ == "__main__" or any(is_own(trace, each) for each in functions)


@dataclass
class Call:
    trace: Trace
    site: Site
    operation: Operation
    function: Any
    owner: Any
    result: Any

    def __post_init__(self) -> None:
        own_name = getattr(self.function, "__name__", type(self.function).__name__)
        self.name: str = self.site.name if self.site.form == "method" else own_name
        self.library = library_of(self.function if self.owner is None else type(self.owner))

    @cached_property
    def given(self) -> list[tuple[str | None, Any]]:
        """Each argument with its keyword, as the hooks saw it."""
        found: list[tuple[str | None, Any]] = []
        for keyword, operand in zip(self.site.keywords, self.operation.operands[1:], strict=True):
            if keyword == "*":
                found += [(None, each) for each in operand] if isinstance(operand, list | tuple) else []
            elif keyword == "**":
                found += operand.items() if isinstance(operand, dict) else []
            else:
                found.append((keyword, operand))
        return found

    @cached_property
    def args(self) -> list[Traced]:
        return [follow(self.trace, operand) for keyword, operand in self.given if keyword is None]

    @cached_property
    def keywords(self) -> dict[str, Traced]:
        return {keyword: follow(self.trace, operand) for keyword, operand in self.given if keyword}

    @cached_property
    def receiver(self) -> Traced | None:
        first = self.operation.operands[0]
        if self.owner is None:
            return None
        return follow(self.trace, first if plain(first) is self.owner else self.owner)

    @cached_property
    def operands(self) -> list[Traced]:
        return [*([self.receiver] if self.receiver else []), *self.args, *self.keywords.values()]

    @cached_property
    def data(self) -> Traced | None:
        """The operand whose rows the call is about: the receiver, or else the fullest table."""
        if self.receiver and self.receiver.trail.rows is not None:
            return self.receiver
        if self.name in names.SELECTIONS - {"merge", "join"} and self.args and not family(self.owner):
            return self.args[0] if self.args[0].trail.rows is not None else None
        placed = [each for each in self.operands if each.trail.rows is not None and not _is_names(each.value)]
        if self.receiver and family(self.owner) and not any(family(each.value) for each in placed):
            return None
        return max(placed, key=_fullness, default=None)

    @property
    def marks(self) -> Marks:
        return union(each.trail.marks for each in self.operands)

    def argument(self, position: int, *names: str) -> Traced:
        named = (self.keywords[name] for name in names if name in self.keywords)
        return next(named, self.args[position] if position < len(self.args) else Traced(None))

    def option(self, name: str) -> Any:
        return next((plain(operand) for keyword, operand in self.given if keyword == name), None)

    @property
    def is_across(self) -> bool:
        """Whether it works along each row, not down each column."""
        return self.option("axis") in (1, "columns")

    def returns(self, trail: Trail) -> None:
        tag(self.trace, self.result, trail)

    @property
    def learned_inside(self) -> list[Statistic]:
        return self.trace.statistics[self.operation.first_statistic :]

    def callback_marks(self, data: Traced) -> Marks:
        """What the user's own functions contributed, when the library called them on `data`.

        They were handed copies, which got rows of their own. A statistic of a whole column, or of each
        group in turn, is a statistic of the rows of `data`.
        """
        rows, is_grouped = data.trail.rows, family(data.value) == "groups"
        if self.is_across:
            return without(self.operation.returned, Scaling).difference(self.learned_inside)
        if rows is not None:
            for statistic in self.learned_inside:
                own = statistic.rows.latest
                if len(own) and own[0] >= self.operation.first_id and (is_grouped or len(own) == len(rows)):
                    statistic.rows = RowSet(rows)
        return self.operation.returned


def _is_names(value: Any) -> bool:
    """A list of column names is no table, however long."""
    return type(value) is list and type(value[0]) is str and len(set(map(str, value))) == len(value) < 100


def _fullness(operand: Traced) -> tuple[bool, bool, int]:
    return bool(family(operand.value)), operand.trail.axis is not None, len(shape_of(operand.value))
