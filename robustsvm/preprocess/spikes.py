"""Removing cosmic-ray spikes while leaving real bands alone."""

from collections.abc import Iterator

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.preprocess.noise import local_noise, oversampling
from robustsvm.preprocess.spike_model import REACH, spike_excess
from robustsvm.preprocess.step import SpectrumStep, axis_or_even

_FEWEST_POINTS = 2 * REACH + 1
_WIDEST_PIXEL = 1.6  # cm⁻¹; thinning a spectrum any further would make real bands look like spikes
_MOST_THINNING = 8
_PASSES = 3  # a tall spike hides its own tail, and lower ones next to it
_LOCAL_SHARE = 0.7  # of the threshold, where the noise is well above the spectrum's usual level
_SCREEN_SHARE = 0.75
_SHAPE_PRECISION = 0.015  # of a tall peak's height: no real band fits a formula better


class SpikeRemover(SpectrumStep):
    """Replace peaks of up to five pixels that are too abrupt to be bands by what lies around them.

    A spike must stand `threshold` noise SDs high. With an `axis` in cm⁻¹, spikes are also found
    in spectra that were interpolated onto points finer than the detector's pixels.
    """

    def __init__(self, threshold: float = 5.0, axis: Floats | None = None) -> None:
        self.threshold = threshold
        self.axis = axis

    def _apply(self, spectra: Floats) -> Floats:
        cleaned = spectra.copy()
        if spectra.shape[1] < _FEWEST_POINTS:
            return cleaned
        strides = oversampling(spectra, self._longest_stride(spectra))
        for stride in np.unique(strides):
            for first in range(stride):
                pixels = np.s_[strides == stride, first::stride]
                cleaned[pixels] = _despike(spectra[pixels], self.threshold)
        return cleaned

    def _longest_stride(self, spectra: Floats) -> int:
        spacing = np.median(np.abs(np.diff(axis_or_even(self.axis, spectra))))
        return int(min(_WIDEST_PIXEL / spacing, spectra.shape[1] / _FEWEST_POINTS, _MOST_THINNING))


def _despike(spectra: Floats, threshold: float) -> Floats:
    """`spectra`, cleaned in place."""
    noise = local_noise(spectra)
    usual = np.median(noise[:, ::REACH], axis=1, keepdims=True)
    lowest = threshold * np.clip(usual, _LOCAL_SHARE * noise, noise)
    rows = np.arange(len(spectra))
    for _ in range(_PASSES):
        before = spectra[rows]
        spectra[rows] = after = _without_spikes(before, noise[rows], lowest[rows])
        rows = rows[(after != before).any(axis=1)]
        if len(rows) == 0:
            break
    return spectra


def _without_spikes(spectra: Floats, noise: Floats, lowest: Floats) -> Floats:
    cleaned = spectra.copy()
    for rows, points, offsets in _by_reach(*_sharp_peaks(spectra, noise, lowest), spectra.shape[1]):
        around, peak = spectra[rows[:, None], points[:, None] + offsets], int(-offsets[0])
        relief = np.ptp(around - np.linspace(around[:, 0], around[:, -1], len(offsets)).T, axis=1)
        unit = np.maximum(noise[rows, points], _SHAPE_PRECISION * relief)[:, None]
        excess = unit * spike_excess(around / unit, peak)
        excess[excess[:, peak] <= lowest[rows, points]] = 0
        which, hit = np.nonzero(excess)
        cleaned[rows[which], points[which] + offsets[hit]] = (around - excess)[which, hit]
    return cleaned


def _sharp_peaks(spectra: Floats, noise: Floats, lowest: Floats) -> tuple[Ints, Ints]:
    """The rows and columns of the few points that are worth a closer look."""
    padded = np.pad(spectra, ((0, 0), (3, 3)), mode="median", stat_length=REACH)
    chords = (padded[:, :-6] + padded[:, 6:]) / 2
    rows, points = np.nonzero(spectra - chords > _SCREEN_SHARE * lowest)
    bend = spectra[rows, points] - (padded[rows, points + 2] + padded[rows, points + 4]) / 2
    sharp = bend > noise[rows, points]
    return rows[sharp], points[sharp]


def _by_reach(rows: Ints, points: Ints, n_points: int) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Group peaks by the offsets of their neighbours, of which an end cuts some off."""
    lost = np.clip(points, REACH, n_points - 1 - REACH) - points
    for cut in np.unique(lost):
        offsets = np.arange(-REACH + max(cut, 0), REACH + 1 + min(cut, 0))
        yield rows[lost == cut], points[lost == cut], offsets
