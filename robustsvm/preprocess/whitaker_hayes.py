"""The spike rule of the published Raman protocol."""

import numpy as np
from scipy.ndimage import correlate1d

from robustsvm.arrays import Floats
from robustsvm.preprocess.step import SpectrumStep

_NEIGHBOURS = np.ones(11)  # five points on either side


class WhitakerHayes(SpectrumStep):
    """Replace each point that starts an unusually large step by the mean of calm neighbours.

    Steps are judged by their modified z-score (Whitaker and Hayes 2018), so the flanks of sharp
    real bands are replaced too.
    """

    def __init__(self, threshold: float = 3.5) -> None:
        self.threshold = threshold

    def _apply(self, spectra: Floats) -> Floats:
        if spectra.shape[1] < 2:
            return spectra.copy()
        steps = np.diff(spectra, axis=1)
        distances = np.abs(steps - np.median(steps, axis=1, keepdims=True))
        spread = np.median(distances, axis=1, keepdims=True)
        calm = np.ones(spectra.shape)
        calm[:, :-1] = (0.6745 * distances <= self.threshold * spread) | (spread == 0)
        totals = correlate1d(spectra * calm, _NEIGHBOURS, axis=1, mode="constant")
        counts = correlate1d(calm, _NEIGHBOURS, axis=1, mode="constant")
        return np.divide(totals, counts, out=spectra.copy(), where=(calm == 0) & (counts > 0))
