"""Rows with their classes and shares, and the products that a pass takes of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from plumbfit.rows import Flags, Floats


@dataclass(frozen=True, eq=False)
class Piece:
    """Dense rows. `marks` has a line for each equation, which is true for the rows of its class."""

    x: Any
    marks: Flags
    shares: Floats

    def times(self, slopes: Floats) -> Floats:
        """A line of scores for each line of slopes."""
        return np.asarray(slopes.dot(self.x.T))

    def sums(self, values: Floats) -> Floats:
        """For each line of values, its product with each column."""
        return np.asarray(values.dot(self.x))

    def products(self, weights: Floats) -> Floats:
        """Of each column with each other."""
        weighted = self.x * np.sqrt(weights)[:, None]
        return np.asarray(weighted.T.dot(weighted))


class SparsePiece(Piece):
    """`x` is a CSC matrix."""

    def times(self, slopes: Floats) -> Floats:
        return np.ascontiguousarray((self.x @ slopes.T).T)

    def sums(self, values: Floats) -> Floats:
        return np.asarray(self.x.T @ values.T).T

    def products(self, weights: Floats) -> Floats:
        weighted = self.x.copy()
        weighted.data *= weights[weighted.indices]
        return np.asarray((weighted.T @ self.x).toarray())


class ImplicitPiece(Piece):
    """`x` is a `StandardColumns`, whose products with each other are never formed."""

    def times(self, slopes: Floats) -> Floats:
        return np.ascontiguousarray(self.x.times(slopes.T).T)

    def sums(self, values: Floats) -> Floats:
        return np.asarray(self.x.transposed_times(values.T).T)
