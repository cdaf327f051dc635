"""Removing cosmic-ray spikes while leaving real bands alone."""

import numpy as np
from scipy.ndimage import median_filter

from robustsvm.arrays import Floats
from robustsvm.preprocess.step import SpectrumStep


class SpikeRemover(SpectrumStep):
    """Replace points that stand far above the running median, against the local roughness."""

    def __init__(self, threshold: float = 6.0) -> None:
        self.threshold = threshold

    def _apply(self, spectra: Floats) -> Floats:
        level = median_filter(spectra, (1, 5))
        roughness = np.abs(np.gradient(spectra, axis=1)).mean(axis=1, keepdims=True)
        return np.where(spectra - level > 2 * self.threshold * roughness, level, spectra)
