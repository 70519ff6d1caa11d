"""Ridge in its plainest form: minimise `norm(y - M b)^2 + alpha * norm(b)^2`."""

from functools import cached_property

import numpy as np

from plumbfit.findings import InputError
from plumbfit.rows import Floats
from plumbfit.rows.arrays import is_extreme
from plumbfit.scaling.predictor import Predictor
from plumbfit.solvers.columns import StandardColumns


class System:
    """`M` is the standard columns over `stretch`, each row times the root of its share of the weight.

    With a penalty, `b` is the scaled coefficients over the target's unit. Without, it is the standard ones,
    so that the smallest answer does not depend on the scaler.
    """

    def __init__(self, columns: StandardColumns, *, penalised: bool) -> None:
        self.columns, self.problem = columns, columns.problem
        self.stretch = self.problem.stretch if penalised else np.ones(columns.shape[1])
        if is_extreme(self.stretch):
            raise InputError("These columns are too large or too small to penalise unscaled. Use a scaler.")
        self.roots = np.sqrt(columns.shares)
        self.y = self.centred(self.roots * columns.target)

    def centred(self, u: Floats) -> Floats:
        """Less its part along `roots`, which is the intercept's. This is how `M`'s columns are centred."""
        if not self.problem.settings.intercept:
            return u
        return np.asarray(u - np.multiply.outer(self.roots, self.roots.dot(u)))

    def times(self, b: Floats, *, careful: bool = False) -> Floats:
        return self.centred(self.roots * self.columns.times(b / self.stretch, careful=careful))

    def transposed_times(self, u: Floats, *, careful: bool = False) -> Floats:
        """Of a vector, or of a matrix with one in each row."""
        products = self.columns.transposed_times((self.centred(u.T).T * self.roots).T, careful=careful).T
        products /= self.stretch
        return products

    def predictor(self, b: Floats) -> Predictor:
        return self.problem.predictor(b / self.stretch)

    def kernel_times(self, u: Floats) -> Floats:
        """`M M' u`."""
        products = self.columns.storage.through_columns(self.roots * self.centred(u), self._squared_factor)
        return self.centred(self.roots * products)

    def gram_times(self, b: Floats) -> Floats:
        """`M' M b`. The fitted values are centred, so the columns that they meet need not be."""
        return self.columns.through_rows(b / self.stretch, 0.0, self.columns.shares) / self.stretch

    def kernel(self) -> Floats:
        """`M M'`."""
        products = self.columns.storage.kernel(np.sqrt(self._squared_factor))
        return self.centred(self.centred(products * self.roots * self.roots[:, None]).T)

    def kernel_diagonal(self) -> Floats:
        storage, weights = self.columns.storage, self._squared_factor
        means = self.columns.widened(self.problem.mean / self.columns.factor)
        pulls = weights * means
        squares = storage.row_squares(weights) - 2 * storage.times(pulls, False) + pulls.dot(means)
        return np.asarray(np.maximum(squares, 0.0) * self.columns.shares)

    @cached_property
    def size(self) -> float:
        """The Frobenius norm of `M` before it is centred, which is what its products' rounding follows."""
        return float(np.sqrt(((1 + self.problem.mean**2) / self.stretch**2).sum()))

    @cached_property
    def _squared_factor(self) -> Floats:
        return self.columns.widened((self.columns.factor / self.stretch) ** 2)
