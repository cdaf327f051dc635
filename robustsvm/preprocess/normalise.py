"""Evening out the overall intensity of spectra."""

from typing import Literal

import numpy as np

from robustsvm.arrays import Floats
from robustsvm.errors import InputError
from robustsvm.preprocess.step import SpectrumStep, axis_or_even, without_rounding_noise


class IntensityScaler(SpectrumStep):
    """Scale each row to mean 0 and SD 1 (snv), length 1 (vector) or absolute area 1 (area).

    A row with nothing to scale becomes zeros.
    """

    def __init__(
        self, method: Literal["snv", "vector", "area"] = "snv", axis: Floats | None = None
    ) -> None:
        self.method = method
        self.axis = axis

    def _apply(self, spectra: Floats) -> Floats:
        match self.method:
            case "snv":
                centred = spectra - spectra.mean(axis=1, keepdims=True)
                spectra = without_rounding_noise(centred, spectra)
                sizes = _lengths(spectra) / np.sqrt(spectra.shape[1])
            case "vector":
                sizes = _lengths(spectra)
            case "area":
                sizes = np.trapezoid(np.abs(spectra), axis_or_even(self.axis, spectra), axis=1)
            case _:
                raise InputError("The normalisation must be snv, vector or area.")
        return spectra / np.where(sizes > 0, sizes, np.inf)[:, None]


def _lengths(spectra: Floats) -> Floats:
    return np.sqrt(np.einsum("ij,ij->i", spectra, spectra))
