"""The columns that two files share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted
from plumbfit.rows import Floats
from plumbfit.tables import NumberColumn, ReadOptions, read_table
from plumbfit.tables.names import matched

_MOST_DIGITS = 15
_SAMPLE = 2_000
# Arithmetic in float32 or float64 leaves this much, after cancellation against a mean of modest size.
_FLOAT32_NOISE, _FLOAT64_NOISE = 2e-6, 1e-10
_FLOAT32_DIGITS = 9


@dataclass(frozen=True)
class Numbers:
    """One column's finite values in each file."""

    name: str
    train: Floats
    test: Floats

    @cached_property
    def both(self) -> Floats:
        return np.concatenate([self.train, self.test])

    @cached_property
    def noise(self) -> float:
        sample = self._sample
        is_single = self._digits <= _FLOAT32_DIGITS or (sample.astype(np.float32) == sample).all()
        return _FLOAT32_NOISE if is_single else _FLOAT64_NOISE

    @cached_property
    def rounding(self) -> float:
        """The most that storing it can have changed a value of about 1: half a unit of the last digit."""
        decimals = next(
            (n for n in range(_MOST_DIGITS) if (self._sample.round(n) == self._sample).all()), None
        )
        return 0.5 * 10.0 ** -min(_MOST_DIGITS if decimals is None else decimals, self._digits - 1)

    @cached_property
    def _sample(self) -> Floats:
        return np.clip(self.both[:: len(self.both) // _SAMPLE + 1], -1e30, 1e30)

    @cached_property
    def _digits(self) -> int:
        written = (np.format_float_scientific(value).partition("e")[0] for value in self._sample)
        return max(sum(map(str.isdigit, each)) for each in written)


class Pair:
    def __init__(self, train: str, test: str, options: ReadOptions) -> None:
        self.train_path, self.test_path = train, test
        self.train, self.test = read_table(train, options), read_table(test, options)
        in_test = matched(self.test.names, self.train.names)
        if not (names := [name for name in self.train.names if name in in_test]):
            raise InputError(f"{quoted(train)} and {quoted(test)} have no column in common.")
        self.columns = list(
            zip(self.train.columns(names), self.test.columns(in_test[name] for name in names), strict=True)
        )
        numbers = (
            Numbers(a.name, a.values[np.isfinite(a.values)], b.values[np.isfinite(b.values)])
            for a, b in self.columns
            if isinstance(a, NumberColumn) and isinstance(b, NumberColumn)
        )
        self.numbers = [each for each in numbers if len(each.train) > 1 and len(each.test)]
