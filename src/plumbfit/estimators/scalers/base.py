"""What the three scalers share: scikit-learn's protocol, around the map that each one supplies."""

from typing import Any, ClassVar

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from plumbfit.estimators.inputs import (
    Formats,
    as_matrix,
    check_names,
    check_width,
    weighted_rows,
    widened,
)
from plumbfit.findings import InputError
from plumbfit.rows import Floats
from plumbfit.scaling.affine import Affine, Safeguards
from plumbfit.scaling.apply import UNBOUNDED, Bounds, apply_dense, apply_sparse


class ParameterError(InputError, TypeError):
    """A parameter has the wrong type. Like scikit-learn's, it is both a ValueError and a TypeError."""


class Scaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """The map is built from the public attributes at each call, so setting those by hand works."""

    copy: bool

    _switches: ClassVar[tuple[str, ...]]
    _ranges: ClassVar[tuple[str, ...]] = ()
    _centring_switch: ClassVar[str | None] = None
    """The parameter that turns centring off, as sparse input needs."""
    _fit_formats: ClassVar[Formats] = ()
    _transform_formats: ClassVar[Formats] = ()
    _safeguards = Safeguards()

    def _affine(self) -> Affine:
        raise NotImplementedError

    def _bounds(self) -> Bounds:
        return UNBOUNDED

    def transform(self, X: Any) -> Any:
        """Scale the columns of `X`. NaN stays NaN, and floats keep their type."""
        return self._apply(X, self.copy, inverse=False)

    def inverse_transform(self, X: Any) -> Any:
        """Bring scaled columns back to their original units."""
        return self._apply(X, self.copy, inverse=True)

    def _apply(self, X: Any, copy: bool, *, inverse: bool) -> Any:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        if inverse:
            x = self._matrix(X, self._transform_formats, not copy, "uncenter")
            return _mapped(x, self._affine().inverse(), self._safeguards.without_noise(), UNBOUNDED, not copy)
        x = self._checked(X, self._transform_formats, writeable=not copy)
        safeguards = self._safeguards if self._centres() else self._safeguards.without_noise()
        return _mapped(x, self._affine(), safeguards, self._bounds(), not copy)

    def _training_rows(self, X: Any, sample_weight: Any) -> tuple[Any, Floats | None]:
        self._check_parameters()
        x = self._checked(X, self._fit_formats, reset=not hasattr(self, "n_samples_seen_"))
        return weighted_rows(x, sample_weight)

    def _checked(self, X: Any, formats: Formats, *, writeable: bool = False, reset: bool = False) -> Any:
        check_names(self, X, reset=reset)
        x = self._matrix(X, formats, writeable, "center")
        check_width(self, x.shape[1], reset=reset)
        return x

    def _matrix(self, X: Any, formats: Formats, writeable: bool, verb: str) -> Any:
        x = as_matrix(self, X, formats, writeable=writeable)
        if issparse(x) and self._centres():
            raise InputError(
                f"Cannot {verb} sparse matrices: pass `{self._centring_switch}=False` instead. "
                "Centring would fill in every zero."
            )
        return x

    def _forget(self, *names: str) -> None:
        for name in ("scale_", "n_samples_seen_", "_safeguards", *names):
            self.__dict__.pop(name, None)

    def _check_parameters(self) -> None:
        for names, types in (self._switches, (bool, np.bool_)), (self._ranges, (tuple,)):
            for name in names:
                if not isinstance(value := getattr(self, name), types):
                    raise ParameterError(
                        f"The {name!r} parameter of {type(self).__name__} must be an instance of "
                        f"{types[0].__name__!r}. Got {value!r} instead."
                    )

    def _centres(self) -> bool:
        return self._centring_switch is None or getattr(self, self._centring_switch)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "scale_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.sparse = not self._centres()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _mapped(x: Any, affine: Affine, safeguards: Safeguards, bounds: Bounds, in_place: bool) -> Any:
    if issparse(x):
        return apply_sparse(x, affine, in_place)
    if x.dtype != np.float16:
        return apply_dense(x, affine, safeguards, bounds, in_place)
    out = x if in_place else np.empty_like(x)
    out[...] = apply_dense(widened(x), affine, safeguards, bounds, in_place=True)
    return out
