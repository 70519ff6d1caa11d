"""The products that `Lines` offers, for a `Patched` matrix, at the cost of what it stores."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from plumbfit.rows import Floats
from plumbfit.summary.lines import Lines
from plumbfit.summary.patched import Patched

# A column has two patches at most: a value times its mark's sum, and adding the two to the column's own.
_ROUNDINGS_IN_SPREADING = 3


@dataclass(frozen=True, eq=False)
class PatchedLines:
    stored: Lines
    patches: Lines

    def roundings(self, careful: bool) -> tuple[int, int]:
        along, over = self.stored.roundings(careful)
        return along + self.patches.roundings(careful)[0], over + _ROUNDINGS_IN_SPREADING

    def dots(self, vector: Floats, *, careful: bool = False, squared: bool = False) -> Floats:
        whole = np.append(vector, self.patches.dots(vector, careful=careful, squared=squared))
        return self.stored.dots(whole, careful=careful, squared=squared)

    def combined(self, weights: Floats, *, careful: bool = False, squared: bool = False) -> Floats:
        return self._spread(self.stored.combined(weights, careful=careful, squared=squared), squared=squared)

    def there_and_back(self, vector: Floats, shift: float, weights: Floats) -> Floats:
        whole = np.append(vector, self.patches.dots(vector))
        return self._spread(self.stored.there_and_back(whole, shift, weights))

    def outer(self, weights: Floats, *, careful: bool = False, spare: int = 0) -> Floats:
        square, width = self.stored.outer(weights, careful=careful, spare=spare), self.patches.length
        marks = slice(width, self.stored.length)
        patches = np.array([self.patches.combined(one) for one in np.eye(len(self.patches))])
        # Each of these sums has a few terms, since a column has two patches at most.
        mixed = square[marks, :width] + square[marks, marks].dot(patches) / 2
        square[:width, :width] += np.vstack([patches, mixed]).T.dot(np.vstack([mixed, patches]))
        return square[: width + spare, : width + spare]

    def _spread(self, sums: Floats, *, squared: bool = False) -> Floats:
        width = self.patches.length
        return sums[:width] + self.patches.combined(sums[width:], squared=squared)


def lines_of(x: Any) -> Lines | PatchedLines:
    return PatchedLines(Lines.of(x.stored), Lines.of(x.patches)) if isinstance(x, Patched) else Lines.of(x)
