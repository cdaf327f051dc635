"""What every step on spectra shares."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from robustsvm.arrays import Floats

ROUNDING = 1e-10  # relative to a spectrum's largest value


class SpectrumStep(TransformerMixin, BaseEstimator, ABC):
    """A transformer that treats each row on its own. It learns nothing, so it cannot leak."""

    _accepts_gaps = False

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        self._validate(X, reset=True)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        return self._apply(self._validate(X, reset=False))

    @abstractmethod
    def _apply(self, spectra: Floats) -> Floats:
        """The transformed rows, leaving `spectra` as it is."""

    def _validate(self, X: ArrayLike, reset: bool) -> Floats:
        finite = not self._accepts_gaps
        return validate_data(
            self, X, reset=reset, dtype=np.float64, order="C", ensure_all_finite=finite
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.allow_nan = self._accepts_gaps
        return tags


def axis_or_even(axis: Floats | None, spectra: Floats) -> Floats:
    """The axis, or evenly spaced points where a step was given none."""
    return np.arange(spectra.shape[1], dtype=float) if axis is None else np.asarray(axis, float)


def without_rounding_noise(remainder: Floats, spectra: Floats) -> Floats:
    """Zero the rows that hold only rounding error, which normalising would blow up."""
    empty = _magnitudes(remainder) <= ROUNDING * _magnitudes(spectra)
    remainder[empty] = 0
    return remainder


def _magnitudes(spectra: Floats) -> Floats:
    return np.maximum(spectra.max(axis=1), -spectra.min(axis=1))
