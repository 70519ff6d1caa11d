"""A named expression, and its evaluation over a table."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from plumbfit.findings import Finding, InputError
from plumbfit.findings.reading import NONFINITE
from plumbfit.findings.wording import counted, quoted
from plumbfit.rows import Floats
from plumbfit.tables import limits
from plumbfit.tables.columns import Column, ColumnFormat, NumberColumn
from plumbfit.tables.derive.syntax import Apply, Load, Step, compile_expression
from plumbfit.tables.derive.values import ExpressionError, Value, as_numbers
from plumbfit.tables.table import Table

_DEFINITION = re.compile(r"(?:`([^`]+)`\s*|([^`=<>!]+))=(?!=)(.+)", re.DOTALL)
_SURROGATE = re.compile(r"[\ud800-\udfff]")


@dataclass(frozen=True)
class Derivation:
    """A column that is computed from others. `text` is its whole definition, and all that need be stored."""

    name: str
    text: str
    _steps: tuple[Step, ...] = field(repr=False, compare=False)

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(step.column for step in self._steps if isinstance(step, Load)))

    def evaluate(self, table: Table, earlier: Mapping[str, Column] = MappingProxyType({})) -> NumberColumn:
        """The column for `table`. `earlier` holds the columns that were derived before this one."""
        columns = {name: earlier[name] if name in earlier else table.column(name) for name in self.inputs}
        with _explained(self.name), np.errstate(all="ignore"):
            values, is_undefined = self._run(columns, table.n_rows)
        findings = (self._nonfinite(is_undefined, table),) if is_undefined.any() else ()
        return NumberColumn(self.name, values, ColumnFormat(self.name, "number"), findings)

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return parse_derivation, (self.text,)

    def _run(self, columns: Mapping[str, Column], n_rows: int) -> tuple[Floats, NDArray[np.bool_]]:
        """The values, and which of them are missing because a step had no finite answer."""
        has_failed = np.zeros(n_rows, dtype=np.bool_)

        def finite(numbers: Floats) -> Floats:
            # At every step, or size / 0 > 500 would pass for true.
            is_infinite = np.isinf(numbers)
            np.logical_or(has_failed, is_infinite, out=has_failed)
            return np.where(is_infinite, np.nan, numbers)

        stack: list[Value] = []
        for step in self._steps:
            if isinstance(step, Apply):
                operands = stack[-step.n_operands :]
                stack[-step.n_operands :] = [finite(step.operation.compute(*operands))]
            else:
                stack.append(columns[step.column] if isinstance(step, Load) else step)
        values = finite(np.broadcast_to(as_numbers(stack.pop()), n_rows))
        return values, has_failed & np.isnan(values)

    def _nonfinite(self, is_undefined: NDArray[np.bool_], table: Table) -> Finding:
        row = int(is_undefined.argmax())
        return NONFINITE.found(
            f"{quoted(self.name)} is infinite or undefined in {counted(int(is_undefined.sum()), 'row')} of "
            f"{table.name}, first on {table.where(row)}, and counts as missing there.",
            "To choose the value yourself, guard the expression, as in 'a / b if b != 0 else 0'.",
            columns=[self.name],
            line=table.line(row),
        )


def parse_derivation(text: str) -> Derivation:
    """Parse `name = expression`."""
    text = text.strip()
    if len(text) > limits.MAX_EXPRESSION_CHARACTERS:
        raise InputError(
            f"Cannot derive {quoted(text)}: it is longer than the limit of "
            f"{limits.MAX_EXPRESSION_CHARACTERS:,} characters."
        )
    if _SURROGATE.search(text):  # What Python makes of an argument in another encoding than the terminal's.
        raise InputError(f"Cannot derive {quoted(text)}: it has bytes that are not text.")
    definition = _DEFINITION.fullmatch(text)
    if definition is None:
        raise InputError(
            f"Cannot derive {quoted(text)}: write NAME = EXPRESSION, as in 'ratio = size / rooms'."
        )
    name = definition[1] or definition[2].strip()
    with _explained(name):
        return Derivation(name, text, compile_expression(definition[3].strip()))


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except ExpressionError as error:
        reason = str(error)
        raise InputError(
            f"Cannot derive {quoted(name)}: {reason}{'' if reason.endswith('?') else '.'}"
        ) from None
