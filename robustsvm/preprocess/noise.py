"""Measuring the noise of a spectrum from its second differences, which bands barely move."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from robustsvm.arrays import Floats, Ints
from robustsvm.preprocess.step import ROUNDING

_BLOCK, _SPAN = 64, 81  # points
# The mean of |second difference| of unit white noise, once capped at three times its median.
_CAPPED_MEAN = 0.782 * np.sqrt(6)


def local_noise(spectra: Floats) -> Floats:
    """The noise's SD around each point. Shot noise grows with the signal, so it is not even."""
    bends = _bends(spectra, 1)
    for block in np.array_split(bends, max(1, bends.shape[1] // _BLOCK), axis=1):
        np.minimum(block, 3 * np.median(block, axis=1, keepdims=True), out=block)
    noise = uniform_filter1d(bends, _SPAN, axis=1) / _CAPPED_MEAN
    floor = ROUNDING * np.abs(spectra).max(axis=1, keepdims=True)
    return np.pad(np.maximum(noise, floor), ((0, 0), (1, 1)), mode="edge")


def oversampling(spectra: Floats, most: int) -> Ints:
    """How many points, up to `most`, each row has for one independent detector pixel.

    In a spectrum that was interpolated onto a finer axis, the noise seems to grow with the
    distance between the points compared, and levels off at one pixel.
    """
    if most < 2:
        return np.ones(len(spectra), dtype=np.intp)
    noise = np.array([np.median(_bends(spectra, lag), axis=1) for lag in range(1, most + 2)])
    levels_off = (noise[1:] < 1.25 * noise[:-1]) & (noise[:-1] > 2 * noise[0])
    return levels_off.argmax(axis=0) + 1


def _bends(spectra: Floats, lag: int) -> Floats:
    return np.abs(spectra[:, 2 * lag :] - 2 * spectra[:, lag:-lag] + spectra[:, : -2 * lag])
