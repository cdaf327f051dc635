"""Smoothing and derivatives of spectra."""

from robustsvm.arrays import Floats
from robustsvm.errors import InputError
from robustsvm.preprocess.step import SpectrumStep, without_rounding_noise


class SavitzkyGolay(SpectrumStep):
    """Replace each point by a local polynomial's value, or by its derivative per point."""

    def __init__(self, window: int = 9, degree: int = 3, derivative: int = 0) -> None:
        self.window = window
        self.degree = degree
        self.derivative = derivative

    def _apply(self, spectra: Floats) -> Floats:
        from scipy.signal import savgol_filter

        if self.window > spectra.shape[1]:
            raise InputError(
                f"The smoothing window of {self.window} points is wider than the spectra, "
                f"which have {spectra.shape[1]}."
            )
        smoothed = savgol_filter(spectra, self.window, self.degree, deriv=self.derivative, axis=1)
        return without_rounding_noise(smoothed, spectra)
