"""Steps that interpolate: across missing points, and onto another axis."""

import numpy as np

from robustsvm.arrays import Floats
from robustsvm.data.spectra import resample
from robustsvm.preprocess.step import SpectrumStep, axis_or_even


class GapFiller(SpectrumStep):
    """Join the points on either side of missing ones. A row with no value at all becomes zeros."""

    _accepts_gaps = True

    def __init__(self, axis: Floats | None = None) -> None:
        self.axis = axis

    def _apply(self, spectra: Floats) -> Floats:
        axis = axis_or_even(self.axis, spectra)
        known = np.isfinite(spectra)
        filled = np.where(known, spectra, 0)
        for row in np.flatnonzero(known.any(axis=1) & ~known.all(axis=1)):
            filled[row] = np.interp(axis, axis[known[row]], spectra[row, known[row]])
        return filled


class Resampler(SpectrumStep):
    """Interpolate linearly from the ascending `axis` onto `target`."""

    def __init__(self, axis: Floats, target: Floats) -> None:
        self.axis = axis
        self.target = target

    def _apply(self, spectra: Floats) -> Floats:
        return resample(self.axis, spectra, self.target)
